import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unlessMissing } from '../../core/errors';
import { PRIVATE_FILE } from '../../core/files/privateFiles';
import { shortHash } from '../../core/hash';
import type { MemoryRecord } from '../../core/records';
import { essenceOf } from '../essence';
import { STORE_FORMAT } from './format';

export const FORGOTTEN_FILE = 'forgotten';
const ALL_BEFORE = 'before ';
/** A shorter one, such as a row's number, may be another record's in another file. */
const SHORTEST_UNIQUE_ID = 13;

type SessionName = Pick<MemoryRecord, 'harness' | 'session'>;

/** Marks of what the user has forgotten, which hold none of its text, so that no retry or import brings it back. */
export class Forgotten {
  private readonly file: string;
  private readonly marks = new Set<string>();
  /** ISO 8601: when the whole project was last forgotten. */
  private allBefore = '';

  constructor(folder: string) {
    this.file = join(folder, FORGOTTEN_FILE);
    this.take(unlessMissing(() => readFileSync(this.file, 'utf8').split('\n')) ?? []);
  }

  /** Whether this very record was forgotten. The same thing, done again, is another record. */
  hasId(id: string): boolean {
    return this.marks.size > 0 && this.marks.has(shortHash(id));
  }

  /** Whether a record from elsewhere tells of something that was forgotten, under whatever id. */
  covers(record: MemoryRecord): boolean {
    if (this.marks.size === 0) return false;
    const isSameRecord = record.id.length >= SHORTEST_UNIQUE_ID && this.hasId(record.id);
    return isSameRecord || this.marks.has(essenceOf(record)) || this.marks.has(sessionMark(record));
  }

  /** Whether a harness's own history may hold, in this record, something that was kept out and so has no mark. */
  coversHistory(record: MemoryRecord): boolean {
    return this.coversTimeOf(record) || (this.marks.size > 0 && this.marks.has(pauseMark(record)));
  }

  /** For a note that keeps its id everywhere, whose earlier wordings say nothing against it. */
  coversNote(note: MemoryRecord): boolean {
    return this.hasId(note.id) || this.coversTimeOf(note);
  }

  addRecords(records: readonly MemoryRecord[], wholeSessions: boolean): void {
    this.add(
      records.flatMap((record) => [
        shortHash(record.id),
        wholeSessions && record.session ? sessionMark(record) : essenceOf(record),
      ]),
    );
  }

  /** For a note whose id lives on with other words. */
  addWording(record: MemoryRecord): void {
    this.add([essenceOf(record)]);
  }

  /** Something of this session went uncaptured, at the user's wish. */
  addPause(session: SessionName): void {
    if (!this.marks.has(pauseMark(session))) this.add([pauseMark(session)]);
  }

  /** All that has happened until now, stored or not. `loose` are the stored records that belong to no session. */
  addAllSoFar(sessions: readonly SessionName[], loose: readonly MemoryRecord[]): void {
    this.add([ALL_BEFORE + new Date().toISOString(), ...sessions.map(sessionMark), ...loose.map(essenceOf)]);
  }

  /** For when another project's records become this one's. That it was forgotten whole says nothing of ours. */
  addFrom(other: Forgotten): void {
    this.add([...other.marks].filter((mark) => !mark.startsWith(ALL_BEFORE)));
  }

  /** Whether the whole project has been forgotten since a record was made, be it stored here or not. */
  private coversTimeOf({ time }: MemoryRecord): boolean {
    return time <= this.allBefore;
  }

  private add(marks: readonly string[]): void {
    const header = this.marks.size === 0 ? `format ${STORE_FORMAT}` : '';
    appendFileSync(this.file, `${header}\n${[...new Set(marks)].join('\n')}`, { mode: PRIVATE_FILE, flush: true });
    this.take(marks);
  }

  private take(marks: readonly string[]): void {
    for (const mark of marks) {
      this.marks.add(mark);
      if (mark.startsWith(ALL_BEFORE)) this.allBefore = mark.slice(ALL_BEFORE.length);
    }
  }
}

function sessionMark({ harness, session }: SessionName): string {
  return shortHash('session', harness, session);
}

function pauseMark({ harness, session }: SessionName): string {
  return shortHash('paused', harness, session);
}
