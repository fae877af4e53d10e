import { join, relative } from 'node:path';
import { isInside } from '../../core/project';

/** The names of things, as a sentence would list them. */
export function namesOf(things: readonly { readonly name: string }[]): string {
  return new Intl.ListFormat('en').format(things.map(({ name }) => name));
}

/** A path as people write it, with `~` for the home folder. */
export function shortPath(path: string, home: string): string {
  return isInside(home, path) ? join('~', relative(home, path)) : path;
}
