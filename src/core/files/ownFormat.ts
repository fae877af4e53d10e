// The version of the state files that hold users' data. The store has its own.
import { readFileSync } from 'node:fs';
import { unlessMissing } from '../errors';
import { parseStoredLine } from './storedLine';

export const STATE_FORMAT = 1;

export function isNewer(value: { readonly format?: unknown } | undefined): boolean {
  return Number(value?.format) > STATE_FORMAT;
}

export function newerFileText(file: string): string {
  return `${file} was written by a newer Harness Hub, and is left alone. Update to use it.`;
}

/** Undefined for a file that is missing or damaged. Throws for a newer one, so that nothing is written over it. */
export function readState<T extends object>(file: string): Partial<T> | undefined {
  const state = parseStoredLine(unlessMissing(() => readFileSync(file, 'utf8')) ?? '');
  if (isNewer(state)) throw new Error(newerFileText(file));
  return state;
}
