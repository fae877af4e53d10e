import { type Allocate, COUNT_MASK, NO_POSTINGS, ROW_SHIFT } from './postings';

/**
 * Postings that grow as rows are added. All terms' are chained through one typed array, newest first, since an array
 * for each term would take several times the memory.
 */
export class GrowingIndex {
  /** By term: where its newest entry is. */
  private readonly heads = new Map<string, number>();
  /** Pairs of a posting and the place of its term's previous one. Place 0 stands for none. */
  private entries = new Uint32Array(1024);
  private used = 2;

  get terms(): string[] {
    return [...this.heads.keys()];
  }

  get postingCount(): number {
    return this.used / 2 - 1;
  }

  /** Rows must come in order. */
  add(term: string, row: number, flags: number): void {
    const head = this.heads.get(term) ?? 0;
    const newest = this.entries[head] as number;
    if (head !== 0 && newest >>> ROW_SHIFT === row) {
      if ((newest & COUNT_MASK) < COUNT_MASK) this.entries[head] = newest + 1;
      return;
    }
    if (this.used === this.entries.length) {
      const larger = new Uint32Array(2 * this.used);
      larger.set(this.entries);
      this.entries = larger;
    }
    this.heads.set(term, this.used);
    this.entries[this.used++] = (row << ROW_SHIFT) | flags | 1;
    this.entries[this.used++] = head;
  }

  countOf(term: string): number {
    let count = 0;
    for (let at = this.heads.get(term) ?? 0; at !== 0; at = this.entries[at + 1] as number) count++;
    return count;
  }

  postings(term: string, allocate: Allocate): Uint32Array {
    let left = this.countOf(term);
    if (left === 0) return NO_POSTINGS;
    const postings = allocate(left);
    for (let at = this.heads.get(term) ?? 0; at !== 0; at = this.entries[at + 1] as number)
      postings[--left] = this.entries[at] as number;
    return postings;
  }
}
