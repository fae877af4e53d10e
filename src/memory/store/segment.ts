import type { MemoryRecord } from '../../core/records';
import { essenceOf } from '../essence';
import { retiredTermsOf } from '../search/retired';
import { termsOf } from '../search/terms';
import { textHash } from './textHash';
import { traitsOf } from './traits';

/** A run of records with its search index: one database's, or the journal's. Rows are numbered from 0. */
export interface Segment {
  readonly size: number;
  /** Rows that were forgotten or replaced, and go when the database is next written. */
  readonly hidden: Set<number>;
  readonly columns: Columns;
  /** For each row that holds the term, in order: the row, shifted left, IN_LABEL, and how often it holds it. */
  postings(term: string): Uint32Array;
  /** How many rows hold the term. */
  countOf(term: string): number;
  /** The record as JSON. */
  line(row: number): string;
}

export const ROW_SHIFT = 8;
export const IN_LABEL = 1 << 7;
export const COUNT_MASK = IN_LABEL - 1;

/** A few words and a colon at the start of a text say what, or whom, it is about. */
const LABEL = /^(?:[^\s:]{1,30} ){0,2}[^\s:]{1,30}(?=: )/;

/**
 * What ranking needs of each row without reading it. Records that read alike have the same `gist`.
 * `harness`, `session` and `branch` point into `labels`.
 */
export const COLUMN_NAMES = ['seconds', 'length', 'traits', 'gist', 'harness', 'session', 'branch'] as const;
export type ColumnName = (typeof COLUMN_NAMES)[number];
export type Columns = Readonly<Record<ColumnName, ArrayLike<number>>> & { readonly labels: readonly string[] };

/** Exact look-ups share the index with words. No word holds a space, so no query can spell one of these. */
export const exactTerm = {
  id: (id: string): string => `id ${id}`,
  essence: (essence: string): string => `essence ${essence}`,
  /** The record says that this is given up. */
  retired: (term: string): string => `retired ${term}`,
  file: (path: string): string => `file ${path}`,
};

export const NO_POSTINGS = new Uint32Array();

/** A segment that grows in memory. */
export class OpenSegment implements Segment {
  readonly hidden = new Set<number>();
  readonly columns: Record<ColumnName, number[]> & { labels: string[] } = {
    seconds: [],
    length: [],
    traits: [],
    gist: [],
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
    columns.traits.push(traitsOf(record));
    columns.gist.push(textHash(record.kind + record.branch + record.text) % 2 ** 32);
    columns.harness.push(this.label(record.harness));
    columns.session.push(this.label(record.session));
    columns.branch.push(this.label(record.branch ?? ''));
    const inLabel = record.kind === 'tool' ? 0 : termsOf(LABEL.exec(record.text)?.[0] ?? '').length;
    for (let at = 0; at < terms.length; at++) this.count(terms[at] as string, row, at < inLabel ? IN_LABEL : 0);
    const files = (record.tool?.files ?? []).map(exactTerm.file);
    const retired = record.kind === 'tool' ? [] : retiredTermsOf(record.text).map(exactTerm.retired);
    for (const term of [exactTerm.id(record.id), exactTerm.essence(essenceOf(record)), ...files, ...retired])
      this.count(term, row, 0);
  }

  postings(term: string): Uint32Array {
    const postings = this.index.get(term);
    return postings ? new Uint32Array(postings) : NO_POSTINGS;
  }

  countOf(term: string): number {
    return this.index.get(term)?.length ?? 0;
  }

  line(row: number): string {
    return this.lines[row] as string;
  }

  private count(term: string, row: number, flags: number): void {
    const postings = this.index.get(term);
    const last = postings?.[postings.length - 1] ?? 0;
    const first = (row << ROW_SHIFT) | flags | 1;
    if (!postings) this.index.set(term, [first]);
    else if (last >>> ROW_SHIFT !== row) postings.push(first);
    else if ((last & COUNT_MASK) < COUNT_MASK) postings[postings.length - 1] = last + 1;
  }

  private label(text: string): number {
    const known = this.labelNumbers.get(text);
    if (known !== undefined) return known;
    this.labelNumbers.set(text, this.columns.labels.length);
    return this.columns.labels.push(text) - 1;
  }
}
