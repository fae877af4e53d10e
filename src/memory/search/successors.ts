import { exactTerm } from '../store/segment';
import { COMMON_TERMS } from './commonWords';
import type { Hit } from './refine';
import { termsOf } from './terms';

/** Only the best few hits are worth the look-ups. */
const FOLLOWED = 3;
const MOST_TERMS = 40;
/** A term that more records hold than this names no one choice. */
const MOST_HOLDERS = { records: 12, share: 0.002 };

/** Puts above each leading hit the later record that gave up what it chose, even one that holds no word of the query. */
export function withSuccessors(hits: readonly Hit[], queryTerms: readonly string[]): Hit[] {
  const ordered = [...hits];
  for (const hit of hits.slice(0, FOLLOWED)) {
    const position = hit.record.kind === 'tool' ? undefined : successorOf(hit, queryTerms);
    if (position === undefined) continue;
    const [at, knownAt] = [
      ordered.indexOf(hit),
      ordered.findIndex((other) => other.source === hit.source && other.position === position),
    ];
    ordered[at] = { ...hit, isReplaced: true };
    if (knownAt >= 0 && knownAt < at) continue;
    if (knownAt >= 0) ordered.splice(knownAt, 1);
    ordered.splice(at, 0, { ...hit, position, record: hit.source.catalog.recordAt(position) });
  }
  return ordered;
}

function successorOf({ source, position, record }: Hit, queryTerms: readonly string[]): number | undefined {
  const { catalog } = source;
  const terms = [...new Set(termsOf(record.text.slice(0, 1000)))]
    .filter((term) => !COMMON_TERMS.has(term))
    .slice(0, MOST_TERMS);
  const isLater = (other: number): boolean =>
    (catalog.seconds[other] as number) > (catalog.seconds[position] as number) &&
    source.standingOf(catalog.branchAt(other)) !== 'unmerged' &&
    source.accept(other);
  const isSpecific = (term: string): boolean =>
    catalog.countOf(term) <= Math.max(MOST_HOLDERS.records, MOST_HOLDERS.share * catalog.size);

  // Whoever asks about the old choice by name wants to read about it.
  const retired = terms.filter(
    (term) => catalog.countOf(exactTerm.retired(term)) > 0 && !queryTerms.includes(term) && isSpecific(term),
  );
  const retirers = retired.flatMap((term) => catalog.holdersOf(exactTerm.retired(term)));
  const later = [...new Set(retirers)].filter(isLater);
  later.sort((a, b) => Number(catalog.kindAt(b) === 'note') - Number(catalog.kindAt(a) === 'note') || b - a);
  return later.slice(0, FOLLOWED).find((other) => {
    const held = new Set(termsOf(catalog.recordAt(other).text));
    const shared = terms.filter((term) => held.has(term));
    return shared.length >= 2 && shared.length >= 0.15 * Math.min(terms.length, held.size);
  });
}
