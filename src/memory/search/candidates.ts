import { RECORD_KINDS } from '../../core/records';
import type { Catalog } from '../store/catalog';
import { KIND_MASK } from '../store/traits';
import { nearness } from './dates';
import type { Matches } from './matches';
import type { Query } from './query';
import { WEIGHTS } from './weights';

const KIND_WEIGHTS = Float64Array.from(RECORD_KINDS, (kind) => WEIGHTS.kind[kind]);

/** Where enough records score this share of the best, the rest are not looked at. */
const STRONG_MATCH = 0.4;

/** The positions worth a closer look, best first. */
export function candidatesOf(
  catalog: Catalog,
  matches: Matches,
  query: Query,
  count: number,
  accept: (position: number) => boolean,
): number[] {
  const above = (least: number): number[] =>
    fill(new Shortlist(catalog, count, accept), catalog, matches, query, least);
  // In a named period, even a record with no word of the query is of interest.
  if (query.periods.length > 0) return above(-1);
  const strong = above(STRONG_MATCH * matches.bestScore);
  return strong.length === count ? strong : above(0);
}

function fill(
  shortlist: Shortlist,
  catalog: Catalog,
  { scores, bestScore, sessionScores, matched }: Matches,
  { periods }: Query,
  least: number,
): number[] {
  const { session, traits, seconds } = catalog;
  const top = bestScore || 1;
  const isEveryRecord = least < 0;
  for (let at = 0, count = isEveryRecord ? catalog.size : matched.length; at < count; at++) {
    const position = isEveryRecord ? count - 1 - at : (matched[at] as number);
    const score = scores[position] as number;
    if (score <= least) continue;
    const near = periods.length > 0 ? nearness(periods, seconds[position] as number) : 0;
    if (score === 0 && (near < 1 || !catalog.isLive(position))) continue;
    const bonus = WEIGHTS.session * (sessionScores[session[position] as number] as number) + WEIGHTS.namedPeriod * near;
    const promise = (score + top * bonus) * (KIND_WEIGHTS[(traits[position] as number) & KIND_MASK] as number);
    if (promise >= shortlist.floor) shortlist.offer(position, promise);
  }
  return shortlist.positions;
}

/** The best few records so far. Of those that read alike it keeps one, so that a thousand repeats cannot fill it. */
class Shortlist {
  /** What a record must reach to get in. */
  floor = 0;
  readonly positions: number[] = [];
  private readonly promises: number[] = [];

  constructor(
    private readonly catalog: Catalog,
    private readonly count: number,
    private readonly accept: (position: number) => boolean,
  ) {}

  offer(position: number, promise: number): void {
    const { positions, promises } = this;
    const { gist } = this.catalog;
    // Of two that tie, the newer wins.
    const isBetterAt = (at: number): boolean =>
      (promises[at] as number) > promise || (promises[at] === promise && (positions[at] as number) > position);
    const twin = positions.findIndex((other) => gist[other] === gist[position]);
    const leaving = twin >= 0 ? twin : this.count - 1;
    if (isBetterAt(leaving) || !this.accept(position)) return;
    positions.splice(leaving, 1);
    promises.splice(leaving, 1);
    const place = promises.findLastIndex((_, at) => isBetterAt(at)) + 1;
    positions.splice(place, 0, position);
    promises.splice(place, 0, promise);
    this.floor = promises[this.count - 1] ?? 0;
  }
}
