import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unlessMissing } from '../../core/errors';
import { PRIVATE_FILE, writePrivateFile } from '../../core/privateFiles';
import { STORE_FORMAT } from './format';
import { parseStoredLine } from './storedLine';

/** What one hook gave to a session. */
export interface Injection {
  readonly event: string;
  readonly harness: string;
  readonly session: string;
  readonly time: string;
  /** A digest starts a session's context, also anew after a compaction. */
  readonly hasDigest: boolean;
  readonly lines: readonly RecalledLine[];
}

export interface RecalledLine {
  /** The records that the text was taken from. */
  readonly ids: readonly string[];
  readonly text: string;
}

const KEPT = 2000;

/** On disk, because a session outlives the hub, and must be told nothing twice by the next one. */
export class RecallLog {
  private readonly file: string;
  private injections: Injection[];

  constructor(folder: string) {
    this.file = join(folder, 'recalls.jsonl');
    const lines = unlessMissing(() => readFileSync(this.file, 'utf8').split('\n')) ?? [];
    this.injections = lines.map(parseStoredLine).filter((value): value is Injection => !!value && 'event' in value);
  }

  of(harness: string, session: string): Injection[] {
    return this.injections.filter((injection) => injection.session === session && injection.harness === harness);
  }

  add(injection: Injection): void {
    const header = this.injections.length === 0 ? `\n{"format":${STORE_FORMAT}}` : '';
    // The line end comes first, so that a line torn by a crash cannot spoil the next.
    appendFileSync(this.file, `${header}\n${JSON.stringify(injection)}`, { mode: PRIVATE_FILE });
    if (this.injections.push(injection) > 2 * KEPT) this.replaceWith(this.injections.slice(-KEPT));
  }

  /** Removes the text that came from these records. */
  scrub(ids: ReadonlySet<string>): void {
    const isClean = (line: RecalledLine): boolean => !line.ids.some((id) => ids.has(id));
    if (this.injections.length === 0) return;
    this.replaceWith(this.injections.map((injection) => ({ ...injection, lines: injection.lines.filter(isClean) })));
  }

  private replaceWith(injections: Injection[]): void {
    writePrivateFile(
      this.file,
      [{ format: STORE_FORMAT }, ...injections].map((line) => JSON.stringify(line)).join('\n'),
    );
    this.injections = injections;
  }
}
