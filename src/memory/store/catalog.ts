import { type MemoryRecord, RECORD_KINDS, type RecordKind } from '../../core/records';
import { type Allocate, allocateFresh, ROW_SHIFT } from './postings';
import { countIn, exactTerm, type Segment } from './segment';
import { keyOf } from './termTable';
import { KIND, KIND_MASK } from './traits';

export interface SessionEntry {
  readonly harness: string;
  /** Empty for records that were made outside any session. */
  readonly id: string;
  /** Positions of its first record, its last, and its last prompt or answer. */
  readonly first: number;
  last: number;
  lastTurn: number;
  records: number;
  /** When its newest record was made, in seconds since the epoch. */
  seconds: number;
}

/** One segment's postings for a term, with the position of that segment's first row. */
export interface PostingList {
  readonly start: number;
  readonly postings: Uint32Array;
}

const NONE = -1;
const LEAST_ROOM_TO_GROW = 4096;

/** A project's segments seen as one list of records, each with a position, and the facts that ranking needs. */
export class Catalog {
  size = 0;
  totalLength = 0;
  readonly length: Uint32Array;
  readonly seconds: Uint32Array;
  readonly traits: Uint16Array;
  readonly gist: Uint32Array;
  /** An index into `sessions`. */
  readonly session: Int32Array;
  /** The prompt or answer before a record in its session and, unless it is a tool call, the one after. Notes have neither. */
  readonly previous: Int32Array;
  readonly next: Int32Array;
  readonly sessions: SessionEntry[] = [];
  readonly sessionLength: number[] = [];
  /** Positions, in the order of storing. */
  readonly notes: number[] = [];
  readonly branches: string[] = [];
  private readonly branch: Uint32Array;
  /** The next record of any kind in the session. */
  private readonly following: Int32Array;
  private readonly sessionNumbers = new Map<string, number>();
  private readonly branchNumbers = new Map<string, number>();
  private segments: readonly Segment[] = [];
  private starts: number[] = [];

  constructor(segments: readonly Segment[]) {
    const size = segments.reduce((sum, segment) => sum + segment.size, 0);
    const capacity = size + Math.max(LEAST_ROOM_TO_GROW, size >> 4);
    const numbers = (): Uint32Array => new Uint32Array(capacity);
    const positions = (): Int32Array => new Int32Array(capacity).fill(NONE);
    [this.length, this.seconds, this.gist, this.branch] = [numbers(), numbers(), numbers(), numbers()];
    [this.session, this.previous, this.next, this.following] = [positions(), positions(), positions(), positions()];
    this.traits = new Uint16Array(capacity);
    this.catchUp(segments);
  }

  /**
   * Takes in new records. The segments must begin with the records that it has, in their order, however they are now
   * divided. False when there is no room, and a new catalog is needed.
   */
  catchUp(segments: readonly Segment[]): boolean {
    let end = 0;
    const starts = segments.map(({ size }) => {
      end += size;
      return end - size;
    });
    if (end > this.length.length) return false;
    [this.segments, this.starts] = [segments, starts];
    for (const [at, segment] of segments.entries()) {
      const known = this.size - (starts[at] as number);
      if (known < segment.size) this.take(segment, known);
    }
    return true;
  }

  /** False for a record that was forgotten or replaced. */
  isLive(position: number): boolean {
    return this.session[position] !== NONE;
  }

  has(position: number, trait: number): boolean {
    return ((this.traits[position] ?? 0) & trait) !== 0;
  }

  kindAt(position: number): RecordKind {
    return RECORD_KINDS[(this.traits[position] as number) & KIND_MASK] as RecordKind;
  }

  branchAt(position: number): string {
    return this.branches[this.branch[position] as number] as string;
  }

  sessionAt(position: number): SessionEntry {
    return this.sessions[this.session[position] as number] as SessionEntry;
  }

  findSession(harness: string, id: string): SessionEntry | undefined {
    return this.sessions[this.sessionNumbers.get(`${harness}\0${id}`) ?? NONE];
  }

