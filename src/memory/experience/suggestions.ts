import { shortHash } from '../../core/hash';
import type { Pace } from '../../core/pace';
import type { Dismissal } from '../store/dismissed';
import { fixesIn } from './fixes';
import { isSubsequence, type Pattern } from './pattern';
import { proceduresIn } from './procedures';
import { isRoutine } from './signature';
import type { Trail } from './steps';

/** What may be worth a skill, as the front ends show it. */
export interface Suggestion {
  /** The same for as long as the procedure or the error is. */
  readonly id: string;
  readonly kind: 'procedure' | 'fix';
  readonly title: string;
  /** As the latest session did them. */
  readonly steps: readonly string[];
  readonly error?: string;
  /** The ids of the sessions, newest first. */
  readonly sessions: readonly string[];
  /** ISO 8601: when the latest of those was last active. */
  readonly time: string;
}

const MOST_COMPARED = 400;
const MOST_SUGGESTED = 20;

/** The best patterns, none of which is part of another. */
export async function patternsIn(
  trails: readonly Trail[],
  dismissed: readonly Dismissal[],
  pace: Pace,
): Promise<Pattern[]> {
  const distinct = best(await fixesIn(trails, pace), MOST_COMPARED);
  const procedures = best(await proceduresIn(trails, pace), MOST_COMPARED);
  const covered = distinct.map(({ steps }) => steps.map(({ signature }) => signature));
  for (const pattern of procedures.sort((a, b) => b.key.length - a.key.length)) {
    if (!covered.some((other) => isSubsequence(pattern.key, other) || isRotation(pattern.key, other))) {
      covered.push([...pattern.key]);
      distinct.push(pattern);
    }
    await pace();
  }
  const wanted = distinct.filter((pattern) => !isDismissed(pattern, dismissed));
  return best(wanted, MOST_SUGGESTED);
}

export function suggestionOf(pattern: Pattern): Suggestion {
  const { key, steps, failure, trails } = pattern;
  return {
    id: idOf(pattern),
    kind: failure ? 'fix' : 'procedure',
    title: failure ? `Fix ${failure.signature}: ${failure.error}` : key.join(' → '),
    steps: steps.map(({ kind, signature, text }) => (kind === 'edit' ? signature : text)),
    error: failure?.error,
    sessions: trails.map(({ id }) => id),
    time: trails[0]?.time ?? '',
  };
}

export function idOf({ key }: Pattern): string {
  return shortHash(...key);
}

export function dismissalOf({ key }: Pattern): Dismissal {
  return key.map((part) => shortHash(part));
}

/** A dismissed procedure stays so when it loses steps or gains a few. */
function isDismissed(pattern: Pattern, dismissed: readonly Dismissal[]): boolean {
  const own = dismissed.length > 0 ? dismissalOf(pattern) : [];
  return dismissed.some(
    (other) =>
      isSubsequence(own, other) ||
      isRotation(own, other) ||
      (own.length < 2 * other.length && isSubsequence(other, own)),
  );
}

/** A loop can be entered at any of its steps. */
function isRotation(key: readonly string[], other: readonly string[]): boolean {
  return key.length === other.length && isSubsequence(key, [...other, ...other]);
}

function best(patterns: readonly Pattern[], count: number): Pattern[] {
  const worthOf = ({ steps, failure, trails }: Pattern): number =>
    trails.length * (failure ? 3 : steps.filter(({ signature }) => !isRoutine(signature)).length);
  return patterns
    .map((pattern) => ({ pattern, worth: worthOf(pattern) }))
    .sort((a, b) => b.worth - a.worth)
    .slice(0, count)
    .map(({ pattern }) => pattern);
}
