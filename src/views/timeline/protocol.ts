export type MarkKind = 'prompt' | 'answer' | 'tool' | 'failure' | 'denial' | 'recall' | 'message' | 'handoff';

export interface Lane {
  readonly key: string;
  readonly name: string;
  readonly detail: string;
  /** Its session has not ended. */
  readonly isLive?: boolean;
}

/** One thing that happened in a lane. All its text is plain, and may be an agent's. */
export interface Mark {
  readonly id: string;
  readonly kind: MarkKind;
  /** Milliseconds since the epoch. */
  readonly time: number;
  readonly lane: string;
  /** The lane at which its arrow ends. */
  readonly to?: string;
  readonly label: string;
  readonly text: string;
  readonly hasFile: boolean;
}

/** `all` replaces what the page has. In `more`, a lane or mark that it knows is replaced, and the others are added. */
export type ToPage =
  | { readonly kind: 'all' | 'more'; readonly lanes: readonly Lane[]; readonly marks: readonly Mark[] }
  | { readonly kind: 'failure'; readonly message: string };

/** The page names only a mark, so it can open nothing that the hub did not report. */
export type FromPage =
  | { readonly kind: 'load'; readonly allProjects: boolean }
  | { readonly kind: 'openRecord' | 'openFile'; readonly id: string };

/** Undefined for anything that the page would not send. */
export function readFromPage(message: unknown): FromPage | undefined {
  const { kind, id, allProjects } = Object(message) as Record<string, unknown>;
  if (kind === 'load' && typeof allProjects === 'boolean') return { kind, allProjects };
  if ((kind === 'openRecord' || kind === 'openFile') && typeof id === 'string') return { kind, id };
  return undefined;
}
