export type Json = null | boolean | number | string | readonly Json[] | { readonly [key: string]: Json };

/** Object keys and array indexes, from the top of the file. */
export type DataPath = readonly (string | number)[];

export type FormatName = 'json' | 'jsonc' | 'json5' | 'toml' | 'yaml';

export type Edit =
  /** Adds or wholly replaces the value at `path`. Its parent must exist. */
  | { readonly kind: 'set'; readonly path: DataPath; readonly value: Json }
  /** Adds an item at the end of the array at `path`. */
  | { readonly kind: 'append'; readonly path: DataPath; readonly value: Json }
  /** Takes out the member or item at `path`. Its parent stays, unless TOML wrote it only through its members. */
  | { readonly kind: 'remove'; readonly path: DataPath };

/** A config file's text with its meaning. Editing splices the text, so that every other byte stays as it was. */
export interface ConfigDocument {
  readonly text: string;
  /** The parsed top-level value. A file with no value in it, only blanks or comments, is the empty object. */
  readonly data: unknown;
  /** The 1-based line of the value at `path`, else of its nearest ancestor that exists. */
  lineOf(path: DataPath): number;
  /** Applies edits in order. Throws unless the new text parses to exactly the old data plus the edits. */
  edit(edits: readonly Edit[]): ConfigDocument;
}

/** The text is not valid in its format. The message names the cause only. */
export class ConfigSyntaxError extends Error {
  constructor(
    message: string,
    readonly line: number,
  ) {
    super(message);
  }
}
