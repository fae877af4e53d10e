import type { MemoryRecord } from '../../core/records';
import type { Source } from './rank';
import { termsOf } from './terms';
import { WEIGHTS } from './weights';

export interface Scored {
  readonly source: Source;
  readonly position: number;
  readonly score: number;
  /** By the query's terms: how strongly the record holds each, with its context and by itself. */
  readonly strengths: readonly number[];
  readonly own: readonly number[];
}

export interface Hit extends Scored {
  readonly record: MemoryRecord;
  /** A newer decision among the hits says that it takes this one's place. */
  readonly isReplaced?: boolean;
}

type Read = Hit & { readonly wording: Wording };

const SPARE_HITS = 6;

/** Orders scored records into a list for a reader: varied, with no near-duplicates, and a decision above the one it replaces. */
export function refine(scored: readonly Scored[], weights: readonly number[], limit: number): Hit[] {
  const coverage = ({ own }: Scored): number =>
    own.reduce((sum, strength, term) => sum + (strength && (weights[term] as number)), 0);
  const hits: Read[] = [];
  for (const each of spreadOverSessions(scored)) {
    if (hits.length === limit + SPARE_HITS) break;
    const record = each.source.catalog.recordAt(each.position);
    const hit = { ...each, record, wording: new Wording(record) };

    const twinAt = hits.findIndex((other) => other.wording.isNearly(hit.wording));
    const twin = hits[twinAt];
    // Two texts that differ in a word of the query are no twins.
    if (twin && coverage(twin) === coverage(hit)) {
      if (isNewer(hit, twin) && hit.record.branch === twin.record.branch) hits[twinAt] = { ...hit, score: twin.score };
      continue;
    }
    const olderAt = hits.findIndex(
      (other) => isNewer(hit, other) && coverage(hit) >= 0.6 * coverage(other) && replaces(hit, other),
    );
    const older = hits[olderAt];
    if (older)
      hits.splice(
        olderAt,
        1,
        { ...hit, score: older.score },
        { ...older, isReplaced: hit.wording.overrules(older.wording) },
      );
    else
      hits.push({
        ...hit,
        isReplaced: hits.some(
          (other) => isNewer(other, hit) && replaces(other, hit) && other.wording.overrules(hit.wording),
        ),
      });
  }
  return hits.slice(0, limit);
}

function spreadOverSessions(scored: readonly Scored[]): Scored[] {
  const byScore = (a: Scored, b: Scored): number => b.score - a.score || b.position - a.position;
  const seen = new Map<object, number>();
  const spread = scored.toSorted(byScore).map((each) => {
    const { catalog } = each.source;
    const session = catalog.sessionAt(each.position);
    if (!session.id || catalog.kindAt(each.position) === 'note') return each;
    const better = seen.get(session) ?? 0;
    seen.set(session, better + 1);
    return { ...each, score: each.score * WEIGHTS.sameSession ** better };
  });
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

const ANNOUNCES_A_CHANGE =
  /\b(?:instead of|no longer|not any ?more|from now on|replac(?:e[sd]?|ing)|supersed|switch(?:ed|ing)|mov(?:ed|ing) (?:to|off|away|from)|migrated|reverted|changed (?:to|from)|dropped|now uses?)\b/i;
const COMPARED_LENGTH = 1200;

/** A record's words, for comparing it with another's. */
export class Wording {
  private readonly terms: ReadonlySet<string>;
  private readonly announcesChange: boolean;

  constructor(private readonly record: MemoryRecord) {
    const text = record.text.slice(0, COMPARED_LENGTH);
    // Runs of one command differ in their timings and counts.
    this.terms = new Set(termsOf(record.kind === 'tool' ? text.replace(/\d+/g, '') : text));
    this.announcesChange = record.kind !== 'tool' && ANNOUNCES_A_CHANGE.test(text);
  }

  isNearly(other: Wording): boolean {
    const [fewer = 0, more = 0] = [this.terms.size, other.terms.size].sort((a, b) => a - b);
    if (this.record.kind !== other.record.kind || fewer < 0.85 * more) return false;
    const shared = this.sharedWith(other);
    return shared >= 0.85 * (fewer + more - shared);
  }

  /** A replacement that says so: sure enough to leave the older one out. */
  overrules(older: Wording): boolean {
    return this.announcesChange && this.replaces(older);
  }

  /** Whether this, if it is the newer, settles the same matter again. */
  replaces(older: Wording): boolean {
    const areNotes = this.record.kind === 'note' && older.record.kind === 'note';
    if (older.record.kind === 'tool' || !(areNotes || this.announcesChange)) return false;
    if (older.record.kind === 'note' && this.record.kind === 'prompt') return false;
    const shared = this.sharedWith(older);
    const needed = this.announcesChange ? 0.3 : 0.6;
    return shared >= 2 && shared >= needed * Math.min(this.terms.size, older.terms.size);
  }

  private sharedWith(other: Wording): number {
    let shared = 0;
    for (const term of this.terms) if (other.terms.has(term)) shared++;
    return shared;
  }
}
