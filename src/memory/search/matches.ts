import type { Catalog, PostingList } from '../store/catalog';
import { COUNT_MASK, IN_LABEL, ROW_SHIFT } from '../store/segment';

const K1 = 1.2;
const B = 0.75;

/** Reused from search to search, since at a million records a new one would cost more than using it. */
let scratch = new Float32Array(0);

/** The BM25 scores of one catalog's records and sessions for one query. Valid until the next is made. */
export class Matches {
  /** By position. */
  readonly scores: Float32Array;
  bestScore = 0;
  /** By session, from 0 to 1 for the best. */
  readonly sessionScores: Float32Array;
  private readonly perLength: number;
  private readonly byPosition = new Map<number, TermHits>();

  /** `lists` and `weights` go by the query's terms. */
  constructor(
    private readonly catalog: Catalog,
    private readonly lists: readonly (readonly PostingList[])[],
    weights: readonly number[],
    averageLength: number,
  ) {
    if (scratch.length < catalog.size) scratch = new Float32Array(catalog.length.length);
    this.scores = scratch.fill(0, 0, catalog.size);
    this.perLength = (K1 * B) / averageLength;
    this.sessionScores = new Float32Array(catalog.sessions.length);
    const sessionCounts = new Float32Array(catalog.sessions.length);
    for (const [term, termLists] of lists.entries()) {
      const sessions: number[] = [];
      for (const list of termLists) this.addPostings(list, weights[term] as number, sessionCounts, sessions);
      this.addSessions(sessions, sessionCounts);
    }
    const best = this.sessionScores.reduce((most, score) => Math.max(most, score), 0) || 1;
    this.sessionScores = this.sessionScores.map((score) => score / best);
  }

  /** How strongly a record holds each of the query's terms. Undefined if it holds none. */
  termsAt(position: number): TermHits | undefined {
    if (position < 0 || this.scores[position] === 0) return undefined;
    let hits = this.byPosition.get(position);
    if (!hits) {
      const segment = this.catalog.segmentAt(position);
      const saturation = K1 * (1 - B) + this.perLength * (this.catalog.length[position] as number);
      const postings = this.lists.map((lists) => postingOf(lists[segment] as PostingList, position));
      hits = {
        strengths: postings.map(
          (posting) => ((posting & COUNT_MASK) * (K1 + 1)) / ((posting & COUNT_MASK) + saturation),
        ),
        isInLabel: postings.some((posting) => posting & IN_LABEL),
      };
      this.byPosition.set(position, hits);
    }
    return hits;
  }

  private addPostings(
    { start, postings }: PostingList,
    weight: number,
    sessionCounts: Float32Array,
    sessions: number[],
  ): void {
    const { scores, perLength } = this;
    const { length, session } = this.catalog;
    const top = weight * (K1 + 1);
    let best = this.bestScore;
    for (let at = 0; at < postings.length; at++) {
      const posting = postings[at] as number;
      const position = start + (posting >>> ROW_SHIFT);
      const number = session[position] as number;
      if (number < 0) continue;
      const count = posting & COUNT_MASK;
      (scores[position] as number) += (top * count) / (count + K1 * (1 - B) + perLength * (length[position] as number));
      if ((scores[position] as number) > best) best = scores[position] as number;
      if (sessionCounts[number] === 0) sessions.push(number);
      (sessionCounts[number] as number) += count;
    }
    this.bestScore = best;
  }

  /** Scores each session as if it were one text, and clears its count for the next term. */
  private addSessions(numbers: readonly number[], counts: Float32Array): void {
    const { sessionLength, sessions, totalLength } = this.catalog;
    const weight = rarity(numbers.length, sessions.length) * (K1 + 1);
    const perLength = (K1 * B * sessions.length) / totalLength;
    for (const number of numbers) {
      const count = counts[number] as number;
      (this.sessionScores[number] as number) +=
        (weight * count) / (count + K1 * (1 - B) + perLength * (sessionLength[number] as number));
      counts[number] = 0;
    }
  }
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
  let [low, high] = [0, postings.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((postings[middle] as number) >>> ROW_SHIFT < row) low = middle + 1;
    else high = middle;
  }
  const posting = postings[low] ?? 0;
  return posting >>> ROW_SHIFT === row ? posting : 0;
}
