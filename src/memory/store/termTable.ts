import { textHash } from './textHash';

/** Stands in for a term in every index. Never 0, which marks a free slot. */
export type TermKey = number & { readonly brand: unique symbol };

export function keyOf(term: string): TermKey {
  return (textHash(term) || 1) as TermKey;
}

/** A hash table of keys that is no fuller than this finds one within a cache line or two. */
const MOST_LOAD = 0.75;

export function slotsFor(terms: number): number {
  return Math.ceil(terms / MOST_LOAD) + 1;
}

/** The slot of a hash table that holds the key, or else the free one where it belongs. */
export function slotOf(keys: Float64Array, key: TermKey): number {
  let slot = Math.floor((key / 2 ** 53) * keys.length);
  // The count only ends the search in a damaged table, which may have no free slot.
  for (let left = keys.length; left > 0 && keys[slot] !== key && keys[slot] !== 0; left--)
    slot = slot + 1 === keys.length ? 0 : slot + 1;
  return slot;
}
