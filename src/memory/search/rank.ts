import type { Catalog } from '../store/catalog';
import { allocateFrom } from '../store/postings';
import { TRAIT } from '../store/traits';
import { candidatesOf } from './candidates';
import { nearness } from './dates';
import { Matches, rarity } from './matches';
import type { Query } from './query';
import { type Hit, refine, type Scored } from './refine';
import { withSuccessors } from './successors';
import { WEIGHTS } from './weights';

/** One catalog to search: a project's, or the personal notes'. */
export interface Source {
  readonly catalog: Catalog;
  accept(position: number): boolean;
  /** How a branch stands to the one that the caller is on. */
  standingOf(branch: string): keyof typeof WEIGHTS.branch;
}

export interface Ranking {
  readonly hits: readonly Hit[];
  /** By the query's terms: how rare each is, and how many records hold it. */
  readonly weights: readonly number[];
  readonly holders: readonly number[];
}

const SPARE_CANDIDATES = 20;

/** Reused from search to search, which would otherwise leave megabytes behind each time. */
let postingMemory = new Uint32Array(0);

/** BM25 picks candidates, which are then scored with their neighbours, session, date and kind. Best first. */
export function rank(sources: readonly Source[], query: Query, limit: number): Ranking {
  const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
  // Taken over all sources, so that their scores can be compared.
  const size = sum(sources.map(({ catalog }) => catalog.size));
  const averageLength = sum(sources.map(({ catalog }) => catalog.totalLength)) / size || 1;
  const holders = query.terms.map((term) => sum(sources.map(({ catalog }) => catalog.countOf(term))));
  const weights = holders.map((count) => rarity(count, size));

  if (postingMemory.length < sum(holders)) postingMemory = new Uint32Array(2 * sum(holders));

  const found = sources.flatMap((source) => {
    const allocate = allocateFrom(postingMemory);
    const lists = query.terms.map((term) => source.catalog.postings(term, allocate));
    const matches = new Matches(source.catalog, lists, weights, averageLength);
    const candidates = candidatesOf(source.catalog, matches, query, limit + SPARE_CANDIDATES, source.accept);
    return withContext(source, matches, candidates, weights);
  });
  // A weak best match must not outweigh a named period.
  const top =
    Math.max(query.periods.length > 0 ? WEIGHTS.weakMatch * rarity(1, size) : 0, ...found.map(({ match }) => match)) ||
    1;
  const scored = found.map((each): Scored => ({ ...each, score: scoreOf(each, query, top, averageLength) }));
  return { hits: withSuccessors(refine(scored, weights, limit), query.terms).slice(0, limit), weights, holders };
}

interface Found extends Omit<Scored, 'score'> {
  /** BM25, with what the neighbours add. */
  readonly match: number;
  /** What its session's match is worth, on the same scale. */
  readonly sessionMatch: number;
  readonly isInLabel: boolean;
}

/** The candidates and the turns around them, each credited with a share of its neighbours' terms. */
function withContext(
  source: Source,
  matches: Matches,
  candidates: readonly number[],
  weights: readonly number[],
): Found[] {
  const { catalog } = source;
  const before = (position: number): number => catalog.previous[position] ?? -1;
  const after = (position: number): number => catalog.next[position] ?? -1;
  const positions = new Set(candidates);
  /** By the turn that ends a run of tool calls: the one of them that matches best. */
  const bestTools = new Map<number, number>();
  for (const position of candidates.toReversed()) {
    const isTool = catalog.kindAt(position) === 'tool';
    const turn = isTool ? after(before(position)) : after(position);
    if (isTool) bestTools.set(turn, position);
    for (const near of isTool ? [turn] : [turn, after(turn), before(position)]) {
      if (near >= 0 && source.accept(near)) positions.add(near);
    }
  }

  const { context } = WEIGHTS;
  const found = [...positions].map((position) => {
    const previous = before(position);
    const isReply =
      catalog.has(previous, TRAIT.asks) ||
      (catalog.kindAt(position) === 'answer' && previous >= 0 && catalog.kindAt(previous) === 'prompt');
    const shares: [number, number][] = [
      [position, 1],
      [previous, isReply && catalog.kindAt(position) !== 'tool' ? context.previousIfAsking : context.previous],
      [before(previous), context.secondPrevious],
      [after(position), context.next],
      [after(after(position)), context.secondNext],
      [bestTools.get(position) ?? -1, context.tool],
    ];
    const own = matches.termsAt(position);
    const strengths = blend(matches, shares, weights.length);
    const match = strengths.reduce((total, strength, term) => total + strength * (weights[term] as number), 0);
    return { source, position, strengths, own: own?.strengths ?? [], isInLabel: own?.isInLabel ?? false, match };
  });

  const top = Math.max(0, ...found.map(({ match }) => match));
  return found.map((each) => {
    // A record outside any session is a session to itself.
    const isAlone = !catalog.sessionAt(each.position).id || catalog.kindAt(each.position) === 'note';
    const share = matches.sessionScores[catalog.session[each.position] as number] as number;
    return { ...each, sessionMatch: isAlone ? each.match : top * share };
  });
}

function blend(matches: Matches, shares: readonly [position: number, share: number][], terms: number): number[] {
  const [most, all] = [new Array<number>(terms).fill(0), new Array<number>(terms).fill(0)];
  for (const [position, share] of shares) {
    const strengths = matches.termsAt(position)?.strengths ?? [];
    for (let term = 0; term < strengths.length; term++) {
      const strength = (strengths[term] as number) * share;
      most[term] = Math.max(most[term] as number, strength);
      (all[term] as number) += strength;
    }
  }
  return most.map((best, term) => best + WEIGHTS.repeatedInContext * ((all[term] as number) - best));
}

function scoreOf(found: Found, { periods, asksWhen }: Query, top: number, averageLength: number): number {
  const { source, position, match, sessionMatch, isInLabel } = found;
  const { catalog } = source;
  const kind = catalog.kindAt(position);
  const near = periods.length > 0 ? nearness(periods, catalog.seconds[position] as number) : 0;
  const substance = Math.min(((catalog.length[position] as number) + 1) / averageLength, 2);
  const factors = [
    WEIGHTS.kind[kind],
    WEIGHTS.branch[source.standingOf(catalog.branchAt(position))],
    (kind === 'prompt' || kind === 'answer') && substance ** WEIGHTS.substanceExponent,
    isInLabel && WEIGHTS.termInLabel,
    catalog.has(position, TRAIT.pinned) && WEIGHTS.pinned,
    catalog.has(position, TRAIT.endsInQuestion) && WEIGHTS.endsInQuestion,
    asksWhen && catalog.has(position, TRAIT.saysWhen) && WEIGHTS.saysWhen,
  ];
  const base = (match + WEIGHTS.session * sessionMatch) / top + WEIGHTS.namedPeriod * near;
  return factors.reduce<number>((score, factor) => score * (factor || 1), base);
}
