import { type AndOr, type Case, type Command, forEachChild, type If, type SyntaxNode } from 'unbash';
import type { Locate } from './builtins';
import { type Facts, joined, type Truth, truthOf } from './conditions';
import type { Scope } from './scope';
import { concatenated, isKnown, NOTHING, PastLimit, SOMETHING, UNKNOWN, UNSET, type Value } from './value';
import type { Fork, Route } from './walk';
import { valueOfWord } from './words';

const MOST_STEPS = 20_000;
/** Reading so many characters costs about as much as a step. */
const CHARACTERS_PER_STEP = 10;
/** Any other command in a list is taken to succeed. */
const ASKS_A_QUESTION = /^(?:\[|test|e?grep|pgrep|which|command|type|hash|cmp|diff|read)$|\$/;

/**
 * Takes only the branches that are sure to run, as a script that does many jobs does one of them at a time. What the
 * other branches may have set becomes unknown. One route has one allowance of work, for all the scripts that it follows.
 */
export class SureRoute implements Route {
  private steps = 0;
  private readonly ended = new WeakMap<Scope, 'exit' | 'return'>();

  constructor(private readonly files: { readonly locate: Locate; exists(path: string): boolean }) {}

  follow(node: SyntaxNode, fork: Fork): Value {
    this.steps += node.type === 'Script' ? (node.end - node.pos) / CHARACTERS_PER_STEP + 1 : 1;
    if (this.steps > MOST_STEPS) throw new PastLimit('has too many commands');
    if (this.ended.has(fork.scope) || (node.type === 'Script' && node.errors?.length)) return NOTHING;
    switch (node.type) {
      case 'If':
        return this.ifThen(node, fork);
      case 'Case':
        return this.caseOf(node, fork);
      case 'AndOr':
        return this.list(node, fork);
      case 'While':
      case 'Select':
        return fork.input ? fork.takeAll() : this.passOver([node], fork.scope);
      case 'Command':
        return this.command(node, fork);
      default:
        return fork.takeAll();
    }
  }

  private ifThen(node: If, { scope, take }: Fork): Value {
    const [arms, otherwise] = [[node, ...node.elif], node.else ? [node.else] : []];
    for (const [at, { clause, then }] of arms.entries()) {
      const truth = truthOf(clause, this.factsIn(scope));
      take(clause);
      if (truth) return take(then);
      if (truth === undefined) return this.passOver([then, ...arms.slice(at + 1), ...otherwise], scope);
    }
    return concatenated(otherwise.map(take));
  }

  private caseOf({ word, items }: Case, { scope, take }: Fork): Value {
    const facts = this.factsIn(scope);
    const { text } = valueOfWord(word, facts);
    for (const [at, { pattern, body }] of items.entries()) {
      const choices = pattern.map((each) => valueOfWord(each, facts).text);
      if (isKnown(text) && (choices.includes(text) || choices.includes('*'))) return take(body);
      const mayFit = (choice: string): boolean =>
        /[*?[]/.test(choice) && text.startsWith(choice.split(/[*?[]/)[0] ?? '');
      if (![text, ...choices].every(isKnown) || choices.some(mayFit)) return this.passOver(items.slice(at), scope);
    }
    return NOTHING;
  }

  private list({ commands, operators }: AndOr, { scope, take }: Fork): Value {
    const outputs: Value[] = [];
    let status: Truth = true;
    for (const [at, command] of commands.entries()) {
      const operator = operators[at - 1] ?? '&&';
      if (status === (operator === '||')) continue;
      const truth = truthOf(command, this.factsIn(scope)) ?? (isQuestion(command, scope) ? undefined : true);
      outputs.push(status === undefined ? this.passOver([command], scope) : take(command));
      status = joined(status, operator, truth);
    }
    return concatenated(outputs);
  }

  private command({ name, args }: Command, { scope, takeAll }: Fork): Value {
    const program = name?.value;
    // What a trap does depends on the variables at a later time.
    const output = program === 'trap' ? NOTHING : takeAll();
    if (program === 'exit' || (program === 'exec' && args.length > 0)) this.ended.set(scope, 'exit');
    else if (program === 'return') this.ended.set(scope, 'return');
    else if (this.ended.get(scope) === 'return') this.ended.delete(scope);
    return output;
  }

  private passOver(nodes: readonly SyntaxNode[], scope: Scope): Value {
    // It grows as it is gone through, and holds the body of a function once.
    const reached = new Set(nodes);
    for (const node of reached) {
      this.steps++;
      forEachChild(node, (child) => void reached.add(child));
      if (node.type === 'Assignment') scope.set(node.name, [SOMETHING]);
      if (node.type !== 'Command') continue;
      const program = node.name?.value ?? '';
      reached.add(scope.functionNamed(program) ?? node);
      if (/^(?:cd|pushd|popd)$/.test(program)) scope.cwd = this.files.locate(UNKNOWN, scope.cwd);
      if (/^(?:shift|set)$/.test(program)) scope.set('@', [SOMETHING]);
      if (program === 'read') for (const { text } of node.args) scope.set(text, [SOMETHING]);
    }
    return SOMETHING;
  }

  private factsIn(scope: Scope): Facts {
    const { files } = this;
    return {
      scope,
      outputOf: () => SOMETHING,
      unset: () => ({ text: UNSET }),
      exists: (path) => files.exists(files.locate(path, scope.cwd)),
    };
  }
}

function isQuestion(node: SyntaxNode, scope: Scope): boolean {
  if (node.type === 'Pipeline')
    return node.prefixes.length > 0 || node.commands.some((each) => isQuestion(each, scope));
  if (node.type !== 'Command') return node.type === 'TestCommand' || node.type === 'ArithmeticCommand';
  const program = node.name?.text ?? '';
  return ASKS_A_QUESTION.test(program) || scope.functionNamed(program) !== undefined;
}
