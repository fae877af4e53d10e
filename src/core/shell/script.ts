import { resolve } from 'node:path';
import { type Command, forEachChild, parse, type Redirection, type SyntaxNode } from 'unbash';
import { type ShellWord, type Variables, wordOf } from './words';

export interface ShellScript {
  /** Every simple command, in order. Those inside loops, substitutions and `sh -c` are among them. */
  readonly pipelines: readonly Pipeline[];
  /** Why running the pipelines in order would not be the same as running the script. Absent where it would. */
  readonly unmodelled?: string;
}

export interface Pipeline {
  /** How it is joined to the one before. */
  readonly after: ';' | '&&' | '||';
  readonly commands: readonly SimpleCommand[];
}

export interface SimpleCommand {
  /** As written. Empty for a bare redirect, and `for` for a loop's list of words. */
  readonly program: string;
  readonly args: readonly string[];
  /** Those that name a file. Here-documents and copies of a descriptor are left out. */
  readonly redirects: readonly { readonly writes: boolean; readonly path: string }[];
  /** After the `cd`s before it. */
  readonly cwd: string;
}

export interface ShellStart {
  readonly cwd: string;
  /** The variables whose values are known. */
  readonly variables: Variables & { readonly HOME: string };
}

const LIMITS = { characters: 1_000_000, depth: 200 };

/** Reads a POSIX shell command without running any of it. */
export function parseShell(source: string, start: ShellStart): ShellScript {
  if (source.length > LIMITS.characters) return { pipelines: [], unmodelled: 'it is too long' };
  const reader = new ScriptReader(start);
  reader.visit(parse(source));
  return { pipelines: reader.pipelines, unmodelled: reader.unmodelled };
}

class ScriptReader {
  readonly pipelines: Pipeline[] = [];
  unmodelled: string | undefined;
  private cwd: string;
  private readonly variables: Record<string, string | undefined>;
  private depth = 0;

  constructor({ cwd, variables }: ShellStart) {
    this.cwd = cwd;
    this.variables = Object.assign(Object.create(null), variables);
  }

  visit(node: SyntaxNode, after: Pipeline['after'] = ';'): void {
    if (this.depth === LIMITS.depth) {
      this.giveUp('it is nested too deeply');
      return;
    }
    this.depth++;
    this.read(node, after);
    this.depth--;
  }

  private read(node: SyntaxNode, after: Pipeline['after']): void {
    switch (node.type) {
      case 'AndOr':
        for (const [at, command] of node.commands.entries()) this.visit(command, node.operators[at - 1]);
        return;
      case 'Command':
        this.pipelines.push({ after, commands: [this.command(node)] });
        return;
      case 'Pipeline':
        if (node.prefixes.length === 0 && node.commands.every((each) => each.type === 'Command')) {
          this.pipelines.push({
            after,
            commands: this.inSubshell(() => node.commands.map((each) => this.command(each as Command))),
          });
          return;
        }
        break;
      case 'For':
        this.add(
          'for',
          (node.wordlist ?? []).map((word) => wordOf(word, this.variables).value),
          [],
        );
        break;
      case 'Redirected':
        this.add('', [], node.redirects);
        break;
    }
    const obstacle = obstacleIn(node);
    if (obstacle) this.giveUp(obstacle);
    const children = (): void => forEachChild(node, (child) => this.visit(child));
    if (node.type === 'Subshell' || node.type === 'CommandExpansion') this.inSubshell(children);
    else children();
  }

  private command(node: Command): SimpleCommand {
    forEachChild(node, (child) => this.visit(child));
    const words = [node.name ?? [], node.args].flat();
    const [program = '', ...args] = words.map((word) =>
      word.type === 'Word' ? this.valueOf(wordOf(word, this.variables)) : word.text,
    );
    const command = { program, args, redirects: this.redirectsOf(node.redirects), cwd: this.cwd };
    if (program === '' || program === 'export') this.assign([...node.prefix, ...node.args]);
    if (program === 'cd') this.cwd = resolve(this.cwd, args.at(-1) ?? this.variables.HOME ?? '');
    const inner = /(?:^|\/)(?:ba|z|da)?sh$/.test(program) && /^-\w*c$/.test(args[0] ?? '') ? args[1] : undefined;
    if (inner) {
      this.giveUp('it starts another shell');
      this.inSubshell(() => this.visit(parse(inner)));
    }
    return command;
  }

  private assign(nodes: readonly SyntaxNode[]): void {
    for (const node of nodes) {
      if (node.type !== 'Assignment') continue;
      const word = node.value.type === 'Word' && !node.append ? wordOf(node.value, this.variables) : undefined;
      this.variables[node.name] = word?.isKnown ? word.value : undefined;
    }
  }

  private redirectsOf(redirections: readonly Redirection[]): SimpleCommand['redirects'] {
    return redirections.flatMap((redirection) => {
      if (redirection.type !== 'Redirect' || !redirection.target) return [];
      const path = this.valueOf(wordOf(redirection.target, this.variables));
      const isCopy = redirection.operator.endsWith('&') && /^(?:\d+|-)$/.test(path);
      return isCopy ? [] : { writes: redirection.operator.includes('>'), path };
    });
  }

  private add(program: string, args: string[], redirections: readonly Redirection[]): void {
    const redirects = this.redirectsOf(redirections);
    this.pipelines.push({ after: ';', commands: [{ program, args, redirects, cwd: this.cwd }] });
  }

  private valueOf({ value, isKnown }: ShellWord): string {
    if (!isKnown) this.giveUp('it has a word whose value only the shell knows');
    return value;
  }

  private inSubshell<T>(read: () => T): T {
    const { cwd } = this;
    const result = read();
    this.cwd = cwd;
    return result;
  }

  private giveUp(reason: string): void {
    this.unmodelled ??= reason;
  }
}

function obstacleIn(node: SyntaxNode): string | undefined {
  switch (node.type) {
    case 'Script':
      return node.errors?.length ? 'it is not valid shell syntax' : undefined;
    case 'Statement':
      return node.background ? 'it runs in the background' : undefined;
    case 'CommandExpansion':
    case 'ProcessSubstitution':
      return 'it has a substitution';
    case 'CompoundList':
    case 'Pipeline':
    case 'TestCommand':
    case 'ArithmeticCommand':
      return 'it has a loop, a condition or a group';
    default:
      return undefined;
  }
}
