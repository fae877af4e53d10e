import { basename, resolve } from 'node:path';
import type { ToolCall } from '../../core/events';
import { type Pipeline, parseShell, type SimpleCommand } from '../../core/shell/script';
import type { MemoryFolder } from './folder';
import { grepOperands, isGrep } from './grep';

/** What a tool call wants of the memory folder. A file tool's call is put as the command that does the same. */
export type BrowseRequest =
  | { readonly kind: 'write' }
  | { readonly kind: 'read'; readonly pipelines: readonly Pipeline[]; readonly unmodelled?: string };

const WRITERS = new Set('rm rmdir unlink shred mv tee touch mkdir truncate chmod chown'.split(' '));
/** These write only to their last argument. */
const COPIERS = new Set('cp ln install rsync'.split(' '));
/** To these a path is text, or a name that they never open. */
const TALKERS = new Set(['', ...'echo printf export git gh harness-hub basename dirname'.split(' ')]);

/** Undefined for a call that has nothing to do with the folder, or only mentions it. */
export function requestOf(tool: ToolCall, cwd: string, folder: MemoryFolder): BrowseRequest | undefined {
  if (!folder.mayBeNamedIn([cwd, ...textsOf(tool)])) return undefined;
  if (tool.kind === 'shell') return shellRequest(tool.command, cwd, folder);
  const paths = ('paths' in tool ? tool.paths : []).map((path) => folder.expand(path));
  const isInFolder = (path: string): boolean => folder.locate(path, cwd) !== undefined;

  if (tool.kind === 'search' && tool.by === 'name') {
    const glob = resolve(cwd, paths[0] ?? '', folder.expand(tool.pattern));
    return isInFolder(glob) ? reading(cwd, ['find', glob, '-maxdepth', '0']) : undefined;
  }
  if (!paths.some(isInFolder)) return undefined;
  if (tool.kind === 'search') return reading(cwd, ['rg', '-i', '-e', tool.pattern, '--', ...paths]);
  if (tool.kind !== 'read') return { kind: 'write' };
  const first = Math.max(1, Number(tool.input.offset) || 1);
  const last = Number(tool.input.limit) ? first + Number(tool.input.limit) - 1 : '$';
  return reading(cwd, ['cat', '--', ...paths], ['sed', '-n', `${first},${last}p`]);
}

function textsOf(tool: ToolCall): readonly string[] {
  if (tool.kind === 'shell') return [tool.command];
  if (tool.kind === 'search') return [tool.pattern, ...tool.paths];
  return 'paths' in tool ? tool.paths : [];
}

function reading(cwd: string, ...stages: [string, ...string[]][]): BrowseRequest {
  const commands = stages.map(([program, ...args]) => ({ program, args, redirects: [], cwd }));
  return { kind: 'read', pipelines: [{ after: ';', commands }] };
}

function shellRequest(source: string, cwd: string, folder: MemoryFolder): BrowseRequest | undefined {
  const script = parseShell(source, { cwd, variables: folder.variables });
  const uses = script.pipelines.flatMap(({ commands }) => commands.map((command) => useOf(command, folder)));
  if (uses.includes('write')) return { kind: 'write' };
  return uses.includes('read') ? { kind: 'read', ...script } : undefined;
}

function useOf(command: SimpleCommand, folder: MemoryFolder): BrowseRequest['kind'] | undefined {
  const { args, redirects, cwd } = command;
  const program = basename(command.program);
  // No name in the folder has a space, so a word with one is a sentence that begins with the path.
  const isInFolder = (path: string): boolean => /^\S*$/.test(folder.locate(path, cwd) ?? ' ');
  const redirected = redirects.filter(({ path }) => folder.locate(path, cwd) !== undefined);
  if (redirected.some(({ writes }) => writes)) return 'write';

  const operands = isGrep(program) ? grepOperands(args) : args.filter((arg) => !arg.startsWith('-'));
  const paths = TALKERS.has(program) ? [] : operands;
  const edits = args.some((arg) =>
    program === 'sed' ? /^-i|^--in-place/.test(arg) : program === 'find' && arg === '-delete',
  );
  const written = WRITERS.has(program) || edits ? paths : COPIERS.has(program) ? paths.slice(-1) : [];
  if (written.some((path) => folder.locate(path, cwd) !== undefined)) return 'write';
  return redirected.length > 0 || paths.some(isInFolder) ? 'read' : undefined;
}
