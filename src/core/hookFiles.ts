/** What the guard must know to keep our hooks in the harnesses, without knowing any harness. */
export interface HookFiles {
  /** Those of the user, and those that a harness would read in this project. */
  around(projectRoot: string): readonly HookFile[];
  /** Whether a program is a harness, started so that our hooks would not run or told to drop them. */
  isUnhookedBy(program: string, args: readonly string[], assigned: readonly string[]): boolean;
}

/** A file that holds our hooks, or can switch them off. */
export interface HookFile {
  readonly path: string;
  isHarmedBy(edit: FileEdit): boolean;
}

export type FileEdit =
  | { readonly kind: 'content'; readonly text: string }
  | { readonly kind: 'removal' }
  /** The result cannot be worked out. `hint` is the text of the call. */
  | { readonly kind: 'unknown'; readonly hint: string };
