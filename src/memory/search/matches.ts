import type { Catalog, PostingList } from '../store/catalog';
import { COUNT_MASK, IN_LABEL, ROW_SHIFT } from '../store/postings';

const K1 = 1.2;
const B = 0.75;
const BUDGET = { postings: 20_000, perRecord: 0.2, leastTerms: 3 };

/** Reused from search to search, since at a million records a new one would cost more than using it. */
let scratch = { scores: new Float32Array(0), matched: new Uint32Array(0) };

/** The BM25 scores of one catalog's records and sessions for one query. Valid until the next is made. */
export class Matches {
  /** By position. */
  readonly scores: Float32Array;
  bestScore = 0;
  /** The positions that have a score. Those that hold a rarer term come first. */
  readonly matched: Uint32Array;
  /** By session, from 0 to 1 for the best. */
  readonly sessionScores: Float32Array;
  private readonly perLength: number;
  private matchedCount = 0;
  private readonly byPosition = new Map<number, TermHits>();

  /** `lists` and `weights` go by the query's terms. */
  constructor(
    private readonly catalog: Catalog,
    private readonly lists: readonly (readonly PostingList[])[],
    weights: readonly number[],
    averageLength: number,
  ) {
    const capacity = catalog.length.length;
    if (scratch.scores.length < capacity)
      scratch = { scores: new Float32Array(capacity), matched: new Uint32Array(capacity + 1) };
    this.scores = scratch.scores.fill(0, 0, catalog.size);
    this.perLength = (K1 * B) / averageLength;
    this.sessionScores = new Float32Array(catalog.sessions.length);
    const tally = {
      counts: new Uint32Array(catalog.sessions.length),
      touched: new Uint32Array(catalog.sessions.length + 1),
      size: 0,
    };
    for (const term of termsWorthScoring(lists, catalog.size)) {
      for (const list of lists[term] ?? []) this.addPostings(list, weights[term] as number, tally);
      this.addSessions(tally);
    }
    this.matched = scratch.matched.subarray(0, this.matchedCount);
    scaleToBest(this.sessionScores);
  }

  /** How strongly a record holds each of the query's terms. Undefined if it holds none that was scored. */
  termsAt(position: number): TermHits | undefined {
    if (position < 0 || this.scores[position] === 0) return undefined;
    let hits = this.byPosition.get(position);
    if (!hits) {
      const segment = this.catalog.segmentAt(position);
      const saturation = K1 * (1 - B) + this.perLength * (this.catalog.length[position] as number);
      const strengths: number[] = [];
      let flags = 0;
      for (const lists of this.lists) {
        const posting = postingOf(lists[segment] as PostingList, position);
        strengths.push(((posting & COUNT_MASK) * (K1 + 1)) / ((posting & COUNT_MASK) + saturation));
        flags |= posting;
      }
      hits = { strengths, isInLabel: (flags & IN_LABEL) !== 0 };
      this.byPosition.set(position, hits);
    }
    return hits;
  }

  /** The hottest loop of a search, so it has no branch that the processor cannot predict. */
  private addPostings({ start, postings }: PostingList, weight: number, tally: SessionTally): void {
    const { scores, perLength } = this;
    const { length, session } = this.catalog;
    const { counts, touched } = tally;
    const { matched } = scratch;
    const [top, least] = [weight * (K1 + 1), K1 * (1 - B)];
    let [best, size, matchedCount] = [this.bestScore, tally.size, this.matchedCount];
    for (let at = 0; at < postings.length; at++) {
      const posting = postings[at] as number;
      const position = start + (posting >>> ROW_SHIFT);
      const number = session[position] as number;
      if (number < 0) continue;
      const count = posting & COUNT_MASK;
      const earlier = scores[position] as number;
      matched[matchedCount] = position;
      matchedCount += Number(earlier === 0);
      const score = earlier + (top * count) / (count + least + perLength * (length[position] as number));
      scores[position] = score;
      if (score > best) best = score;
      const before = counts[number] as number;
      counts[number] = before + count;
      touched[size] = number;
      // Adds 1 if `before` is 0.
      size += (before - 1) >>> 31;
    }
    [this.bestScore, tally.size, this.matchedCount] = [best, size, matchedCount];
  }

  /** Scores each session as if it were one text, and clears the tally for the next term. */
  private addSessions(tally: SessionTally): void {
    const { sessionLength, sessions, totalLength } = this.catalog;
    const { counts, touched, size } = tally;
    const { sessionScores } = this;
    const [top, least] = [rarity(size, sessions.length) * (K1 + 1), K1 * (1 - B)];
    const perLength = (K1 * B * sessions.length) / totalLength;
    for (let at = 0; at < size; at++) {
      const number = touched[at] as number;
      const count = counts[number] as number;
      (sessionScores[number] as number) +=
        (top * count) / (count + least + perLength * (sessionLength[number] as number));
      counts[number] = 0;
    }
    tally.size = 0;
  }
}

function scaleToBest(scores: Float32Array): void {
  let best = Number.MIN_VALUE;
  for (let at = 0; at < scores.length; at++) best = Math.max(best, scores[at] as number);
  for (let at = 0; at < scores.length; at++) (scores[at] as number) /= best;
}

/** How often each session holds one term, and the first `size` of `touched` are those that do. */
interface SessionTally {
  readonly counts: Uint32Array;
  readonly touched: Uint32Array;
  size: number;
}

/** In a large catalog the commonest terms cost the most and say the least, so they count only for the candidates. */
function termsWorthScoring(lists: readonly (readonly PostingList[])[], records: number): number[] {
  const costs = lists.map((termLists) => termLists.reduce((sum, { postings }) => sum + postings.length, 0));
  const cheapestFirst = [...costs.keys()]
    .filter((term) => costs[term])
    .sort((a, b) => (costs[a] as number) - (costs[b] as number));
  let budget = Math.max(BUDGET.postings, BUDGET.perRecord * records);
  return cheapestFirst.filter((term, at) => {
    budget -= costs[term] as number;
    return budget >= 0 || at < BUDGET.leastTerms;
  });
}

export interface TermHits {
  /** By the query's terms: about 1 for one mention in a record of usual length. */
  readonly strengths: readonly number[];
  /** One of them is in the record's label, as in "Decision: …" or "TypeError: …". */
  readonly isInLabel: boolean;
}

/** BM25's inverse document frequency. */
export function rarity(holders: number, all: number): number {
  return Math.log(1 + (all - holders + 0.5) / (holders + 0.5));
}

function postingOf({ start, postings }: PostingList, position: number): number {
  const row = position - start;
  let low = 0;
  let high = postings.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((postings[middle] as number) >>> ROW_SHIFT < row) low = middle + 1;
    else high = middle;
  }
  const posting = low < postings.length ? (postings[low] as number) : 0;
  return posting >>> ROW_SHIFT === row ? posting : 0;
}
