// The rules that users and projects write.
import { oneLine } from '../../core/text/text';
import { isWithin } from '../files/places';
import type { Inspection } from '../inspection';
import { fitsPath, fitsWildcard } from './wildcard';

/** `spellings` are the forms of one command or tool. The first is the subject. */
export function matchText(field: 'command' | 'mcp', spellings: readonly string[], inspection: Inspection): void {
  // A rule that was pasted from a page can have any kind of space.
  const texts = spellings.map(oneLine);
  const fits = (pattern: string): boolean => texts.some((text) => fitsWildcard(oneLine(pattern), text));
  match(field, fits, () => spellings[0] ?? '', inspection);
}

export function matchPath(field: 'read' | 'write', path: string, inspection: Inspection): void {
  const { places } = inspection;
  const fits = (written: string): boolean => {
    const pattern = written.trim();
    const glob = pattern.replace(/^\.\/|\/$/g, '');
    const isAbsolute = /^(?:~?\/|[a-z]:)/i.test(glob);
    const anchored = isAbsolute ? places.real(places.locateLoosely(glob, '/')) : `${places.project}/${glob}`;
    const isAnywhere = !pattern.replace(/\/$/, '').includes('/');
    const name = isWithin(places.project, path) ? path.slice(places.project.length) : path;
    // A pattern for a folder covers what is in it.
    if (isAnywhere) return fitsPath(['**', glob, '**'], name.split('/'));
    return fitsPath([...anchored.split('/'), '**'], path.split('/'));
  };
  match(field, fits, () => places.shown(path), inspection);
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
