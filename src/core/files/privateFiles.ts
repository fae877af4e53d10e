import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { writeFileSync } from 'atomically';
import { hasCode, unlessMissing } from '../errors';

export const PRIVATE_FILE = 0o600;

export function makePrivateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
}

/** Replaces a file in the hub's folder atomically and durably. */
export function writePrivateFile(
  file: string,
  content: string | Uint8Array,
  options?: { mode: number; fsync: boolean },
): void {
  makePrivateFolder(dirname(file));
  writeFileSync(file, content, { mode: PRIVATE_FILE, ...options });
}

/** Reads JSON that the product wrote itself. */
export function readOwnJson<T>(file: string): T | undefined {
  const text = unlessMissing(() => readFileSync(file, 'utf8'));
  try {
    return text === undefined ? undefined : (JSON.parse(text) as T);
  } catch (cause) {
    throw new Error(`${file} is damaged: it is not JSON.`, { cause });
  }
}

/** The sorted names in a folder, which need not exist. */
export function namesIn(folder: string): string[] {
  return (existsSync(folder) && unlessMissing(() => readdirSync(folder).sort())) || [];
}

/** Removes a folder, unless it holds something or is a link. */
export function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch (error) {
    if (!hasCode(error, 'ENOENT', 'ENOTEMPTY', 'EEXIST', 'ENOTDIR')) throw error;
  }
}
