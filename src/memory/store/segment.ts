import type { MemoryRecord } from '../../core/records';
import { essenceOf } from '../essence';
import { retiredTermsOf } from '../search/retired';
import { termsOf } from '../search/terms';
import { GrowingIndex, type PackedIndex } from './growingIndex';
import { PackedLines } from './packedLines';
import { type Allocate, IN_LABEL } from './postings';
import { keyOf, type TermKey } from './termTable';
import { textHash } from './textHash';
import { traitsOf } from './traits';

/** A run of records with its search index: one database's, or the journal's. Rows are numbered from 0. */
export interface Segment {
  readonly size: number;
  /** Rows that were forgotten or replaced, and go when the database is next written. */
  readonly hidden: Set<number>;
  readonly columns: Columns;
  /** For each row that holds the term, in order. */
  postings(key: TermKey, allocate: Allocate): Uint32Array;
  /** How many rows hold the term. */
  countOf(key: TermKey): number;
  /** The record as JSON. */
  line(row: number): string;
}

/** How many rows hold a term. */
export function countIn(segments: readonly Segment[], term: string): number {
  const key = keyOf(term);
  return segments.reduce((sum, segment) => sum + segment.countOf(key), 0);
}

/** A record's time as its column holds it. */
export function secondsOf({ time }: MemoryRecord): number {
  return Math.max(0, Math.min(Math.floor(Date.parse(time) / 1000), 2 ** 32 - 1));
}

/** A few words and a colon at the start of a text say what, or whom, it is about. */
const LABEL = /^(?:[^\s:]{1,30} ){0,2}[^\s:]{1,30}(?=: )/;

/** What ranking needs of each row without reading it. Records that read alike have the same `gist`. */
export const COLUMN_NAMES = ['seconds', 'length', 'traits', 'gist', 'harness', 'session', 'branch'] as const;
export type ColumnName = (typeof COLUMN_NAMES)[number];
/** These point into `labels`. */
const LABELLED: readonly ColumnName[] = ['harness', 'session', 'branch'];
export type Columns = Readonly<Record<ColumnName, ArrayLike<number>>> & { readonly labels: readonly string[] };

/** Exact look-ups share the index with words. No word holds a space, so no query can spell one of these. */
export const exactTerm = {
  id: (id: string): string => `id ${id}`,
  essence: (essence: string): string => `essence ${essence}`,
  /** The record says that this is given up. */
  retired: (term: string): string => `retired ${term}`,
  file: (path: string): string => `file ${path}`,
};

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
  readonly index = new GrowingIndex();
  lacksWords = false;
  private readonly labelNumbers = new Map<string, number>();

  /** Lines that it starts with are indexed by `inherit`, and then by `indexTheRest`. */
  constructor(readonly lines = new PackedLines()) {}

  get size(): number {
    return this.lines.size;
  }

  /** In bytes. */
  get bulk(): number {
    return this.lines.starts.at(-1) as number;
  }

  /** Without its words, a record can be found by its id but not by a search. */
  add(record: MemoryRecord, line: string, withWords = true): void {
    this.describe(record, this.lines.push(line), withWords);
  }

  /** Takes over another segment's index. `newRows` has the row here of each of its rows, or -1. */
  inherit(columns: Columns, index: PackedIndex, newRows: readonly number[]): void {
    for (const name of COLUMN_NAMES) {
      const values = Array.from(columns[name]).filter((_, row) => newRows[row] !== -1);
      this.columns[name] = LABELLED.includes(name)
        ? values.map((number) => this.label(columns.labels[number] as string))
        : values;
    }
    this.index.inherit(index, newRows);
  }

  indexTheRest(): void {
    for (let row = this.columns.length.length; row < this.size; row++)
      this.describe(JSON.parse(this.line(row)), row, true);
  }

  postings(key: TermKey, allocate: Allocate): Uint32Array {
    return this.index.postings(key, allocate);
  }

  countOf(key: TermKey): number {
    return this.index.countOf(key);
  }

  line(row: number): string {
    return this.lines.at(row);
  }

  private describe(record: MemoryRecord, row: number, withWords: boolean): void {
    this.lacksWords ||= !withWords;
    const words = withWords ? record.text : '';
    const terms = termsOf(words);
    const { columns } = this;
    columns.seconds.push(secondsOf(record));
    columns.length.push(terms.length);
    columns.traits.push(traitsOf(record));
    columns.gist.push(textHash(record.kind + record.branch + words) % 2 ** 32);
    columns.harness.push(this.label(record.harness));
    columns.session.push(this.label(record.session));
    columns.branch.push(this.label(record.branch ?? ''));
    const inLabel = record.kind === 'tool' ? 0 : termsOf(LABEL.exec(words)?.[0] ?? '').length;
    for (let at = 0; at < terms.length; at++)
      this.index.add(keyOf(terms[at] as string), row, at < inLabel ? IN_LABEL : 0);
    const files = (record.tool?.files ?? []).map(exactTerm.file);
    const retired = record.kind === 'tool' ? [] : retiredTermsOf(words).map(exactTerm.retired);
    for (const term of [exactTerm.id(record.id), exactTerm.essence(essenceOf(record)), ...files, ...retired])
      this.index.add(keyOf(term), row, 0);
  }

  private label(text: string): number {
    const known = this.labelNumbers.get(text);
    if (known !== undefined) return known;
    this.labelNumbers.set(text, this.columns.labels.length);
    return this.columns.labels.push(text) - 1;
  }
}
