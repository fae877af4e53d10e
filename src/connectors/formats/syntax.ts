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
  /** Adds to a map or list that is not empty, in one pass. Undefined leaves them to `apply`, one by one. */
  addMembers?(text: string, path: DataPath, members: readonly NewMember[]): string | undefined;
}

/** With no key, an item of a list. */
export type NewMember = readonly [key: string | undefined, value: Json];
