import { homedir } from 'node:os';
import { sep } from 'node:path';

/** The names of things, as a sentence would list them. */
export function namesOf(things: readonly { readonly name: string }[]): string {
  return new Intl.ListFormat('en').format(things.map(({ name }) => name));
}

/** A path, or a sentence with paths, as people write them: with `~` for the home folder. */
export function withTilde(text: string): string {
  return ` ${text}`.replaceAll(` ${homedir()}${sep}`, ` ~${sep}`).slice(1);
}