  /** Without the stand-ins for records that were made outside any session. */
  newestSessions(): SessionEntry[] {
    return this.sessions.filter(({ id }) => id).sort((a, b) => b.seconds - a.seconds || b.last - a.last);
  }

  positionOf(id: string): number | undefined {
    return this.holdersOf(exactTerm.id(id))[0];
  }

  positionsOf(session: SessionEntry): number[] {
    const positions: number[] = [];
    for (let position = session.first; position !== NONE; position = this.following[position] as number)
      positions.push(position);
    return positions;
  }

  segmentAt(position: number): number {
    return this.starts.findLastIndex((start) => start <= position);
  }

  recordAt(position: number): MemoryRecord {
    const at = this.segmentAt(position);
    return JSON.parse((this.segments[at] as Segment).line(position - (this.starts[at] as number)));
  }

  postings(term: string, allocate: Allocate = allocateFresh): PostingList[] {
    const key = keyOf(term);
    return this.segments.map((segment, at) => ({
      start: this.starts[at] as number,
      postings: segment.postings(key, allocate),
    }));
  }

  countOf(term: string): number {
    return countIn(this.segments, term);
  }

  /** The live records that hold a term, in order. */
  holdersOf(term: string): number[] {
    return this.postings(term)
      .flatMap(({ start, postings }) => Array.from(postings, (posting) => start + (posting >>> ROW_SHIFT)))
      .filter((position) => this.isLive(position));
  }

  private take(segment: Segment, from: number): void {
    const { columns, hidden, size } = segment;
    const { labels } = columns;
    // Rows of one session and branch mostly come in runs, which spares the look-ups.
    let [lastHarness, lastSession, lastBranch, sessionNumber, branchNumber] = [NONE, NONE, NONE, NONE, NONE];
    for (let row = from; row < size; row++) {
      const position = this.size++;
      if (hidden.size > 0 && hidden.has(row)) continue;
      this.length[position] = columns.length[row] as number;
      this.seconds[position] = columns.seconds[row] as number;
      this.traits[position] = columns.traits[row] as number;
      this.gist[position] = columns.gist[row] as number;
      if (columns.session[row] !== lastSession || columns.harness[row] !== lastHarness) {
        [lastHarness, lastSession] = [columns.harness[row] as number, columns.session[row] as number];
        sessionNumber = this.sessionNumber(labels[lastHarness] as string, labels[lastSession] as string, position);
      }
      if (columns.branch[row] !== lastBranch) {
        lastBranch = columns.branch[row] as number;
        const name = labels[lastBranch] as string;
        branchNumber = numberIn(this.branchNumbers, name, () => this.branches.push(name) - 1);
      }
      this.branch[position] = branchNumber;
      this.join(position, sessionNumber);
    }
  }

  private sessionNumber(harness: string, id: string, first: number): number {
    return numberIn(this.sessionNumbers, `${harness}\0${id}`, () => {
      this.sessionLength.push(0);
      return this.sessions.push({ harness, id, first, last: NONE, lastTurn: NONE, records: 0, seconds: 0 }) - 1;
    });
  }

  private join(position: number, sessionNumber: number): void {
    const session = this.sessions[sessionNumber] as SessionEntry;
    this.session[position] = sessionNumber;
    this.totalLength += this.length[position] as number;
    (this.sessionLength[sessionNumber] as number) += this.length[position] as number;
    if (session.last !== NONE) this.following[session.last] = position;
    session.last = position;
    session.records++;
    session.seconds = Math.max(session.seconds, this.seconds[position] as number);

    const kind = (this.traits[position] as number) & KIND_MASK;
    if (kind === KIND.note) this.notes.push(position);
    if (kind === KIND.note || !session.id) return;
    this.previous[position] = session.lastTurn;
    if (kind === KIND.tool) return;
    if (session.lastTurn !== NONE) this.next[session.lastTurn] = position;
    session.lastTurn = position;
  }
}

function numberIn(numbers: Map<string, number>, key: string, add: () => number): number {
  const number = numbers.get(key) ?? add();
  numbers.set(key, number);
  return number;
}
