import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import type { Machine } from '../../core/machine';
import { hubPaths } from '../../core/paths';
import { readOwnJson, writePrivateFile } from '../../core/privateFiles';
import { inParallel, type Ran, runProgram } from '../../core/programs';
import { isInside, realPath } from '../../core/project';
import { findHarness } from '../registry';

/** By harness id. One whose program is missing or names no version is left out. */
export type Versions = Readonly<Record<string, string | undefined>>;

interface Answer {
  /** The program's real path and modification time. */
  readonly stamp: string;
  readonly version?: string;
  readonly expires: number;
}

type Limits = { readonly seconds: number; readonly mostOutput?: number };

const PATIENCE_SECONDS = 8;
/** A version manager's shim stays the same when the program behind it is upgraded. */
const KEEP_VERSION_MS = 86_400_000;
/** The machine may only have been busy. */
const KEEP_SILENCE_MS = 600_000;
const VERSION = /(?<![\d.])\d{1,9}\.\d{1,9}(?:\.\d{1,9})?(?:[-+][\w.-]{0,40}\w)?/;

/** Asks each harness's program for its version, unless that very file has answered before. */
export async function versionsOf(machine: Machine, ids: readonly string[]): Promise<Versions> {
  const { state } = hubPaths(machine);
  const file = join(state, 'versions.json');
  const known = attempt(() => readOwnJson<Record<string, Answer>>(file)) ?? {};
  const folders = searchPath(machine, process.cwd());
  const fresh: Record<string, Answer> = {};
  const versions = await inParallel(ids, async (id) => {
    const name = findHarness(id)?.program;
    const program = name && findProgram(machine, folders, name);
    if (!program) return [];
    const stamp = `${realPath(program)} ${attempt(() => statSync(program).mtimeMs)}`;
    const last = known[program];
    if (last?.stamp === stamp && last.expires > Date.now()) return [[id, last.version]];
    const version = await ask(machine, folders, program);
    fresh[program] = { stamp, version, expires: Date.now() + (version ? KEEP_VERSION_MS : KEEP_SILENCE_MS) };
    return [[id, version]];
  });
  if (Object.keys(fresh).length > 0 && existsSync(state)) {
    attempt(() => writePrivateFile(file, JSON.stringify({ ...known, ...fresh })));
  }
  return Object.fromEntries(versions.flat());
}

/** Runs a harness's own program. Undefined when that is not on PATH. */
export async function runHarness(
  machine: Machine,
  id: string,
  args: string[],
  limits: Limits,
): Promise<Ran | undefined> {
  const folders = searchPath(machine, process.cwd());
  const name = findHarness(id)?.program;
  const program = name && findProgram(machine, folders, name);
  return program ? run(machine, folders, program, args, limits) : undefined;
}

/** A project must not get a program of its own run, whether through `.` or through its `node_modules/.bin`. */
export function searchPath({ env, home }: Machine, project: string): string[] {
  const here = realPath(project);
  const isProject = !isInside(here, realPath(home));
  const isSafe = (folder: string): boolean =>
    isAbsolute(folder) && !(isProject && isInside(here, attempt(() => realPath(folder)) ?? here));
  // A copy of the environment, as a thread has, keeps the case that Windows gave the name.
  return (env.PATH ?? env.Path ?? '').split(delimiter).filter(isSafe);
}

export function findProgram({ platform }: Machine, folders: readonly string[], name: string): string | undefined {
  const endings = platform === 'win32' ? ['.exe', '.cmd', '.bat'] : [''];
  const isProgram = (file: string): boolean => {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  };
  return folders
    .flatMap((folder) => endings.map((ending) => join(folder, name + ending)))
    .find((file) => attempt(() => isProgram(file)));
}

async function ask(machine: Machine, folders: readonly string[], program: string): Promise<string | undefined> {
  const { stdout, stderr, failure } = await run(machine, folders, program, ['--version'], {
    seconds: PATIENCE_SECONDS,
  });
  return failure ? undefined : (VERSION.exec(stdout) ?? VERSION.exec(stderr))?.[0];
}

function run(
  machine: Machine,
  folders: readonly string[],
  program: string,
  args: string[],
  limits: Limits,
): Promise<Ran> {
  const env = { ...machine.env, PATH: folders.join(delimiter) };
  // Away from any project, whose config or plugins the program might load.
  const options = { ...limits, env, cwd: dirname(program) };
  return /\.(?:cmd|bat)$/.test(program)
    ? runProgram(machine.env.ComSpec ?? 'cmd', ['/d', '/c', 'call', program, ...args], options)
    : runProgram(program, args, options);
}

/** A folder on PATH may be closed to us, and a cache that cannot be used only costs time. */
function attempt<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch {
    return undefined;
  }
}
