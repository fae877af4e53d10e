import { resolve } from 'node:path';
import type { SyntaxNode } from 'unbash';
import { Scope } from './scope';
import { isKnown, PastLimit, SOMETHING, UNSET, type Value } from './value';
import { type ShellCommand, ShellWalker } from './walk';

export interface ShellScript {
  /** Every simple command, in order. Those inside loops, substitutions and `sh -c` are among them. */
  readonly pipelines: readonly Pipeline[];
  /** Why running the pipelines in order would not be the same as running the script. Absent where it would. */
  readonly unmodelled?: string;
}

export interface Pipeline {
  /** How it is joined to the one before. */
  readonly after: ';' | '&&' | '||';
  readonly commands: SimpleCommand[];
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
  readonly variables: Readonly<Record<string, string>> & { readonly HOME: string };
}

/** Lists the pipelines of a POSIX shell command without running any of it. */
export function parseShell(source: string, { cwd, variables }: ShellStart): ShellScript {
  const pipelines: Pipeline[] = [];
  let unmodelled: string | undefined;
  const giveUp = (reason: string | undefined): void => {
    unmodelled ??= reason;
  };
  const textOf = ({ text }: Value): string => {
    if (!isKnown(text)) giveUp('it has a word whose value only the shell knows');
    return text;
  };
  const run = ({ words, redirects, scope, after }: ShellCommand): Value => {
    const [program = '', ...args] = words.map(textOf);
    const files = redirects.map(({ kind, file }) => ({ writes: kind !== 'read', path: textOf(file) }));
    const command = { program, args, redirects: files, cwd: scope.cwd };
    if (after === '|') pipelines.at(-1)?.commands.push(command);
    else pipelines.push({ after, commands: [command] });
    if (!/(?:^|\/)(?:ba|z|da)?sh$/.test(program) || !/^-\w*c$/.test(args[0] ?? '')) return SOMETHING;
    giveUp('it starts another shell');
    return walker.read(args[1] ?? '', scope.child());
  };
  const walker: ShellWalker = new ShellWalker({
    run,
    locate: (path, from) => resolve(from, path),
    unset: () => ({ text: UNSET }),
    notice: (node) => giveUp(obstacleIn(node)),
  });
  const scope = new Scope(cwd);
  for (const [name, text] of Object.entries(variables)) scope.set(name, [{ text }]);
  try {
    walker.read(source, scope);
  } catch (error) {
    if (!(error instanceof PastLimit)) throw error;
    giveUp(`it ${error.message}`);
  }
  return { pipelines, unmodelled };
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
    case 'Pipeline':
      return node.prefixes.length > 0 ? 'it has a loop, a condition or a group' : undefined;
    case 'CompoundList':
    case 'Function':
    case 'TestCommand':
    case 'ArithmeticCommand':
      return 'it has a loop, a condition or a group';
    default:
      return undefined;
  }
}
