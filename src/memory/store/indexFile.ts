import {
  closeSync,
  fstatSync,
  fsyncSync,
  openSync,
  readFileSync,
  readSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { unlessMissing } from '../../core/errors';
import { PRIVATE_FILE } from '../../core/files/privateFiles';
import type { PackedIndex } from './growingIndex';
import { type Allocate, NO_POSTINGS } from './postings';
import { COLUMN_NAMES, type ColumnName, type Columns, type OpenSegment, type Segment } from './segment';
import { slotOf, type TermKey } from './termTable';

/**
 * A database's search index, with a copy of its records so that a search never opens the database. It is a cache.
 * The file is a line of JSON, padded to HEADER_BYTES, and then the sections that the line lists.
 */
interface Header {
  readonly version: number;
  readonly size: number;
  /** Both files get this modification time, in seconds, so that a change to either one shows. */
  readonly stamp: number;
  readonly databaseBytes: number;
  readonly indexBytes: number;
  readonly sections: Record<SectionName, [offset: number, bytes: number]>;
}

type Dictionary = Omit<PackedIndex, 'postings'>;
type SectionName = ColumnName | 'labels' | keyof PackedIndex | 'lineStarts' | 'lines';

/** Raise it when the layout, the columns or the terms change: older files are then rebuilt. */
const INDEX_VERSION = 2;
const HEADER_BYTES = 1024;

export function writeIndexFile(file: string, segment: OpenSegment, database: string): void {
  const contents = {
    ...Object.fromEntries(COLUMN_NAMES.map((name) => [name, new Uint32Array(segment.columns[name])])),
    labels: Buffer.from(JSON.stringify(segment.columns.labels)),
    ...segment.index.pack(),
    lineStarts: new Uint32Array(segment.lines.starts),
    lines: segment.lines.bytes,
  };
  const sections = {} as Header['sections'];
  let indexBytes = HEADER_BYTES;
  for (const [name, content] of Object.entries(contents)) {
    sections[name as SectionName] = [indexBytes, content.byteLength];
    indexBytes += content.byteLength;
  }
  // In the past, so that no later write can have it, and even, which is all that FAT can hold.
  const stamp = Math.floor(Date.now() / 2000) * 2 - 2;
  const databaseBytes = statSync(database).size;
  const header: Header = { version: INDEX_VERSION, size: segment.size, stamp, databaseBytes, indexBytes, sections };

  const descriptor = openSync(file, 'w', PRIVATE_FILE);
  try {
    writeFileSync(descriptor, JSON.stringify(header).padEnd(HEADER_BYTES));
    for (const content of Object.values(contents)) writeFileSync(descriptor, content);
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
  for (const path of [database, file]) utimesSync(path, stamp, stamp);
}

/** The lines that an index holds, current or not: the second source when its database is damaged. */
export function salvageIndexFile(file: string): string[] {
  const bytes = unlessMissing(() => readFileSync(file));
  const [offset] = (bytes && parseHeader(bytes))?.sections.lines ?? [];
  return bytes && offset ? bytes.toString('utf8', offset).split('\n') : [];
}

/** Keeps in memory only where each term and line is. Postings and text are read as needed, from the system's cache. */
export class IndexFile implements Segment {
  readonly hidden = new Set<number>();
  private dictionary?: Dictionary;
  private lineStarts?: Uint32Array;

  /** Undefined when the index is missing, of another version, or no longer matches its database. */
  static open(file: string, database: string): IndexFile | undefined {
    const descriptor = unlessMissing(() => openSync(file, 'r'));
    if (descriptor === undefined) return undefined;
    const header = parseHeader(Buffer.from(readAt(descriptor, 0, HEADER_BYTES)));
    const [index, source] = [fstatSync(descriptor), statSync(database)];
    const isUntouched = [index, source].every(({ mtimeMs }) => header && mtimeMs === header.stamp * 1000);
    const isWhole = index.size === header?.indexBytes && source.size === header.databaseBytes;
    if (header?.version === INDEX_VERSION && isUntouched && isWhole) return new IndexFile(descriptor, header);
    closeSync(descriptor);
    return undefined;
  }

  private constructor(
    private readonly descriptor: number,
    private readonly header: Header,
  ) {}

  get size(): number {
    return this.header.size;
  }

  /** In bytes. */
  get bulk(): number {
    return this.header.sections.lines[1];
  }

  /** Read afresh each time, since the catalog keeps its own copy. */
  get columns(): Columns {
    const numbers = Object.fromEntries(COLUMN_NAMES.map((name) => [name, new Uint32Array(this.read(name))]));
    return { ...numbers, labels: JSON.parse(Buffer.from(this.read('labels')).toString()) } as Columns;
  }

  get packed(): PackedIndex {
    return { ...this.readDictionary(), postings: new Uint32Array(this.read('postings')) };
  }

  postings(key: TermKey, allocate: Allocate): Uint32Array {
    const { start, count } = this.lookUp(key);
    if (count === 0) return NO_POSTINGS;
    const postings = allocate(count);
    readSync(this.descriptor, postings, 0, postings.byteLength, this.header.sections.postings[0] + start * 4);
    return postings;
  }

  countOf(key: TermKey): number {
    return this.lookUp(key).count;
  }

  /** In bytes, with the line end. */
  lengthAt(row: number): number {
    return this.startOf(row + 1) - this.startOf(row);
  }

  line(row: number): string {
    const start = this.startOf(row);
    const line = Buffer.allocUnsafe(this.lengthAt(row) - 1);
    const filled = readSync(this.descriptor, line, 0, line.length, this.header.sections.lines[0] + start);
    return line.toString('utf8', 0, filled);
  }

  close(): void {
    closeSync(this.descriptor);
  }

  private startOf(row: number): number {
    this.lineStarts ??= new Uint32Array(this.read('lineStarts'));
    return this.lineStarts[row] as number;
  }

  private lookUp(key: TermKey): { start: number; count: number } {
    this.dictionary ??= this.readDictionary();
    const { termKeys: keys, termStarts: starts } = this.dictionary;
    const slot = slotOf(keys, key);
    return { start: starts[slot] as number, count: (starts[slot + 1] as number) - (starts[slot] as number) };
  }

  private readDictionary(): Dictionary {
    return { termKeys: new Float64Array(this.read('termKeys')), termStarts: new Uint32Array(this.read('termStarts')) };
  }

  private read(section: SectionName): ArrayBuffer {
    return readAt(this.descriptor, ...this.header.sections[section]);
  }
}

function parseHeader(bytes: Buffer): Header | undefined {
  try {
    const header: Header = JSON.parse(bytes.toString('utf8', 0, HEADER_BYTES));
    return header.sections && header;
  } catch {
    return undefined;
  }
}

function readAt(descriptor: number, position: number, bytes: number): ArrayBuffer {
  const target = new Uint8Array(bytes);
  readSync(descriptor, target, 0, bytes, position);
  return target.buffer;
}
