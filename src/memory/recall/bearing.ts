import { oneLine } from '../../core/text/text';
import { labelOf } from '../recordLabel';
import { COMMON_TERMS } from '../search/commonWords';
import { excerptOf } from '../search/excerpt';
import { parseQuery, type Query } from '../search/query';
import { type Ranking, rank, type Source } from '../search/rank';
import type { Hit } from '../search/refine';
import { termsOf } from '../search/terms';
import type { RecalledLine } from '../store/recallLog';
import { lengthFor } from './budget';

const CONSIDERED = 8;
const MOST_LINES = 3;
const LINE_TOKENS = 85;
/** A hit far below the best is about something else. */
const LEAST_SHARE_OF_BEST = 0.6;

const GATE = {
  commonWord: 0.2,
  /** A hit must hold this much, in units of one rare word, and this share of the prompt… */
  some: { evidence: 0.6, coverage: 0.5 },
  /** …or this much of a longer prompt. */
  much: { evidence: 1.5, coverage: 0.25 },
  /** A neighbour's word counts for this much, at most, of a hit's own. */
  neighbour: 0.75,
  /** The more records there are, the likelier that some hold a few of any words. So much more coverage for each tenfold. */
  perTenfoldSize: 0.06,
  /** Rarity is judged as if there were this many more records. */
  assumedRecords: 100,
};

/** The few records that bear on a prompt, if any do, less what the session has been `told`. */
export function bearingOn(
  prompt: string,
  sources: readonly Source[],
  told: readonly RecalledLine[],
  now: Date,
): RecalledLine[] {
  const query = parseQuery(prompt, now);
  if (query.terms.every((term) => COMMON_TERMS.has(term))) return [];
  const ranking = rank(sources, query, CONSIDERED);
  const bears = gateFor(query, ranking, sources);
  // Tool output helps to find a turn, but is never given: it is raw, and a web page's can be hostile.
  const hits = ranking.hits.filter((hit) => hit.record.kind !== 'tool' && !hit.isReplaced && bears(hit));

  const lines: RecalledLine[] = [];
  for (const { record, score, own } of hits) {
    if (score < LEAST_SHARE_OF_BEST * (hits[0] as Hit).score || lines.length === MOST_LINES) break;
    const earlier = [...told, ...lines];
    // A digest may have held only the start of a record.
    const wasTold = (sentence: string): boolean => earlier.some(({ text }) => text.includes(sentence.slice(0, 200)));
    const excerpt = excerptOf(record.text, query.terms, lengthFor(record.text, LINE_TOKENS), wasTold);
    const isRepeat = earlier.some(({ ids }) => ids.includes(record.id));
    const addsToIt = termsOf(excerpt).some((term) => own[query.terms.indexOf(term)] && !COMMON_TERMS.has(term));
    const wasRecalled = earlier.some(({ ids, isExcerpt }) => isExcerpt && ids.includes(record.id));
    if (!excerpt || wasRecalled || (isRepeat && !addsToIt)) continue;
    lines.push({ ids: [record.id], text: oneLine(`- ${labelOf(record)}: ${excerpt}`), isExcerpt: true });
  }
  return lines;
}

/** The best hit for any prompt is some record. This asks whether it holds what is particular about this one. */
function gateFor({ terms }: Query, { holders }: Ranking, sources: readonly Source[]): (hit: Hit) => boolean {
  const all = sources.reduce((sum, { catalog }) => sum + catalog.size, GATE.assumedRecords);
  const worths = terms.map((term, at) => {
    const rarity = Math.log(all / Math.max(holders[at] as number, 1)) / Math.log(all);
    return rarity * (COMMON_TERMS.has(term) ? GATE.commonWord : 1);
  });
  const whole = worths.reduce((sum, worth) => sum + worth, 0);
  const extra = GATE.perTenfoldSize * Math.max(0, Math.log10(all / 1000));
  return ({ own, strengths }) => {
    const heldOf = (at: number): number => (own[at] ? 1 : Math.min(GATE.neighbour, 1.5 * (strengths[at] as number)));
    const evidence = worths.reduce((sum, worth, at) => sum + worth * heldOf(at), 0);
    return [GATE.some, GATE.much].some(
      (least) => evidence >= least.evidence && evidence >= (least.coverage + extra) * whole,
    );
  };
}
