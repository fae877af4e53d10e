import type { Command, SyntaxNode, TestExpression } from 'unbash';
import { isKnown } from './value';
import { type Expansion, valueOfWord } from './words';

/** Undefined where only running would tell. */
export type Truth = boolean | undefined;

export interface Facts extends Expansion {
  exists(path: string): boolean;
}

/** Whether a command succeeds, for the plain tests of text and files. */
export function truthOf(node: SyntaxNode, facts: Facts): Truth {
  switch (node.type) {
    case 'CompoundList':
      return node.commands.length === 1 && node.commands[0] ? truthOf(node.commands[0].command, facts) : undefined;
    case 'AndOr':
      return node.commands
        .map((each) => truthOf(each, facts))
        .reduce((left, right, at) => joined(left, node.operators[at - 1], right));
    case 'TestCommand':
      return truthOfExpression(node.expression, facts);
    case 'Command':
      return truthOfCommand(node, facts);
    default:
      return undefined;
  }
}

export function joined(left: Truth, operator: string | undefined, right: Truth): Truth {
  const deciding = operator === '||';
  if (left === deciding || right === deciding) return deciding;
  return left === undefined ? undefined : right;
}

function truthOfCommand({ name, args }: Command, facts: Facts): Truth {
  const program = name && valueOfWord(name, facts).text;
  if (program === 'true' || program === 'false') return program === 'true';
  if (program !== '[' && program !== 'test') return undefined;
  const words = args.map((arg) => (arg.type === 'Word' ? valueOfWord(arg, facts).text : arg.text));
  return truthOfTest(program === '[' ? words.slice(0, -1) : words, facts);
}

function truthOfExpression(test: TestExpression, facts: Facts): Truth {
  if (test.type === 'TestUnary') return truthOfTest([test.operator, valueOfWord(test.operand, facts).text], facts);
  if (test.type !== 'TestBinary') return undefined;
  const [left, right] = [valueOfWord(test.left, facts).text, valueOfWord(test.right, facts).text];
  return /[*?[]/.test(right) ? undefined : truthOfTest([left, test.operator, right], facts);
}

function truthOfTest(words: readonly string[], facts: Facts): Truth {
  const [first, second = '', third] = words;
  if (!words.every(isKnown)) return undefined;
  if (first === '!') {
    const truth = truthOfTest(words.slice(1), facts);
    return truth === undefined ? undefined : !truth;
  }
  if (words.length === 3 && /^(?:==?|!=)$/.test(second)) return (first === third) === (second !== '!=');
  if (words.length !== 2) return undefined;
  if (first === '-z' || first === '-n') return (second === '') === (first === '-z');
  return /^-[def]$/.test(first ?? '') ? second !== '' && facts.exists(second) : undefined;
}
