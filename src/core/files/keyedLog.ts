import { appendFileSync, readFileSync } from 'node:fs';
import { unlessMissing } from '../errors';
import { isNewer, newerFileText, STATE_FORMAT } from './ownFormat';
import { PRIVATE_FILE, writePrivateFile } from './privateFiles';
import { parseStoredLine } from './storedLine';

const SPARE_LINES = 1000;

/** With no `set` and no `patch`, the key is removed. */
type Change<T> = { key: string; set?: T; patch?: Partial<T> };

/** A map that the hub alone writes, kept as a file of changes. A change is in the file before it is in the map. */
export class KeyedLog<T extends object> {
  private readonly map = new Map<string, T>();
  private lines = 0;
  /** Whether the file exists and ends with a whole line. */
  private isAppendable = false;
  /** Why the file could not be read. The map is then empty, and refuses changes, so that the file is left alone. */
  private readonly failure: unknown;

  /** An entry that fails `isWhole` when it is read back is dropped, like a line that is torn. */
  constructor(
    private readonly file: string,
    private readonly isWhole: (entry: Partial<T>, key: string) => boolean = () => true,
  ) {
    try {
      this.read();
    } catch (error) {
      this.failure = error;
    }
  }

  /** In the order in which they were first set. */
  get entries(): ReadonlyMap<string, T> {
    return this.map;
  }

  /** `flush` waits for the disk, so that the changes also outlast a power cut. */
  write(changes: readonly Change<T>[], flush = false): void {
    if (changes.length === 0) return;
    if (!this.isAppendable || this.lines > 2 * this.map.size + SPARE_LINES) this.rewrite();
    this.isAppendable = false;
    appendFileSync(this.file, linesOf(changes), { mode: PRIVATE_FILE, flush });
    this.isAppendable = true;
    for (const change of changes) this.apply(change);
  }

  /** Leaves nothing in the file of what was changed or removed. */
  rewrite(): void {
    if (this.failure) throw this.failure;
    writePrivateFile(
      this.file,
      linesOf([{ format: STATE_FORMAT }, ...[...this.map].map(([key, set]) => ({ key, set }))]),
    );
    this.lines = this.map.size;
    this.isAppendable = true;
  }

  private read(): void {
    const text = unlessMissing(() => readFileSync(this.file, 'utf8')) ?? '';
    for (const line of text.split('\n')) {
      const change = parseStoredLine<Change<T> & { format?: number }>(line);
      if (isNewer(change)) throw new Error(newerFileText(this.file));
      if (change?.key) this.apply(change);
    }
    for (const [key, entry] of this.map) if (!this.isWhole(entry, key)) this.map.delete(key);
    this.isAppendable = text.endsWith('\n');
  }

  private apply({ key, set, patch }: Change<T>): void {
    const known = this.map.get(key);
    this.lines++;
    if (set) this.map.set(key, set);
    else if (!patch) this.map.delete(key);
    else if (known) this.map.set(key, { ...known, ...patch });
  }
}

function linesOf(values: readonly object[]): string {
  return values.map((value) => `${JSON.stringify(value)}\n`).join('');
}
