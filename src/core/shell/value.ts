/** A word, a variable or a command's output, as far as it can be known without running anything. */
export interface Value {
  /** Without quotes. Globs stay as written. */
  readonly text: string;
  /** The names in a listing, which may hold spaces. */
  readonly items?: readonly string[];
  /** What the host said of where the text came from. Marks follow it through variables, pipes and substitutions. */
  readonly marks?: Readonly<Record<string, string | undefined>>;
  /** What reading the word as a file gives, for `<(…)`. */
  readonly content?: Value;
}

/** Stands in a text for what only running would tell. */
export const UNKNOWN = '\ufffc';
/** The same for a variable that the script never set, and which may therefore be empty. */
export const UNSET = '\ufff9';

export const NOTHING: Value = { text: '' };
export const SOMETHING: Value = { text: UNKNOWN };

/** It keeps `a=$a$a`, repeated, from filling the memory. */
export const LONGEST_TEXT = 1_000_000;

/** A script is too long, too deep or too slow to read. The message completes "it …". */
export class PastLimit extends Error {}

export function isKnown(text: string): boolean {
  return !text.includes(UNKNOWN) && !text.includes(UNSET);
}

export function concatenated(values: readonly Value[], separator = ''): Value {
  const parts = separator ? values : values.filter(({ text, marks }) => text !== '' || marks);
  if (parts.length <= 1) return parts[0] ?? NOTHING;
  let length = 0;
  let marks: Value['marks'];
  for (const part of parts) {
    length += part.text.length;
    if (part.marks) marks = { ...marks, ...part.marks };
  }
  if (length > LONGEST_TEXT) return { text: UNKNOWN, marks };
  const items = parts.every((part) => part.items) ? parts.flatMap((part) => part.items ?? []) : undefined;
  return { text: parts.map(({ text }) => text).join(separator), items, marks };
}

/** The words that the shell makes of an unquoted value. */
export function fieldsOf({ text, items, marks }: Value, separator = /\s+/): Value[] {
  return (items ?? text.split(separator).filter(Boolean)).map((field) => ({ text: field, marks }));
}
