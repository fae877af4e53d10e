import { type MemoryRecord, RECORD_KINDS, type RecordKind } from '../../core/records';
import type { Segment } from './segment';

export interface SessionEntry {
  readonly harness: string;
  readonly id: string;
  /** Positions of its first and last records. */
  readonly first: number;
  last: number;
  /** When its newest record was made, in seconds since the epoch. */
  seconds: number;
}

const NONE = -1;
const NOTE = RECORD_KINDS.indexOf('note');
const ROOM_TO_GROW = 4096;

/** A project's segments seen as one list of records, each with a position, and the facts that ranking needs. */
export class Catalog {
  size = 0;
  readonly length: Uint32Array;
  readonly seconds: Uint32Array;
  /** An index into `sessions`. */
  readonly session: Int32Array;
  /** The positions of a record's neighbours in its session. */
  readonly previous: Int32Array;
  readonly next: Int32Array;
  readonly sessions: SessionEntry[] = [];
  /** Positions, oldest first. */
  readonly notes: number[] = [];
  private readonly kind: Uint8Array;
  private readonly starts: number[] = [];
  private readonly sessionNumbers = new Map<string, number>();
  private totalLength = 0;

  constructor(private readonly segments: readonly Segment[]) {
    const capacity = segments.reduce((sum, { size }) => sum + size, ROOM_TO_GROW);
    this.length = new Uint32Array(capacity);
    this.seconds = new Uint32Array(capacity);
    this.kind = new Uint8Array(capacity);
    this.session = new Int32Array(capacity).fill(NONE);
    this.previous = new Int32Array(capacity).fill(NONE);
    this.next = new Int32Array(capacity).fill(NONE);
    for (const segment of segments) {
      this.starts.push(this.size);
      this.take(segment, 0);
    }
  }

  /** Takes in what the last segment has gained. False when there is no room, and a new catalog is needed. */
  catchUp(): boolean {
    const [last, start] = [this.segments.at(-1), this.starts.at(-1) ?? 0];
    if (!last || start + last.size > this.length.length) return false;
    if (start + last.size > this.size) this.take(last, this.size - start);
    return true;
  }

  get averageLength(): number {
    return this.totalLength / this.size || 1;
  }

  /** False for a record that was forgotten or replaced. */
  isLive(position: number): boolean {
    return this.session[position] !== NONE;
  }

  kindAt(position: number): RecordKind {
    return RECORD_KINDS[this.kind[position] as number] as RecordKind;
  }

  sessionAt(position: number): SessionEntry {
    return this.sessions[this.session[position] as number] as SessionEntry;
  }

  findSession(harness: string, id: string): SessionEntry | undefined {
    return this.sessions[this.sessionNumbers.get(sessionKey(harness, id)) ?? NONE];
  }

  *positionsOf(session: SessionEntry): Generator<number> {
    for (let position = session.first; position !== NONE; position = this.next[position] as number) yield position;
  }

  recordAt(position: number): MemoryRecord {
    const at = this.starts.findLastIndex((start) => start <= position);
    return JSON.parse((this.segments[at] as Segment).line(position - (this.starts[at] as number)));
  }

  /** Each segment's postings for a term, with the position of that segment's first row. */
  postings(term: string): { start: number; postings: Uint32Array }[] {
    return this.segments.map((segment, at) => ({ start: this.starts[at] as number, postings: segment.postings(term) }));
  }

  private take(segment: Segment, from: number): void {
    const { columns, hidden, size } = segment;
    const { labels } = columns;
    const sessionsByLabels = new Map<number, number>();
    for (let row = from; row < size; row++) {
      const position = this.size++;
      this.length[position] = columns.length[row] as number;
      this.totalLength += columns.length[row] as number;
      if (hidden.size > 0 && hidden.has(row)) continue;
      this.seconds[position] = columns.seconds[row] as number;
      this.kind[position] = columns.kind[row] as number;
      if (this.kind[position] === NOTE) this.notes.push(position);

      const [harness, session] = [columns.harness[row] as number, columns.session[row] as number];
      const pair = harness * labels.length + session;
      let number = sessionsByLabels.get(pair);
      if (number === undefined) {
        number = this.sessionNumber(labels[harness] as string, labels[session] as string, position);
        sessionsByLabels.set(pair, number);
      }
      this.join(position, number);
    }
  }

  private sessionNumber(harness: string, id: string, first: number): number {
    const key = sessionKey(harness, id);
    const number =
      this.sessionNumbers.get(key) ?? this.sessions.push({ harness, id, first, last: NONE, seconds: 0 }) - 1;
    this.sessionNumbers.set(key, number);
    return number;
  }

  private join(position: number, sessionNumber: number): void {
    const session = this.sessions[sessionNumber] as SessionEntry;
    this.session[position] = sessionNumber;
    this.previous[position] = session.last;
    if (session.last !== NONE) this.next[session.last] = position;
    session.last = position;
    session.seconds = Math.max(session.seconds, this.seconds[position] as number);
  }
}

function sessionKey(harness: string, id: string): string {
  return `${harness}\0${id}`;
}
