import { closeSync, fdatasync, fdatasyncSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn, PRIVATE_FILE } from '../../core/files/privateFiles';
import { parseStoredLine } from '../../core/files/storedLine';
import type { MemoryRecord } from '../../core/records';
import { isRecord } from '../../core/records';
import { refuseNewerFormat, STORE_FORMAT } from './format';

/** A record replaces any older one with its id. */
export type Change = MemoryRecord | { readonly forget: readonly string[] };

const SYNC_WITHIN_MS = 500;
const JOURNAL_NAME = /^journal-(\d+)\.jsonl$/;

/** The changes that no database holds yet, a line each, in numbered files. */
export class Journal {
  private descriptor: number | undefined;
  private syncTimer: NodeJS.Timeout | undefined;

  constructor(private readonly folder: string) {}

  /** Oldest first. */
  files(): string[] {
    return namesIn(this.folder).flatMap((name) => (JOURNAL_NAME.test(name) ? join(this.folder, name) : []));
  }

  /** Once this returns, the lines survive the death of the process. Within a second they survive a power cut. */
  append(lines: readonly string[]): void {
    const header = this.descriptor === undefined ? `{"format":${STORE_FORMAT}}\n` : '';
    this.descriptor ??= openSync(this.nextFile(), 'wx', PRIVATE_FILE);
    const descriptor = this.descriptor;
    try {
      writeFileSync(descriptor, `${header}${lines.join('\n')}\n`);
    } catch (error) {
      // A file is never continued after a line that may be torn, here or by the next hub.
      this.endFile();
      throw error;
    }
    this.syncTimer ??= setTimeout(() => {
      this.syncTimer = undefined;
      fdatasync(descriptor, () => {});
    }, SYNC_WITHIN_MS);
  }

  /** Later changes go to a new file. */
  endFile(): void {
    const { descriptor } = this;
    clearTimeout(this.syncTimer);
    this.descriptor = this.syncTimer = undefined;
    if (descriptor === undefined) return;
    try {
      fdatasyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  }

  /** Oldest first, so that a crash cannot leave a record without the later line that forgets it. */
  remove(files: readonly string[]): void {
    for (const file of files) rmSync(file, { force: true });
  }

  private nextFile(): string {
    const numbers = namesIn(this.folder).map((name) => Number(JOURNAL_NAME.exec(name)?.[1] ?? 0));
    return join(this.folder, `journal-${`${Math.max(0, ...numbers) + 1}`.padStart(9, '0')}.jsonl`);
  }
}

/** Replays a journal file, and returns how many of its lines are damaged. */
export function replayJournal(file: string, apply: (change: Change, line: string) => void): number {
  const lines = readFileSync(file, 'utf8').split('\n');
  // What follows the last line end was being written when the hub died, so it was never acknowledged.
  const tail = lines.pop() ?? '';
  let damaged = tail === '' || tail.startsWith('{') ? 0 : 1;
  for (const line of lines) {
    const value = parseStoredLine(line);
    if (isRecord(value) || (value && 'forget' in value && Array.isArray(value.forget))) apply(value as Change, line);
    else if (value && 'format' in value) refuseNewerFormat(file, Number(value.format));
    else damaged++;
  }
  return damaged;
}
