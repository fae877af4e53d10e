import { homedir } from 'node:os';
import { basename, sep } from 'node:path';
import type { Range } from 'vscode';

const MOST_NAMED = 6;

/** The names of things, as a sentence would list them. */
export function namesOf(things: readonly { readonly name: string }[]): string {
  const names = things.map(({ name }) => name);
  const others = names.length - MOST_NAMED + 1;
  return new Intl.ListFormat('en').format(others > 1 ? [...names.slice(0, -others), `${others} others`] : names);
}

/** A path, or a sentence with paths, as people write them: with `~` for the home folder. */
export function withTilde(text: string): string {
  return ` ${text}`.replaceAll(` ${homedir()}${sep}`, ` ~${sep}`).slice(1);
}

export function facts(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}

/** A project as people know it: by its folder, and not by git's. */
export function folderOfKey(key: string): string {
  return key.replace(/[\\/]\.git$/, '');
}

export function projectName(key: string): string {
  return basename(folderOfKey(key)) || key;
}

/** A selection of whole lines ends at the start of the next one. */
export function linesOf({ start, end }: Range): string {
  const [first, last] = [start.line + 1, end.character === 0 ? end.line : end.line + 1];
  return last > first ? `${first}-${last}` : `${first}`;
}
