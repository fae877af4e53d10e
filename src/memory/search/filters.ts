import { posix } from 'node:path';
import type { Filters } from '../../core/records';
import type { Catalog } from '../store/catalog';
import { exactTerm } from '../store/segment';
import { periodsIn } from './dates';
import { termsOf } from './terms';

/** `filters.file` must be named as records name it. */
export function acceptorOf(
  catalog: Catalog,
  { harness, kind, since, until, file }: Filters,
): (position: number) => boolean {
  const [from, to] = [since ? boundOf(since, 0) : 0, until ? boundOf(until, 1) : Infinity];
  const isAbout = file === undefined ? undefined : aboutFile(catalog, file);
  return (position) =>
    (!harness || catalog.sessionAt(position).harness === harness) &&
    (!kind || catalog.kindAt(position) === kind) &&
    (catalog.seconds[position] as number) >= from &&
    (catalog.seconds[position] as number) < to &&
    (!isAbout || isAbout(position));
}

/** A day or a month counts whole, at either end. */
function boundOf(written: string, end: 0 | 1): number {
  const instant = /^\d{4}-\d\d-\d\dT/.test(written) ? Math.floor(Date.parse(written) / 1000) + end : undefined;
  // 01/02/2027 is January to some and February to others.
  const seconds =
    instant ?? (/\d[/.]\d/.test(written) ? undefined : periodsIn(`in ${written}`, new Date()).periods[0]?.[end]);
  if (seconds === undefined || Number.isNaN(seconds)) {
    throw new Error(`"${written}" is not a time. Write it as 2027-01-31, or in words such as "last week".`);
  }
  return seconds;
}

/** The tool calls that touched a file, the answers that ended their turns, and whatever names it. */
function aboutFile(catalog: Catalog, given: string): (position: number) => boolean {
  // macOS gives a name with its accents decomposed, and a keyboard composed.
  const spellings = new Set([given, given.normalize('NFC'), given.normalize('NFD')]);
  const calls = [...spellings].flatMap((spelling) => catalog.holdersOf(exactTerm.file(spelling)));
  const file = given.normalize();
  const answers = calls.map((call) => catalog.next[catalog.previous[call] as number] ?? -1);
  const touched = new Set([...calls, ...answers.filter((turn) => turn >= 0 && catalog.kindAt(turn) === 'answer')]);
  const name = posix.basename(file);
  const mayName = new Set(catalog.holdersOf(termsOf(name)[0] ?? ''));
  // Many files share a name, so a longer path must agree with this one.
  const isSameFile = (path: string): boolean => `/${file}`.endsWith(`/${path}`) || path.endsWith(`/${file}`);
  const names = (text: string): boolean =>
    (text.normalize().match(/[^\s"'`()[\]<>:,;]+/g) ?? []).some((word) =>
      isSameFile(word.replace(/^\.\/|[.!?]+$/g, '')),
    );
  return (position) => touched.has(position) || (mayName.has(position) && names(catalog.recordAt(position).text));
}
