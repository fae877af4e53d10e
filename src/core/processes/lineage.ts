import { execFile } from 'node:child_process';
import { basename } from 'node:path';
import { promisify } from 'node:util';
import { unlessRefused } from '../errors';
import { procStat } from './processes';

export interface Ancestor {
  readonly pid: number;
  readonly program: string;
}

type Lookup = (pid: number) => { parent: number; program: string } | undefined;

const DEEPEST = 16;

/** A process and those that started it, nearest first. It is empty where that cannot be seen, as on Windows. */
export async function lineageOf(pid: number): Promise<Ancestor[]> {
  if (process.platform === 'win32') return [];
  const lookUp = process.platform === 'linux' ? fromProc : await fromPs();
  const lineage: Ancestor[] = [];
  for (let next = pid; next > 1 && lineage.length < DEEPEST; ) {
    const found = lookUp(next);
    if (!found) break;
    lineage.push({ pid: next, program: found.program });
    next = found.parent;
  }
  return lineage;
}

/** The names of the programs and scripts that these processes run, such as `node` and `cn` for `node /bin/cn -p`. */
export async function commandsOf(pids: readonly number[]): Promise<string[]> {
  const listing = await ps('-ww', '-o', 'args=', '-p', pids.join(','));
  return listing.split('\n').flatMap((line) => line.split(' ', 2).map((word) => basename(word)));
}

function fromProc(pid: number): ReturnType<Lookup> {
  return unlessRefused(() => procStat(pid));
}

async function fromPs(): Promise<Lookup> {
  const listing = await ps('-axo', 'pid=,ppid=,comm=');
  const rows = [...listing.matchAll(/^ *(\d+) +(\d+) +(.*)$/gm)].map(
    ([, pid, parent, program = '']) => [Number(pid), { parent: Number(parent), program: basename(program) }] as const,
  );
  const table = new Map(rows);
  return (pid) => table.get(pid);
}

/** It fails when a process that it is asked about has ended. */
async function ps(...args: string[]): Promise<string> {
  return (await promisify(execFile)('/bin/ps', args).catch(() => ({ stdout: '' }))).stdout;
}
