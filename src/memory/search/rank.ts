import type { Catalog } from '../store/catalog';
import { allocateFrom } from '../store/postings';
import { TRAIT } from '../store/traits';
import { candidatesOf } from './candidates';
import { type Found, withContext } from './context';
import { nearness } from './dates';
import { Matches, rarity } from './matches';
import type { Query } from './query';
import { type Hit, refine } from './refine';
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
  for (const each of found) each.score = scoreOf(each, query, top, averageLength);
  return { hits: withSuccessors(refine(found, weights, limit), query.terms).slice(0, limit), weights, holders };
}

function scoreOf(found: Found, { periods, asksWhen }: Query, top: number, averageLength: number): number {
  const { source, position, match, sessionMatch, isInLabel } = found;
  const { catalog } = source;
  const kind = catalog.kindAt(position);
  const near = periods.length > 0 ? nearness(periods, catalog.seconds[position] as number) : 0;
  const substance = Math.min(((catalog.length[position] as number) + 1) / averageLength, 2);
  return (
    ((match + WEIGHTS.session * sessionMatch) / top + WEIGHTS.namedPeriod * near) *
    WEIGHTS.kind[kind] *
    WEIGHTS.branch[source.standingOf(catalog.branchAt(position))] *
    (kind === 'prompt' || kind === 'answer' ? substance ** WEIGHTS.substanceExponent : 1) *
    (isInLabel ? WEIGHTS.termInLabel : 1) *
    (catalog.has(position, TRAIT.pinned) ? WEIGHTS.pinned : 1) *
    (catalog.has(position, TRAIT.endsInQuestion) ? WEIGHTS.endsInQuestion : 1) *
    (asksWhen && catalog.has(position, TRAIT.saysWhen) ? WEIGHTS.saysWhen : 1)
  );
}
