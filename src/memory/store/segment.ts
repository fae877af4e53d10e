import { type MemoryRecord, RECORD_KINDS } from '../../core/records';
import { termsOf } from '../search/terms';

/** A run of records with its search index: one database's, or the journal's. Rows are numbered from 0. */
export interface Segment {
  readonly size: number;
  /** Rows that were forgotten or replaced, and go when the database is next written. */
  readonly hidden: Set<number>;
  readonly columns: Columns;
  /** For each row that holds the term, in order: the row, shifted left, and how often it holds it. */
  postings(term: string): Uint32Array;
  /** The record as JSON. */
  line(row: number): string;
}

export const COUNT_BITS = 8;
export const COUNT_MASK = (1 << COUNT_BITS) - 1;

/** What ranking needs of each row without reading it. `harness`, `session` and `branch` point into `labels`. */
export const COLUMN_NAMES = ['seconds', 'length', 'kind', 'harness', 'session', 'branch'] as const;
export type ColumnName = (typeof COLUMN_NAMES)[number];
export type Columns = Readonly<Record<ColumnName, ArrayLike<number>>> & { readonly labels: readonly string[] };

/** Exact look-ups share the index with words. No word holds a space, so no query can spell one of these. */
export const exactTerm = {
  id: (id: string): string => `id ${id}`,
};

export const NO_POSTINGS = new Uint32Array();

/** A segment that grows in memory. */
export class OpenSegment implements Segment {
  readonly hidden = new Set<number>();
  readonly columns: Record<ColumnName, number[]> & { labels: string[] } = {
    seconds: [],
    length: [],
    kind: [],
    harness: [],
    session: [],
    branch: [],
    labels: [],
  };
  readonly lines: string[] = [];
  readonly index = new Map<string, number[]>();
  /** In characters. */
  bulk = 0;
  private readonly labelNumbers = new Map<string, number>();

  get size(): number {
    return this.lines.length;
  }

  add(record: MemoryRecord, line: string): void {
    const row = this.lines.push(line) - 1;
    this.bulk += line.length;
    const terms = termsOf(record.text);
    const { columns } = this;
    columns.seconds.push(Math.max(0, Math.min(Math.floor(Date.parse(record.time) / 1000), 2 ** 32 - 1)));
    columns.length.push(terms.length);
    columns.kind.push(RECORD_KINDS.indexOf(record.kind));
    columns.harness.push(this.label(record.harness));
    columns.session.push(this.label(record.session));
    columns.branch.push(this.label(record.branch ?? ''));
    for (const term of terms) this.count(term, row);
    this.count(exactTerm.id(record.id), row);
  }

  postings(term: string): Uint32Array {
    const postings = this.index.get(term);
    return postings ? new Uint32Array(postings) : NO_POSTINGS;
  }

  line(row: number): string {
    return this.lines[row] as string;
  }

  private count(term: string, row: number): void {
    const postings = this.index.get(term);
    const last = postings?.[postings.length - 1] ?? 0;
    const first = (row << COUNT_BITS) | 1;
    if (!postings) this.index.set(term, [first]);
    else if (last >>> COUNT_BITS !== row) postings.push(first);
    else if ((last & COUNT_MASK) < COUNT_MASK) postings[postings.length - 1] = last + 1;
  }

  private label(text: string): number {
    const known = this.labelNumbers.get(text);
    if (known !== undefined) return known;
    this.labelNumbers.set(text, this.columns.labels.length);
    return this.columns.labels.push(text) - 1;
  }
}
