import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unlessMissing } from '../../core/errors';
import { PRIVATE_FILE, writePrivateFile } from '../../core/files/privateFiles';
import { parseStoredLine } from '../../core/files/storedLine';
import { STORE_FORMAT } from './format';

/** What one hook gave to a session, or a turn in what the session may be given. */
export interface Injection {
  readonly event: string;
  readonly harness: string;
  readonly session: string;
  readonly time: string;
  /** `missed`: a digest was due, but its reply was lost or an index was being rebuilt. */
  readonly kind: 'digest' | 'prompt' | 'compacted' | 'off' | 'missed';
  readonly lines: readonly RecalledLine[];
}

export interface RecalledLine {
  /** The records that the text was taken from. A session's first record stands for the rest of it. */
  readonly ids: readonly string[];
  readonly text: string;
  /** Chosen for a prompt, rather than cut from the record's start. */
  readonly isExcerpt?: boolean;
}

const SESSIONS_KEPT = 500;

/** On disk, because a session outlives the hub, and must be told nothing twice by the next one. */
export class RecallLog {
  private readonly file: string;
  /** The session that was told something last comes last. */
  private bySession = new Map<string, Injection[]>();

  constructor(folder: string) {
    this.file = join(folder, 'recalls.jsonl');
    for (const line of unlessMissing(() => readFileSync(this.file, 'utf8').split('\n')) ?? []) {
      const value = parseStoredLine(line);
      if (value && 'lines' in value) this.remember(value as Injection);
    }
  }

  of(harness: string, session: string): readonly Injection[] {
    return this.bySession.get(`${harness}\0${session}`) ?? [];
  }

  add(injection: Injection): void {
    const header = this.bySession.size === 0 ? `\n{"format":${STORE_FORMAT}}` : '';
    // The line end comes first, so that a line torn by a crash cannot spoil the next.
    appendFileSync(this.file, `${header}\n${JSON.stringify(injection)}`, { mode: PRIVATE_FILE });
    this.remember(injection);
    if (this.bySession.size > 2 * SESSIONS_KEPT)
      this.replaceWith([...this.bySession.values()].slice(-SESSIONS_KEPT).flat());
  }

  remove(injections: readonly Injection[]): void {
    if (injections.length > 0)
      this.replaceWith([...this.bySession.values()].flat().filter((each) => !injections.includes(each)));
  }

  /** Removes the text that came from these records. */
  scrub(ids: ReadonlySet<string>): void {
    const isClean = (line: RecalledLine): boolean => !line.ids.some((id) => ids.has(id));
    const all = [...this.bySession.values()].flat();
    if (all.every(({ lines }) => lines.every(isClean))) return;
    this.replaceWith(all.map((injection) => ({ ...injection, lines: injection.lines.filter(isClean) })));
  }

  private remember(injection: Injection): void {
    const key = `${injection.harness}\0${injection.session}`;
    const earlier = this.bySession.get(key) ?? [];
    this.bySession.delete(key);
    this.bySession.set(key, [...earlier, injection]);
  }

  private replaceWith(injections: Injection[]): void {
    writePrivateFile(
      this.file,
      [{ format: STORE_FORMAT }, ...injections].map((line) => JSON.stringify(line)).join('\n'),
    );
    this.bySession = new Map();
    for (const injection of injections) this.remember(injection);
  }
}
