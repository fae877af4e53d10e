import {
  type Assignment,
  type Command,
  type For,
  forEachChild,
  parse,
  type Redirect,
  type Redirection,
  type SyntaxNode,
  type While,
} from 'unbash';
import { applyBuiltin, type Locate } from './builtins';
import type { Scope } from './scope';
import { concatenated, fieldsOf, LONGEST_TEXT, NOTHING, PastLimit, SOMETHING, type Value } from './value';
import { argumentsOf, type Expansion, joinedParts, valueOfWord } from './words';

/** A simple command, expanded. With no words, it passes its input on through its redirects. */
export interface ShellCommand {
  readonly words: readonly Value[];
  /** The variables that it sets or exports. */
  readonly assigned: readonly string[];
  /** Those that name a file. */
  readonly redirects: readonly FileRedirect[];
  /** From a pipe, a here-document or a here-string. */
  readonly input?: Value;
  readonly scope: Scope;
  /** How it is joined to the one before. */
  readonly after: Joint;
}

interface FileRedirect {
  readonly kind: 'read' | 'write' | 'append';
  readonly file: Value;
  /** It is for another descriptor than the standard input or output. */
  readonly isAside?: boolean;
}

type Joint = ';' | '&&' | '||' | '|';

/** Gives programs their meaning. The walker knows only the language. */
export interface ShellHost {
  /** Gives what the command would print. */
  run(command: ShellCommand): Value;
  readonly locate: Locate;
  /** The value of a variable that the script did not set. */
  unset(name: string): Value;
  /** Hears of each node before it is read. */
  notice?(node: SyntaxNode): void;
  /** A function pipes into itself, and so multiplies without end. */
  onForkBomb?(): void;
}

/** Chooses the parts of a script that are read. */
export interface Route {
  follow(node: SyntaxNode, fork: Fork): Value;
}

/** The ways on from one node. */
export interface Fork {
  readonly scope: Scope;
  readonly input?: Value;
  take(part: SyntaxNode): Value;
  takeAll(): Value;
}

const LIMITS = { depth: 200, steps: 500_000, characters: 8 * LONGEST_TEXT };

/** Goes through POSIX shell scripts in the order in which they would run, and runs nothing. With no route it takes every branch. */
export class ShellWalker {
  private depth = 0;
  private steps = 0;
  private characters = 0;
  private readonly calling = new Set<SyntaxNode>();

  constructor(
    private readonly host: ShellHost,
    private readonly route?: Route,
  ) {}

  /** Gives what the script would print. The host may call it again for an inner script. Throws `PastLimit`. */
  read(source: string, scope: Scope, input?: Value): Value {
    if (source.length > LONGEST_TEXT) throw new PastLimit('is too long');
    this.spend(source.length);
    return this.visit(parse(source), scope, input);
  }

  private visit(node: SyntaxNode, scope: Scope, input?: Value, after: Joint = ';'): Value {
    if (++this.steps > LIMITS.steps) throw new PastLimit('has too many commands');
    if (++this.depth > LIMITS.depth || isCutShort(node)) throw new PastLimit('is nested too deeply');
    this.host.notice?.(node);
    const takeAll = (): Value => this.outputOf(node, scope, input, after);
    const output =
      this.route?.follow(node, { scope, input, takeAll, take: (part) => this.visit(part, scope, input) }) ?? takeAll();
    this.depth--;
    return output;
  }

  private outputOf(node: SyntaxNode, scope: Scope, input: Value | undefined, after: Joint): Value {
    switch (node.type) {
      case 'Command':
        return this.command(node, scope, input, after);
      case 'AndOr':
        return concatenated(node.commands.map((each, at) => this.visit(each, scope, input, node.operators[at - 1])));
      case 'Pipeline': {
        const stage = (piped: Value | undefined, each: SyntaxNode, at: number): Value =>
          this.visit(each, node.commands.length > 1 ? scope.child() : scope, piped, at === 0 ? after : '|');
        return node.commands.reduce(stage, input) ?? NOTHING;
      }
      case 'For':
        return this.forLoop(node, scope, input);
      case 'While':
        return this.whileLoop(node, scope, input);
      case 'Function':
        scope.define(node.name.value, node.body);
        return NOTHING;
      case 'Redirected':
        return this.redirected(node.redirects, scope, input, (given) => this.visit(node.command, scope, given));
      case 'Subshell':
        return this.visit(node.body, scope.child(), input);
      default: {
        const outputs: Value[] = [];
        forEachChild(node, (child) => void outputs.push(this.visit(child, scope, input)));
        return concatenated(outputs);
      }
    }
  }

