import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { unlessFailing } from '../../core/errors';
import { readOwnJson, writePrivateFile } from '../../core/files/privateFiles';
import type { Machine } from '../../core/machine';
import { hubPaths } from '../../core/paths';
import { inParallel } from '../../core/processes/programs';
import { realPath } from '../../core/project';
import { findHarness } from '../registry';
import { findProgram, runAside, searchPath } from './programs';

/** By harness id. One whose program is missing or names no version is left out. */
export type Versions = Readonly<Record<string, string | undefined>>;

interface Answer {
  /** The program's real path and modification time. */
  readonly stamp: string;
  readonly version?: string;
  readonly expires: number;
}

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
  const known = unlessFailing(() => readOwnJson<Record<string, Answer>>(file)) ?? {};
  const folders = searchPath(machine, process.cwd());
  const fresh: Record<string, Answer> = {};
  const versions = await inParallel(ids, async (id) => {
    const name = findHarness(id)?.program;
    const program = name && findProgram(machine, folders, name);
    if (!program) return [];
    const stamp = `${realPath(program)} ${unlessFailing(() => statSync(program).mtimeMs)}`;
    const last = known[program];
    if (last?.stamp === stamp && last.expires > Date.now()) return [[id, last.version]];
    const version = await ask(machine, program);
    fresh[program] = { stamp, version, expires: Date.now() + (version ? KEEP_VERSION_MS : KEEP_SILENCE_MS) };
    return [[id, version]];
  });
  if (Object.keys(fresh).length > 0 && existsSync(state)) {
    unlessFailing(() => writePrivateFile(file, JSON.stringify({ ...known, ...fresh })));
  }
  return Object.fromEntries(versions.flat());
}

async function ask(machine: Machine, program: string): Promise<string | undefined> {
  const { stdout, stderr, failure } = await runAside(machine, program, ['--version'], { seconds: PATIENCE_SECONDS });
  return failure ? undefined : (VERSION.exec(stdout) ?? VERSION.exec(stderr))?.[0];
}
