// Looks at files that are not ours, and so may be anything. Neither throws.
import { readFileSync, type Stats, statSync } from 'node:fs';
import { unlessRefused } from '../errors';

export function statsOf(path: string): Stats | undefined {
  return unlessRefused(() => statSync(path, { throwIfNoEntry: false }));
}

/** Undefined unless it is an ordinary file of at most this size. Reading a pipe or a huge file would hold up the hub. */
export function readSmallFile(path: string, mostBytes: number): Buffer | undefined {
  const stats = statsOf(path);
  return stats?.isFile() && stats.size <= mostBytes ? unlessRefused(() => readFileSync(path)) : undefined;
}
