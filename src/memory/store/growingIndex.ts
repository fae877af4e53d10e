import { type Allocate, allocateFrom, COUNT_MASK, IN_LABEL, NO_POSTINGS, ROW_SHIFT } from './postings';
import { release } from './release';
import { slotOf, slotsFor, type TermKey } from './termTable';

/** An index at rest. The postings of the term in slot N of `termKeys` run from `termStarts[N]` up to the next start. */
export interface PackedIndex {
  readonly termKeys: Float64Array;
  readonly termStarts: Uint32Array;
  readonly postings: Uint32Array;
}

/**
 * Postings that grow as rows are added. All terms' are chained through one typed array, newest first, since an array
 * for each term would take several times the memory.
 */
export class GrowingIndex {
  private keys = new Float64Array(256);
  /** By a term's slot in `keys`: where its newest entry is. */
  private heads = new Uint32Array(256);
  private terms = 0;
  /** Pairs of a posting and the place of its term's previous one. Place 0 stands for none. */
  private entries = new Uint32Array(1024);
  private used = 2;

  /** Rows must come in order. */
  add(key: TermKey, row: number, flags: number): void {
    if (slotsFor(this.terms + 1) > this.keys.length) this.resizeTable(2 * this.keys.length);
    const slot = slotOf(this.keys, key);
    const head = this.heads[slot] as number;
    const newest = this.entries[head] as number;
    if (head !== 0 && newest >>> ROW_SHIFT === row) {
      if ((newest & COUNT_MASK) < COUNT_MASK) this.entries[head] = newest + 1;
      return;
    }
    this.append(slot, key, (row << ROW_SHIFT) | flags | 1);
  }

  /** Fills an empty index from another, whose rows get new numbers. Nothing stays of a row whose number is -1. */
  inherit({ termKeys, termStarts, postings }: PackedIndex, newRows: readonly number[]): void {
    this.resizeTable(termKeys.length);
    for (let old = 0; old < termKeys.length; old++) {
      const key = termKeys[old] as TermKey;
      if (key === 0) continue;
      const slot = slotOf(this.keys, key);
      for (let at = termStarts[old] as number; at < (termStarts[old + 1] as number); at++) {
        const posting = postings[at] as number;
        const row = newRows[posting >>> ROW_SHIFT] as number;
        if (row >= 0) this.append(slot, key, (row << ROW_SHIFT) | (posting & (IN_LABEL | COUNT_MASK)));
      }
    }
  }

  countOf(key: TermKey): number {
    let count = 0;
    for (let at = this.headOf(key); at !== 0; at = this.entries[at + 1] as number) count++;
    return count;
  }

  postings(key: TermKey, allocate: Allocate): Uint32Array {
    let left = this.countOf(key);
    if (left === 0) return NO_POSTINGS;
    const postings = allocate(left);
    for (let at = this.headOf(key); at !== 0; at = this.entries[at + 1] as number)
      postings[--left] = this.entries[at] as number;
    return postings;
  }

  pack(): PackedIndex {
    this.resizeTable(slotsFor(this.terms));
    const postings = new Uint32Array(this.used / 2 - 1);
    const allocate = allocateFrom(postings);
    const termStarts = new Uint32Array(this.keys.length + 1);
    for (const [slot, key] of this.keys.entries())
      termStarts[slot + 1] = (termStarts[slot] as number) + (key && this.postings(key as TermKey, allocate).length);
    return { termKeys: this.keys, termStarts, postings };
  }

  private append(slot: number, key: TermKey, posting: number): void {
    if (this.used === this.entries.length) {
      const larger = new Uint32Array(2 * this.used);
      larger.set(this.entries);
      release(this.entries);
      this.entries = larger;
    }
    const head = this.heads[slot] as number;
    if (head === 0) this.terms++;
    this.keys[slot] = key;
    this.heads[slot] = this.used;
    this.entries[this.used++] = posting;
    this.entries[this.used++] = head;
  }

  private headOf(key: TermKey): number {
    return this.heads[slotOf(this.keys, key)] as number;
  }

  private resizeTable(slots: number): void {
    const [keys, heads] = [new Float64Array(slots), new Uint32Array(slots)];
    for (let old = 0; old < this.keys.length; old++) {
      const key = this.keys[old] as TermKey;
      if (key === 0) continue;
      const slot = slotOf(keys, key);
      keys[slot] = key;
      heads[slot] = this.heads[old] as number;
    }
    [this.keys, this.heads] = [keys, heads];
  }
}
