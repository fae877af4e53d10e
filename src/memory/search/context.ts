import { TRAIT } from '../store/traits';
import type { Matches } from './matches';
import type { Source } from './rank';
import type { Scored } from './refine';
import { WEIGHTS } from './weights';

/** Made once and then filled in, since copying a hundred of these at each step costs more than the scoring. */
export interface Found extends Scored {
  /** BM25, with what the neighbours add. */
  readonly match: number;
  /** What its session's match is worth, on the same scale. */
  sessionMatch: number;
  readonly isInLabel: boolean;
}

/** The candidates and the turns around them, each credited with a share of its neighbours' terms. */
export function withContext(
  source: Source,
  matches: Matches,
  candidates: readonly number[],
  weights: readonly number[],
): Found[] {
  const { catalog } = source;
  const before = (position: number): number => (position < 0 ? -1 : (catalog.previous[position] as number));
  const after = (position: number): number => (position < 0 ? -1 : (catalog.next[position] as number));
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
  const blend = new Blend(matches, weights);
  const found = Array.from(positions, (position): Found => {
    const [previous, kind] = [before(position), catalog.kindAt(position)];
    const isReply =
      previous >= 0 &&
      kind !== 'tool' &&
      (catalog.has(previous, TRAIT.asks) || (kind === 'answer' && catalog.kindAt(previous) === 'prompt'));
    blend.add(position, 1);
    blend.add(previous, isReply ? context.previousIfAsking : context.previous);
    blend.add(before(previous), context.secondPrevious);
    blend.add(after(position), context.next);
    blend.add(after(after(position)), context.secondNext);
    blend.add(bestTools.get(position) ?? -1, context.tool);
    const { strengths, match } = blend.take();
    const { strengths: own = [], isInLabel = false } = matches.termsAt(position) ?? {};
    return { source, position, strengths, own, isInLabel, match, sessionMatch: match, score: match };
  });

  const top = Math.max(0, ...found.map(({ match }) => match));
  for (const each of found) {
    // A record outside any session is a session to itself.
    if (!catalog.sessionAt(each.position).id || catalog.kindAt(each.position) === 'note') continue;
    each.sessionMatch = top * (matches.sessionScores[catalog.session[each.position] as number] as number);
  }
  return found;
}

/** Gathers how strongly a few records hold each of the query's terms. */
class Blend {
  private readonly most: Float64Array;
  private readonly all: Float64Array;

  constructor(
    private readonly matches: Matches,
    private readonly weights: readonly number[],
  ) {
    this.most = new Float64Array(weights.length);
    this.all = new Float64Array(weights.length);
  }

  add(position: number, share: number): void {
    const strengths = this.matches.termsAt(position)?.strengths;
    for (let term = 0; strengths && term < strengths.length; term++) {
      const strength = (strengths[term] as number) * share;
      this.most[term] = Math.max(this.most[term] as number, strength);
      (this.all[term] as number) += strength;
    }
  }

  /** What has been added since the last call. */
  take(): { strengths: number[]; match: number } {
    const { most, all, weights } = this;
    const strengths: number[] = [];
    let match = 0;
    for (let term = 0; term < most.length; term++) {
      const best = most[term] as number;
      const strength = best + WEIGHTS.repeatedInContext * ((all[term] as number) - best);
      strengths.push(strength);
      match += strength * (weights[term] as number);
      most[term] = all[term] = 0;
    }
    return { strengths, match };
  }
}