  private command(node: Command, scope: Scope, piped: Value | undefined, after: Joint): Value {
    const shell = this.expansion(scope, piped);
    const assigned: string[] = [];
    const words = node.name ? argumentsOf(node.name, shell) : [];
    for (const arg of node.args) {
      if (arg.type === 'Word') for (const word of argumentsOf(arg, shell)) words.push(word);
      else assigned.push(assign(arg, shell));
    }
    for (const { text } of words) this.spend(text.length + 1);
    const prefix = node.prefix.filter((each) => each.type === 'Assignment');
    const own = node.name && prefix.length > 0 ? scope.child() : scope;
    for (const each of prefix) assigned.push(assign(each, this.expansion(own, piped)));

    const body = scope.functionNamed(words[0]?.text ?? '');
    if (body)
      return this.redirected(node.redirects, scope, piped, (given) => this.call(body, words, own, given, after));
    const { redirects, input = node.name ? piped : undefined } = redirectsOf(node.redirects, shell);
    const output = this.host.run({ words, assigned, redirects, input, scope: own, after });
    applyBuiltin(words, input, scope, this.host.locate);
    return output;
  }

  private call(body: SyntaxNode, words: readonly Value[], scope: Scope, input: Value | undefined, after: Joint): Value {
    if (this.calling.has(body)) {
      if (after === '|') this.host.onForkBomb?.();
      return SOMETHING;
    }
    const outer = scope.get('@') ?? [SOMETHING];
    this.calling.add(body);
    scope.set('@', words.slice(1));
    const output = this.visit(body, scope, input);
    scope.set('@', outer);
    this.calling.delete(body);
    return output;
  }

  private forLoop(node: For, scope: Scope, input: Value | undefined): Value {
    const shell = this.expansion(scope, input);
    const items = node.wordlist?.flatMap((word) => argumentsOf(word, shell)) ?? scope.get('@') ?? [SOMETHING];
    this.host.run({ words: [{ text: 'for' }, ...items], assigned: [], redirects: [], scope, after: ';' });
    const pass = (item: Value): Value => {
      scope.set(node.name.value, [item]);
      return this.visit(node.body, scope, input);
    };
    return concatenated(items.map(pass));
  }

  /** One that reads its input goes round once for each line. */
  private whileLoop(node: While, scope: Scope, input: Value | undefined): Value {
    const lines = input ? fieldsOf(input, /[\n\0]/) : [];
    const pass = (line?: Value): Value =>
      concatenated([this.visit(node.clause, scope, line), this.visit(node.body, scope)]);
    return lines.length > 0 ? concatenated(lines.map(pass)) : pass();
  }

  private redirected(
    all: readonly Redirection[],
    scope: Scope,
    piped: Value | undefined,
    inner: (input?: Value) => Value,
  ): Value {
    const { redirects, input = piped } = redirectsOf(all, this.expansion(scope, piped));
    const through = <T extends Value | undefined>(isRead: boolean, given: T): T | Value => {
      const chosen = redirects.filter(({ kind }) => (kind === 'read') === isRead);
      if (chosen.length === 0) return given;
      return this.host.run({ words: [], assigned: [], redirects: chosen, input: given, scope, after: ';' });
    };
    return through(false, inner(through(true, input)));
  }

  private expansion(scope: Scope, input: Value | undefined): Expansion {
    return {
      scope,
      outputOf: (node) => this.visit(node, scope.child(), input),
      unset: (name) => this.host.unset(name),
    };
  }

  private spend(characters: number): void {
    this.characters += characters;
    if (this.characters > LIMITS.characters) throw new PastLimit('expands to too much text');
  }
}

/** The parser leaves out what lies below its own limit of nesting. */
function isCutShort(node: SyntaxNode): boolean {
  if (node.type === 'Script') return node.errors?.some(({ message }) => /nesting/i.test(message)) ?? false;
  return (node.type === 'CommandExpansion' || node.type === 'ProcessSubstitution') && !node.script;
}

function assign({ name, value, append }: Assignment, shell: Expansion): string {
  const before = (append && shell.scope.get(name)) || [];
  if (value.type === 'Word') shell.scope.set(name, [concatenated([...before, valueOfWord(value, shell)])]);
  else {
    const values = [...before, ...value.elements.flatMap((word) => argumentsOf(word, shell))];
    if (values.length > LIMITS.steps) throw new PastLimit('expands to too many words');
    shell.scope.set(name, values);
  }
  return name;
}

function redirectsOf(all: readonly Redirection[], shell: Expansion): Pick<ShellCommand, 'redirects' | 'input'> {
  const redirects: FileRedirect[] = [];
  let input: Value | undefined;
  for (const each of all) {
    if (each.type === 'HereDoc')
      input = each.body.parts ? joinedParts(each.body.parts, shell) : { text: each.body.text };
    else if (each.type === 'HereString') input = each.target && valueOfWord(each.target, shell);
    else redirects.push(...filesOf(each, shell));
  }
  return { redirects, input };
}

function filesOf({ operator, descriptor, target }: Redirect, shell: Expansion): FileRedirect[] {
  const file = target && valueOfWord(target, shell);
  if (!file || (operator.endsWith('&') && /^(?:\d+|-)$/.test(file.text))) return [];
  const isAside = descriptor?.type === 'FileDescriptor' && descriptor.value > 1;
  return [{ kind: operator.endsWith('>>') ? 'append' : operator.includes('>') ? 'write' : 'read', file, isAside }];
}
