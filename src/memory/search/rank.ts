import type { Catalog } from '../store/catalog';
import { COUNT_BITS, COUNT_MASK } from '../store/segment';
import { termsOf } from './terms';

const K1 = 1.2;
const B = 0.75;
/** Of a pasted log, the first terms say what it is about. */
const MOST_QUERY_TERMS = 64;

export interface Hit {
  /** The record's number in the catalog. */
  readonly position: number;
  readonly score: number;
  /** The share of the query's weight that the record holds, from 0 to 1. */
  readonly coverage: number;
}

/** The best matches by BM25, best first, and the newer first among equals. */
export function rank(catalog: Catalog, query: string, limit: number, accept: (position: number) => boolean): Hit[] {
  const scores = new Float32Array(catalog.size);
  const matched = new Float32Array(catalog.size);
  const perLength = (K1 * B) / catalog.averageLength;
  let queryWeight = 0;

  for (const term of [...new Set(termsOf(query))].slice(0, MOST_QUERY_TERMS)) {
    const lists = catalog.postings(term);
    const holders = lists.reduce((sum, { postings }) => sum + postings.length, 0);
    const weight = Math.log(1 + (catalog.size - holders + 0.5) / (holders + 0.5));
    queryWeight += weight;
    for (const { start, postings } of lists) {
      for (const posting of postings) {
        const position = start + (posting >>> COUNT_BITS);
        const count = posting & COUNT_MASK;
        const saturation = K1 * (1 - B) + perLength * (catalog.length[position] as number);
        (scores[position] as number) += (weight * count * (K1 + 1)) / (count + saturation);
        (matched[position] as number) += weight;
      }
    }
  }

  const best: Hit[] = [];
  let floor = 0;
  for (let position = catalog.size - 1; position >= 0; position--) {
    const score = scores[position] as number;
    if (score <= floor || !catalog.isLive(position) || !accept(position)) continue;
    const coverage = (matched[position] as number) / queryWeight;
    best.splice(best.findLastIndex((hit) => hit.score >= score) + 1, 0, { position, score, coverage });
    if (best.length > limit) floor = best.pop()?.score ?? 0;
  }
  return best;
}
