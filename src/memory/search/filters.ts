import { posix } from 'node:path';
import type { Filters } from '../../core/records';
import type { Catalog } from '../store/catalog';
import { exactTerm } from '../store/segment';
import { periodBetween } from './dates';
import { termsOf } from './terms';

/** `filters.file` must be named as records name it. */
export function acceptorOf(
  catalog: Catalog,
  { harness, kind, since, until, file }: Filters,
): (position: number) => boolean {
  const [from, to] = periodBetween(since, until, new Date());
  const isAbout = file === undefined ? undefined : aboutFile(catalog, file);
  return (position) =>
    (!harness || catalog.sessionAt(position).harness === harness) &&
    (!kind || catalog.kindAt(position) === kind) &&
    (catalog.seconds[position] as number) >= from &&
    (catalog.seconds[position] as number) < to &&
    (!isAbout || isAbout(position));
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
