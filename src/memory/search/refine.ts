import type { MemoryRecord } from '../../core/records';
import type { Source } from './rank';
import { WEIGHTS } from './weights';
import { Wording } from './wording';

export interface Scored {
  readonly source: Source;
  readonly position: number;
  score: number;
  /** By the query's terms: how strongly the record holds each, with its context and by itself. */
  readonly strengths: readonly number[];
  readonly own: readonly number[];
}

export interface Hit extends Scored {
  readonly record: MemoryRecord;
  /** A newer decision among the hits says that it takes this one's place. */
  isReplaced: boolean;
}

type Read = Hit & { readonly wording: Wording; readonly coverage: number };

const SPARE_HITS = 3;

/** Orders scored records into a list for a reader: varied, with no near-duplicates, and a decision above the one it replaces. */
export function refine(scored: readonly Scored[], weights: readonly number[], limit: number): Hit[] {
  const hits: Read[] = [];
  for (const each of spreadOverSessions(scored)) {
    if (hits.length === limit + SPARE_HITS) break;
    const hit = read(each, weights);

    // Two texts that differ in a word of the query are no twins.
    const twinAt = hits.findIndex((other) => other.coverage === hit.coverage && other.wording.isNearly(hit.wording));
    const twin = hits[twinAt];
    if (twin) {
      hit.score = twin.score;
      if (isNewer(hit, twin) && hit.record.branch === twin.record.branch) hits[twinAt] = hit;
      continue;
    }
    const olderAt = hits.findIndex(
      (other) => isNewer(hit, other) && hit.coverage >= 0.6 * other.coverage && replaces(hit, other),
    );
    const older = hits[olderAt];
    if (older) {
      hit.score = older.score;
      older.isReplaced = hit.wording.overrules(older.wording);
    } else {
      hit.isReplaced = hits.some(
        (other) => isNewer(other, hit) && replaces(other, hit) && other.wording.overrules(hit.wording),
      );
    }
    hits.splice(older ? olderAt : hits.length, 0, hit);
  }
  return hits.slice(0, limit);
}

function read({ source, position, score, strengths, own }: Scored, weights: readonly number[]): Read {
  const record = source.catalog.recordAt(position);
  const coverage = own.reduce((sum, strength, term) => sum + (strength && (weights[term] as number)), 0);
  return { source, position, score, strengths, own, record, isReplaced: false, wording: new Wording(record), coverage };
}

/** Lowers the score of each record that has better ones in its session, and puts the best first. */
function spreadOverSessions(scored: readonly Scored[]): Scored[] {
  const byScore = (a: Scored, b: Scored): number => b.score - a.score || b.position - a.position;
  const seen = new Map<object, number>();
  const spread = scored.toSorted(byScore);
  for (const each of spread) {
    const { catalog } = each.source;
    const session = catalog.sessionAt(each.position);
    if (!session.id || catalog.kindAt(each.position) === 'note') continue;
    const better = seen.get(session) ?? 0;
    seen.set(session, better + 1);
    each.score *= WEIGHTS.sameSession ** better;
  }
  return spread.sort(byScore);
}

function isNewer(a: Hit, b: Hit): boolean {
  return a.record.time === b.record.time
    ? a.source === b.source && a.position > b.position
    : a.record.time > b.record.time;
}

/** Work on a branch that is not merged has replaced nothing yet. */
function replaces(newer: Read, older: Read): boolean {
  return newer.source.standingOf(newer.record.branch ?? '') !== 'unmerged' && newer.wording.replaces(older.wording);
}
