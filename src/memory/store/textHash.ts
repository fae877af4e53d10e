/** 53 bits from two multiplicative hashes: wide enough to stand in for a term, which then need not be stored. */
export function textHash(text: string): number {
  let high = 0x811c9dc5 | 0;
  let low = 0x1b873593;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    high = Math.imul(high ^ code ^ (high >>> 15), 0x85ebca6b);
    low = Math.imul(low ^ code ^ (low >>> 13), 0xc2b2ae35);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}
