import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { procStat } from '../../core/processes/processes';

export interface ProcessRow {
  readonly pid: number;
  readonly parent: number;
  /** When it started, in units that mean something only beside another row's. */
  readonly born: number;
  /** Its arguments and its environment, as words. Read only when asked for. */
  words(): string[];
}

/** The running processes by id. Empty on Windows, where a process does not keep a true link to its parent. */
export function processTable(): Map<number, ProcessRow> {
  const rows = process.platform === 'linux' ? linuxRows() : process.platform === 'win32' ? [] : psRows();
  return new Map(rows.map((row) => [row.pid, row]));
}

function linuxRows(): ProcessRow[] {
  const pids = readdirSync('/proc').map(Number).filter(Number.isInteger);
  return pids.flatMap((pid) => {
    const stat = unlessGone(() => procStat(pid));
    const wordsIn = (file: string): string[] =>
      unlessGone(() => readFileSync(`/proc/${pid}/${file}`, 'latin1').split('\0')) ?? [];
    return stat ? { pid, ...stat, words: () => [...wordsIn('cmdline'), ...wordsIn('environ')] } : [];
  });
}

function psRows(): ProcessRow[] {
  const ps = (...args: string[]): string =>
    execFileSync('/bin/ps', args, { encoding: 'latin1', env: { TZ: 'UTC', LC_ALL: 'C' }, maxBuffer: 1 << 26 });
  const lines = ps('-ax', '-o', 'pid=,ppid=,state=,lstart=').matchAll(/^ *(\d+) +(\d+) +[^Z ]\S* +(.+)$/gm);
  return [...lines].map(([, pid = '', parent, started = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    born: Date.parse(`${started.trim()} UTC`),
    words: () => unlessGone(() => ps('-Eww', '-o', 'command=', '-p', pid).split(/\s/)) ?? [],
  }));
}

/** A process may end at any moment, or be another user's. */
function unlessGone<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
