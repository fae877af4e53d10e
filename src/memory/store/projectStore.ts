import { HubClosing } from '../../core/errors';
import type { MemoryRecord } from '../../core/records';
import type { Archivist } from './archivist';
import { Catalog } from './catalog';
import { type Change, Journal, replayJournal } from './journal';
import { allocateFresh, ROW_SHIFT } from './postings';
import { release } from './release';
import { countIn, exactTerm, OpenSegment, type Segment } from './segment';
import type { Sheddable, Shedding, Stock } from './shedding';
import { SEAL_AT, Shelf } from './shelf';
import { keyOf } from './termTable';

/** Keeps a copy of a damaged file where nothing will overwrite it, and tells the user. */
export type SetAside = (file: string, what: string) => void;

/** One project's records: the databases on the shelf, then the journal's changes on top. */
export class ProjectStore {
  private readonly shelf: Shelf;
  private readonly journal: Journal;
  private recent = new OpenSegment();
  /** The ids that the journal adds, replaces or forgets. */
  private touched = new Set<string>();
  private cachedCatalog: Catalog | undefined;
  private lastSnapshot: Promise<void> = Promise.resolve();
  private nextSnapshot: Promise<void> | undefined;
  private snapshotsUnderWay = 0;
  private isClosed = false;
  /** For the next snapshot, by database. */
  private sheddings = new Map<number, Shedding>();

  constructor(
    folder: string,
    private readonly archivist: Archivist,
    private readonly setAside: SetAside,
  ) {
    this.shelf = new Shelf(folder);
    this.journal = new Journal(folder);
    try {
      this.replay(this.journal.files());
    } catch (error) {
      this.shelf.close();
      throw error;
    }
  }

  /** Valid until the next change or the next turn of the event loop. */
  get catalog(): Catalog {
    if (!this.cachedCatalog?.catchUp(this.segments)) this.cachedCatalog = new Catalog(this.segments);
    return this.cachedCatalog;
  }

  /** How many records only the journal holds. */
  get unsaved(): number {
    return this.touched.size;
  }

  /** The bytes of the records that its databases hold. */
  get savedBulk(): number {
    return this.shelf.indexes.reduce((sum, { bulk }) => sum + bulk, 0);
  }

  /** Whether the journal has enough to seal a database. */
  get isFull(): boolean {
    const room = this.shelf.room.records > 0 ? this.shelf.room : SEAL_AT;
    return this.recent.size >= room.records || this.recent.bulk >= room.bulk;
  }

  /** Whether a snapshot is needed before every record can be found, or before forgotten text is gone. */
  get needsRepair(): boolean {
    return this.lacksIndex || this.segments.some(({ hidden }) => hidden.size > 0);
  }

  /** Whether a database's index is missing, damaged or of another version. */
  get lacksIndex(): boolean {
    return !this.shelf.isFullyIndexed;
  }

  get isBusy(): boolean {
    return this.snapshotsUnderWay > 0;
  }

  get isFullyIndexed(): boolean {
    return !this.lacksIndex && !this.recent.lacksWords;
  }

  has(id: string): boolean {
    return this.locate(id) !== undefined;
  }

  /** How many records hold this exact term. */
  countOf(term: string): number {
    return countIn(this.segments, term);
  }

  stocksOf(what: Sheddable): Stock[] {
    return this.shelf.stocksOf(what);
  }

  shed(volume: number, shedding: Shedding): Promise<void> {
    this.sheddings.set(volume, shedding);
    return this.snapshot();
  }

  get(id: string): MemoryRecord | undefined {
    const found = this.locate(id);
    return found && JSON.parse(found.segment.line(found.row));
  }

  /** Writes changes to the journal and applies them. In bulk, indexing words is left to the next snapshot. */
  commit(changes: readonly Change[], inBulk = false): void {
    if (changes.length === 0) return;
    const lines = changes.map((change) => JSON.stringify(change));
    this.journal.append(lines);
    for (const [at, change] of changes.entries()) this.apply(change, lines[at] as string, !inBulk);
  }

  /** Moves all that has been committed so far from the journal into the databases. */
  snapshot(): Promise<void> {
    if (this.nextSnapshot) return this.nextSnapshot;
    this.snapshotsUnderWay++;
    this.nextSnapshot = this.lastSnapshot.then(() => {
      this.nextSnapshot = undefined;
      return this.takeSnapshot().finally(() => this.snapshotsUnderWay--);
    });
    this.lastSnapshot = this.nextSnapshot.catch(() => {});
    return this.nextSnapshot;
  }

  /** Returns once no snapshot is under way, which `close` needs. */
  async settle(): Promise<void> {
    while (this.isBusy) await this.lastSnapshot;
  }

  close(): void {
    this.isClosed = true;
    this.shelf.close();
    this.journal.endFile();
  }

  private get segments(): Segment[] {
    return [...this.shelf.indexes, this.recent];
  }

  /** A crash at any step is safe: replaying a journal over databases that already hold it changes nothing. */
  private async takeSnapshot(): Promise<void> {
    // The folder may have been erased, and be another store's by now.
    if (this.isClosed) throw new HubClosing();
    this.journal.endFile();
    const saved = this.journal.files();
    const drop = [...this.touched];
    const orders = this.shelf.plan(this.recent, this.sheddings);
    if (saved.length + orders.length === 0) return;
    // Records that only move keep their positions, and building a large catalog again would hold up a hook.
    let onlyMoves = !this.needsRepair && this.isFullyIndexed && this.sheddings.size === 0;
    this.sheddings = new Map();
    let superseded: string[] = [];
    try {
      for (const { rows, ...order } of orders) {
        const { kept, damage } = await this.archivist.rewrite({ ...order, drop, add: this.recent.lines.pack(rows) });
        if (damage) onlyMoves = false;
        if (damage && order.source) this.setAside(order.source.database, `${damage}; ${kept} records were recovered`);
      }
      for (const order of orders) this.shelf.replace(order);
      superseded = saved;
    } finally {
      if (!onlyMoves || superseded !== saved) this.cachedCatalog = undefined;
      this.shelf.removeDrafts();
      this.replay(this.journal.files().filter((file) => !superseded.includes(file)));
    }
    await this.shelf.sync();
    this.journal.remove(saved);
  }

  private replay(files: readonly string[]): void {
    release(this.recent.lines.bytes);
    this.recent = new OpenSegment();
    this.touched = new Set();
    for (const { hidden } of this.shelf.indexes) hidden.clear();
    for (const file of files) {
      const damaged = replayJournal(file, (change, line) => this.apply(change, line));
      if (damaged > 0) this.setAside(file, `${damaged} of its lines are unreadable; the others were recovered`);
    }
  }

  private apply(change: Change, line: string, withWords = true): void {
    for (const id of 'forget' in change ? change.forget : [change.id]) {
      this.touched.add(id);
      const old = this.locate(id);
      old?.segment.hidden.add(old.row);
      if (old) this.cachedCatalog = undefined;
    }
    if (!('forget' in change)) this.recent.add(change, line, withWords);
  }

  private locate(id: string): { segment: Segment; row: number } | undefined {
    const key = keyOf(exactTerm.id(id));
    for (const segment of this.segments) {
      for (const posting of segment.postings(key, allocateFresh)) {
        const row = posting >>> ROW_SHIFT;
        if (!segment.hidden.has(row)) return { segment, row };
      }
    }
    return undefined;
  }
}
