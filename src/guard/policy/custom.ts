// The rules that users and projects write.
import { oneLine } from '../../core/text/text';
import { isWithin, mayHold, type Places } from '../files/places';
import type { Inspection } from '../inspection';
import { fitsPath, fitsWildcard } from './wildcard';

/** `spellings` are the forms of one command or tool. The first is the subject. */
export function matchText(field: 'command' | 'mcp', spellings: readonly string[], inspection: Inspection): void {
  // A rule that was pasted from a page can have any kind of space.
  const texts = spellings.map(oneLine);
  const fits = (pattern: string): boolean => texts.some((text) => fitsWildcard(oneLine(pattern), text));
  match(field, fits, () => spellings[0] ?? '', inspection);
}

/** A path that a call touches. A rule may name a link, or what it leads to. */
interface Touched {
  readonly spelled: string;
  readonly real: string;
  /** All that is in it goes with it. */
  readonly isWhole?: boolean;
}

export function matchPath(field: 'read' | 'write', touched: Touched, inspection: Inspection): void {
  const { places } = inspection;
  const { spelled, real } = touched;
  const fits = (written: string): boolean => {
    const pattern = written.trim().replace(/\/$/, '');
    if (!/\/|^[.~]$/.test(pattern)) {
      const inProject = (path: string): string[] =>
        isWithin(places.project, path) ? [path.slice(places.project.length)] : [];
      const names = [inProject(real)[0] ?? real, ...inProject(spelled)];
      // A pattern for a folder covers what is in it.
      return names.some((name) => fitsPath(['**', pattern, '**'], name.split('/')));
    }
    const anchored = places.locateLoosely(pattern, places.project);
    return [anchored, places.real(anchored)].some(
      (glob) =>
        [spelled, real].some((path) => fitsPath([...glob.split('/'), '**'], path.split('/'))) ||
        takesAlong(touched, glob, places),
    );
  };
  match(field, fits, () => places.shown(real), inspection);
}

/** Whether the call reaches what a pattern names through a folder above it, or through a glob of its own. */
function takesAlong({ real, isWhole }: Touched, glob: string, places: Places): boolean {
  const names = glob.split('/');
  const firstStar = names.findIndex((name) => name.includes('*'));
  const fixed = firstStar < 0 ? glob : names.slice(0, firstStar).join('/');
  const canReach = isWhole || (firstStar < 0 && real.split('/').length === names.length);
  return canReach && mayHold(real, fixed) && places.exists(fixed);
}

function match(
  field: 'command' | 'mcp' | 'read' | 'write',
  fits: (pattern: string) => boolean,
  subject: () => string,
  inspection: Inspection,
): void {
  for (const rule of inspection.policy.custom) {
    for (const pattern of [rule.patterns?.[field] ?? []].flat()) {
      inspection.secondsLeft();
      if (fits(pattern)) inspection.flag(rule, subject());
    }
  }
}
