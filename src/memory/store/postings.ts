// A posting says that a row holds a term, in 32 bits: the row, then IN_LABEL, then how often.

export const ROW_SHIFT = 8;
export const IN_LABEL = 1 << 7;
export const COUNT_MASK = IN_LABEL - 1;

export const NO_POSTINGS = new Uint32Array();

/** Gives room for so many postings. */
export type Allocate = (count: number) => Uint32Array;

export const allocateFresh: Allocate = (count) => new Uint32Array(count);

/** Hands out one piece of `memory` after another. */
export function allocateFrom(memory: Uint32Array): Allocate {
  let used = 0;
  return (count) => {
    used += count;
    return memory.subarray(used - count, used);
  };
}
