import type { Pace } from '../../core/pace';
import { groupBy, type Pattern, trailsOf } from './pattern';
import type { Step, Trail } from './steps';

/** A command that failed, what was done next, and the same command passing. */
interface Recovery {
  readonly trail: Trail;
  readonly failure: Step;
  readonly between: readonly Step[];
  readonly success: Step;
  /** The signatures of the steps between, or else the options that the command gained. */
  readonly remedies: readonly string[];
}

/** Sessions edit the same busy file for all sorts of reasons, so an edit needs more evidence than a command. */
const LEAST_SESSIONS = { command: 2, edit: 3 };
/** After more steps than this, nothing says which of them helped. */
const LONGEST_RECOVERY = 8;

/** The errors that several sessions got past in the same way. The trails come newest first. */
export async function fixesIn(trails: readonly Trail[], pace: Pace): Promise<Pattern[]> {
  const recoveries: Recovery[] = [];
  for (const trail of trails) {
    recoveries.push(...recoveriesIn(trail).reverse());
    await pace();
  }
  const patterns: Pattern[] = [];
  for (const [error, alike] of groupBy(recoveries, ({ failure }) => errorKeyOf(failure))) {
    patterns.push(...commonFix(error, alike));
    await pace();
  }
  return patterns;
}

export function recoveriesIn(trail: Trail): Recovery[] {
  return trail.steps.flatMap((failure, at) => {
    if (!failure.error) return [];
    const later = trail.steps.slice(at + 1, at + 2 + LONGEST_RECOVERY);
    const retry = later.findIndex(({ signature }) => signature === failure.signature);
    const success = later[retry];
    if (!success || success.failed) return [];
    const between = later.slice(0, retry).filter(({ failed }) => !failed);
    const gained = (success.options ?? []).filter((option) => !failure.options?.includes(option));
    const remedies = between.length > 0 ? [...new Set(between.map(({ signature }) => signature))] : gained;
    return remedies.length > 0 ? { trail, failure, between, success, remedies } : [];
  });
}

/** Numbers and folders differ between two reports of one error. */
function errorKeyOf({ signature, error = '' }: Step): string {
  const general = error.replace(/[^\s'"(]*[\\/]/g, '').replace(/\b(?:0x)?[\da-f]*\d[\da-f]*(?:m?s)?\b/gi, '0');
  return `${signature}: ${general}`;
}

function commonFix(error: string, recoveries: readonly Recovery[]): Pattern[] {
  const uses = recoveries.flatMap((recovery) => recovery.remedies.map((remedy) => ({ ...recovery, remedy })));
  const [best] = [...groupBy(uses, ({ remedy }) => remedy)]
    .map(([remedy, group]) => ({ remedy, group, trails: trailsOf(group) }))
    .filter(({ remedy, trails }) => trails.length >= LEAST_SESSIONS[remedy.startsWith('edit ') ? 'edit' : 'command'])
    .sort((a, b) => b.trails.length - a.trails.length);
  const latest = best?.group[0];
  if (!best || !latest) return [];
  const shared = latest.remedies.filter((remedy) => best.group.every(({ remedies }) => remedies.includes(remedy)));
  const steps = shared.flatMap((remedy) => latest.between.findLast(({ signature }) => signature === remedy) ?? []);
  return [{ key: [error], steps: [...steps, latest.success], failure: latest.failure, trails: best.trails }];
}
