// A copy of the last valid form of a file that people edit. Trouble with the copy must never cost a hook its verdict.
import { readFileSync } from 'node:fs';
import { unlessMissing, unlessRefused } from '../errors';
import { writePrivateFile } from './privateFiles';
import { parseStoredLine } from './storedLine';

export function readLastGood<T extends object>(file: string): T | undefined {
  return parseStoredLine<T>(unlessMissing(() => readFileSync(file, 'utf8')) ?? '');
}

export function keepLastGood(file: string, value: object): void {
  const json = JSON.stringify(value);
  if (json !== JSON.stringify(readLastGood(file) ?? {})) unlessRefused(() => writePrivateFile(file, json));
}
