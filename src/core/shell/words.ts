import type { Word, WordPart } from 'unbash';

export type Variables = Readonly<Record<string, string | undefined>>;

export interface ShellWord {
  /** Without its quotes. Globs and braces stay as written, and so does an expansion that is not known. */
  readonly value: string;
  readonly isKnown: boolean;
}

/** Far above any path. It keeps `a=$a$a`, repeated, from filling the memory. */
const LONGEST_EXPANSION = 4096;

export function wordOf(word: Word, variables: Variables): ShellWord {
  const { value, isKnown } = word.parts ? joined(word.parts, variables) : { value: word.value, isKnown: true };
  const startsAtHome = /^~(?:\/|$)/.test(word.text) && variables.HOME !== undefined;
  return { value: startsAtHome ? variables.HOME + value.slice(1) : value, isKnown };
}

function joined(parts: readonly WordPart[], variables: Variables): ShellWord {
  const words = parts.map((part) => partOf(part, variables));
  return { value: words.map(({ value }) => value).join(''), isKnown: words.every(({ isKnown }) => isKnown) };
}

function partOf(part: WordPart, variables: Variables): ShellWord {
  if (part.type === 'DoubleQuoted') return joined(part.parts, variables);
  if ('value' in part) return { value: part.value, isKnown: true };
  if (part.type === 'BraceExpansion') return { value: part.text, isKnown: true };
  const name = /^\$(\w+)$|^\$\{(\w+)\}$/.exec(part.text)?.findLast(Boolean);
  const value = name === undefined ? undefined : variables[name];
  const isKnown = value !== undefined && value.length <= LONGEST_EXPANSION;
  return { value: isKnown ? value : part.text, isKnown };
}
