import type { ParameterExpansionPart, SyntaxNode, Word, WordPart } from 'unbash';
import { expandBraces, hasActiveBraces, withActiveBraces, withPlainBraces } from './braces';
import type { Scope } from './scope';
import { concatenated, fieldsOf, isKnown, NOTHING, SOMETHING, UNKNOWN, UNSET, type Value } from './value';

/** What expanding a word needs from the shell around it. */
export interface Expansion {
  readonly scope: Scope;
  /** Reads the commands in a node, in a subshell, and gives what they print. */
  outputOf(node: SyntaxNode): Value;
  unset(name: string): Value;
}

/** The arguments that a word becomes. */
export function argumentsOf(word: Word, shell: Expansion): Value[] {
  const whole = word.parts?.length === 1 ? word.parts[0] : undefined;
  const inner = whole?.type === 'DoubleQuoted' && whole.parts.length === 1 ? whole.parts[0] : whole;
  const array = inner && /^\$(?:@|\{@\}|\{(\w+)\[[@*]\]\})$/.exec(inner.text);
  if (array) return [...(shell.scope.get(array[1] ?? '@') ?? [SOMETHING])];

  const value = partsOf(word, shell);
  if (hasActiveBraces(value.text))
    return expandBraces(value.text).map((text) => ({
      ...value,
      text: /^[{~]/.test(word.text) ? atHome(text, shell) : text,
    }));
  // Whoever leaves $HOME unquoted means one folder, even if its name has a space.
  const mayHoldSeveral = whole?.type.endsWith('Expansion') || /^[^'"\\]*\$\{?IFS\b/.test(word.text);
  const isSplit = mayHoldSeveral && value.text !== shell.scope.get('HOME')?.[0]?.text;
  return isSplit ? fieldsOf(value) : [withTilde(word, value, shell)];
}

/** A word where the shell makes one value of it, as in an assignment. */
export function valueOfWord(word: Word, shell: Expansion): Value {
  const value = withTilde(word, partsOf(word, shell), shell);
  return hasActiveBraces(value.text) ? { ...value, text: withPlainBraces(value.text) } : value;
}

export function joinedParts(parts: readonly WordPart[], shell: Expansion): Value {
  return concatenated(parts.map((part) => partOf(part, shell)));
}

function partsOf(word: Word, shell: Expansion): Value {
  return word.parts ? joinedParts(word.parts, shell) : { text: word.value };
}

function withTilde(word: Word, value: Value, shell: Expansion): Value {
  if (word.text.startsWith('~')) return { ...value, text: atHome(value.text, shell) };
  const [name] = /^\w+=(?=~(?:\/|$))/.exec(word.text) ?? [];
  return name ? { ...value, text: name + atHome(value.text.slice(name.length), shell) } : value;
}

function atHome(text: string, shell: Expansion): string {
  return text.replace(
    /^~([+-]?)(?=[/:]|$)/,
    (_, sign) => variable(sign ? (sign === '+' ? 'PWD' : 'OLDPWD') : 'HOME', shell).text,
  );
}

function partOf(part: WordPart, shell: Expansion): Value {
  switch (part.type) {
    case 'DoubleQuoted':
    case 'LocaleString':
      return joinedParts(part.parts, shell);
    case 'SimpleExpansion':
      return variable(part.text.slice(1), shell);
    case 'ParameterExpansion':
      return parameter(part, shell);
    case 'CommandExpansion': {
      const output = shell.outputOf(part);
      return { ...output, text: output.text.trimEnd() };
    }
    case 'ProcessSubstitution': {
      const content = shell.outputOf(part);
      return { text: `/dev/fd/${UNKNOWN}`, content, marks: content.marks };
    }
    case 'ArithmeticExpansion':
      shell.outputOf(part);
      return SOMETHING;
    case 'ExtendedGlob':
      shell.outputOf(part);
      return part.operator === '!' ? { text: '*' } : SOMETHING;
    case 'BraceExpansion':
      return braces(part.text, part.parts, shell);
    default:
      return { text: part.value };
  }
}

function braces(text: string, parts: readonly WordPart[] | undefined, shell: Expansion): Value {
  if (!parts) return { text: withActiveBraces(text) };
  const inside = parts.map((part) =>
    part.type === 'Literal' ? { text: withActiveBraces(part.value) } : partOf(part, shell),
  );
  return concatenated([{ text: withActiveBraces('{') }, ...inside, { text: withActiveBraces('}') }]);
}

function variable(name: string, shell: Expansion): Value {
  if (name === 'PWD') return { text: shell.scope.cwd };
  if (/^[1-9]$/.test(name)) return shell.scope.get('@')?.[Number(name) - 1] ?? SOMETHING;
  if (name === '@' || name === '*') return concatenated(shell.scope.get('@') ?? [SOMETHING], ' ');
  const values = shell.scope.get(name);
  if (values) return values[0] ?? NOTHING;
  return /^[a-z_]/i.test(name) ? shell.unset(name) : SOMETHING;
}

function parameter(part: ParameterExpansionPart, shell: Expansion): Value {
  const { operation, prefix, index } = part;
  const value = index
    ? element(part.parameter, valueOfWord(index, shell).text, shell)
    : variable(part.parameter, shell);
  if (!operation) return prefix ? SOMETHING : value;
  if (operation.type === 'Remove')
    return trimmed(value, operation.operator, valueOfWord(operation.operand, shell).text);
  if (operation.type !== 'Default') {
    shell.outputOf(operation);
    return SOMETHING;
  }
  const operand = valueOfWord(operation.operand, shell);
  if (operation.operator.endsWith('+')) return value.text === '' ? NOTHING : operand;
  if (value.text !== '' && value.text !== UNSET) return value;
  if (operation.operator.endsWith('?')) return { ...value, text: UNKNOWN };
  if (operation.operator.endsWith('=')) shell.scope.set(part.parameter, [operand]);
  return operand.text === '' ? value : operand;
}

function element(name: string, index: string, { scope }: Expansion): Value {
  const values = scope.get(name) ?? [SOMETHING];
  return index === '@' || index === '*' ? concatenated(values, ' ') : (values[Number(index)] ?? SOMETHING);
}

/** Only the forms that take paths apart are worked out. */
function trimmed(value: Value, operator: string, pattern: string): Value {
  const { text, marks } = value;
  if (!isKnown(text)) return { text: UNKNOWN, marks };
  if (operator === '%' && pattern === '/*')
    return { text: text.slice(0, Math.max(text.lastIndexOf('/'), 0)) || text, marks };
  if (operator === '##' && pattern === '*/') return { text: text.slice(text.lastIndexOf('/') + 1), marks };
  if (/[*?[]/.test(pattern)) return { text: UNKNOWN, marks };
  if (operator.startsWith('#')) return text.startsWith(pattern) ? { text: text.slice(pattern.length), marks } : value;
  return text.endsWith(pattern) ? { text: text.slice(0, text.length - pattern.length), marks } : value;
}
