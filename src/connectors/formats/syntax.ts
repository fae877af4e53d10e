import type { DataPath, Edit, Json } from './format';

/** What one file format supplies. Its text never starts with a byte order mark. */
export interface Syntax {
  /** The longest text accepted, in millions of characters. It is lower where the parser needs much memory. */
  readonly maxMegabytes: number;
  /** Whether a container can exist through its members alone, and so goes when the last of them does. */
  readonly hasImplicitParents?: boolean;
  /** Gives plain objects and arrays, or throws a ConfigSyntaxError. */
  parse(text: string): unknown;
  /** Reads the text once, to say where the value at any path is written, else its nearest ancestor that exists. */
  offsetsIn(text: string): (path: DataPath) => number;
  /** Splices an edit into the text. The text is valid, and the edit is known to fit its data. */
  apply(text: string, edit: Edit): string;
  /** Makes additions in one pass. The innermost come first. Undefined leaves them to `apply`, one by one. */
  addAll?(text: string, additions: readonly Addition[]): string | undefined;
}

/** New members for a map or list that is not empty. An item of a list has no key. */
export interface Addition {
  readonly path: DataPath;
  readonly members: readonly (readonly [key: string | undefined, value: Json])[];
}
