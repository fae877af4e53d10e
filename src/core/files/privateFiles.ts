import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import stubborn from 'stubborn-fs';
import { hasCode, unlessMissing } from '../errors';

export const PRIVATE_FILE = 0o600;

const DRAFT = /\.harness-hub-\w+\.draft$/;
const ABANDONED_AFTER_MS = 60_000;
/** Windows refuses a rename while another program, such as a virus scanner, has the file open. */
const RENAME_PATIENCE = { timeout: 1000 };

export function makePrivateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
}

/**
 * Replaces a file in the hub's folder whole or not at all. Not with `atomically`, which takes a short write on a full
 * disk for a whole one, and handles the signals of the process that loads it, which may be a harness.
 */
export function writePrivateFile(
  file: string,
  content: string | Uint8Array,
  { mode = PRIVATE_FILE, flush = true }: { mode?: number; flush?: boolean } = {},
): void {
  makePrivateFolder(dirname(file));
  const old = statSync(file, { throwIfNoEntry: false });
  // The settings may be a link into the user's dotfiles.
  const place = (old && unlessMissing(() => realpathSync.native(file))) ?? file;
  const draft = `${place}.harness-hub-${Math.random().toString(36).slice(2)}.draft`;
  try {
    writeFileSync(draft, content, { mode, flush });
    // Under sudo, the file must stay the user's.
    if (old && old.uid !== process.getuid?.()) stubborn.attempt.chownSync(draft, old.uid, old.gid);
    stubborn.retry.renameSync(RENAME_PATIENCE)(draft, place);
  } catch (error) {
    stubborn.attempt.unlinkSync(draft);
    throw error;
  }
}

/** A process that was killed while writing leaves its draft, which forgetting would not reach. */
export function removeAbandonedDrafts(folder: string): void {
  for (const draft of namesIn(folder).flatMap((name) => (DRAFT.test(name) ? join(folder, name) : []))) {
    const written = statSync(draft, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (Date.now() - written > ABANDONED_AFTER_MS) rmSync(draft, { force: true });
  }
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
