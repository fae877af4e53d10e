import type { Pace } from '../../core/pace';
import { groupBy, type Pattern, trailsOf } from './pattern';
import { isRoutine } from './signature';
import type { Step, Trail } from './steps';

/** Where a run of commands starts. */
interface Place {
  readonly trail: Trail;
  readonly runs: readonly Step[];
  readonly start: number;
}

const LEAST_SESSIONS = 3;
const LONGEST_LOOP = 6;
const MOST_VARIANTS = 3;

/** The runs of commands that several sessions share and that cannot be made longer. The trails come newest first. */
export async function proceduresIn(trails: readonly Trail[], pace: Pace): Promise<Pattern[]> {
  const everywhere: Place[] = [];
  for (const trail of trails) {
    const runs = withoutLoops(trail.steps.filter(({ kind, failed }) => kind === 'run' && !failed));
    for (let start = runs.length - 1; start >= 0; start--) everywhere.push({ trail, runs, start });
    await pace();
  }
  const patterns: Pattern[] = [];
  const open = [{ places: everywhere, length: 0 }];
  for (let next = open.pop(); next; next = open.pop()) {
    const { places, length } = next;
    const longer = sharedAt(places, length);
    // Where the same command comes before all of them, the run that starts there covers these.
    for (const group of longer) if (!haveOneLead(group)) open.push({ places: group, length: length + 1 });
    const steps = places[0]?.runs.slice(places[0].start, places[0].start + length) ?? [];
    const key = steps.map(({ signature }) => signature);
    if (longer.length === 0 && isWorthASkill(key)) patterns.push({ key, steps, trails: trailsOf(places) });
    await pace();
  }
  return patterns;
}

/** Keeps the last round of whatever was done over and over. One command with several arguments becomes one step. */
export function withoutLoops(steps: readonly Step[]): Step[] {
  const kept: Step[] = [];
  for (const step of steps) {
    const last = kept.at(-1);
    if (last?.signature === step.signature) {
      const variants = [...new Set([...last.text.split('\n'), ...step.text.split('\n')])];
      const areSeveral = step.kind === 'run' && !isRoutine(step.signature) && variants.length <= MOST_VARIANTS;
      kept[kept.length - 1] =
        areSeveral && last.text !== step.text ? { ...step, text: `${last.text}\n${step.text}` } : step;
      continue;
    }
    kept.push(step);
    for (let period = 2; period <= LONGEST_LOOP && 2 * period <= kept.length; period++) {
      const start = kept.length - 2 * period;
      let same = 0;
      while (same < period && kept[start + same]?.signature === kept[start + period + same]?.signature) same++;
      if (same === period) kept.splice(start, period);
    }
  }
  return kept;
}

function sharedAt(places: readonly Place[], offset: number): Place[][] {
  const groups = groupBy(places, ({ runs, start }) => runs[start + offset]?.signature);
  groups.delete(undefined);
  return [...groups.values()].filter((group) => trailsOf(group).length >= LEAST_SESSIONS);
}

function haveOneLead(places: readonly Place[]): boolean {
  const leads = places.map(({ runs, start }) => runs[start - 1]?.signature);
  return leads.every((lead) => lead !== undefined && lead === leads[0]);
}

function isWorthASkill(signatures: readonly string[]): boolean {
  const distinct = [...new Set(signatures)];
  const special = distinct.filter((signature) => !isRoutine(signature)).length;
  return special >= 2 || (special === 1 && distinct.length >= 3);
}
