export const RECORD_KINDS = ['prompt', 'answer', 'tool', 'note'] as const;
export type RecordKind = (typeof RECORD_KINDS)[number];

/** One thing remembered. This is also the line format of `export` and `import`. */
export interface MemoryRecord {
  readonly id: string;
  /** The harness's own id for the session; empty for a note made outside any. */
  readonly session: string;
  readonly harness: string;
  readonly kind: RecordKind;
  /** ISO 8601. */
  readonly time: string;
  /** For a tool call: a line that says what was run, then an excerpt of the output. */
  readonly text: string;
  readonly branch?: string;
  readonly subagent?: string;
  /** On a prompt: the session's folder, in which it can be resumed. */
  readonly cwd?: string;
  /** On a note: it leads every digest. */
  readonly pinned?: boolean;
  /** On a note: it holds in every project. */
  readonly personal?: boolean;
  /** On a teammate's note: who wrote it. */
  readonly author?: string;
  /** On a teammate's note: the id of the remote that it follows. */
  readonly team?: string;
  readonly tool?: ToolFacts;
}

interface ToolFacts {
  readonly name: string;
  readonly action: 'shell' | 'read' | 'write' | 'search' | 'web' | 'mcp' | 'other';
  readonly outcome: 'ok' | 'failed' | 'unknown';
  readonly command?: string;
  /** Relative to the worktree for files inside it. */
  readonly files?: readonly string[];
}

export interface ImportTally {
  added: number;
  /** Already stored, or forgotten on purpose. */
  duplicates: number;
  /** How many of those were forgotten. */
  forgotten: number;
  rejected: { index: number; reason: string }[];
}

export interface Filters {
  readonly harness?: string;
  readonly kind?: RecordKind;
  /** ISO 8601, or words such as "last week". */
  readonly since?: string;
  readonly until?: string;
  /** Absolute, or relative to the worktree. Takes what touched the file or names it. */
  readonly file?: string;
}

/** A session in one line. Its `id` is that of its first record, and the id of any other names it as well. */
export interface SessionHeading {
  readonly id: string;
  readonly harness: string;
  readonly session: string;
  readonly branch?: string;
  readonly cwd?: string;
  /** ISO 8601: when it last did anything. */
  readonly time: string;
  readonly records: number;
  /** Its first real prompt, shortened. */
  readonly goal: string;
}

/** What came of a session, worked out from its records alone. */
export interface SessionSummary extends SessionHeading {
  readonly filesChanged: readonly string[];
  /** Commands that failed, and passed later. */
  readonly fixed: readonly string[];
  /** Its last answer, shortened. */
  readonly outcome: string;
}

/** What one hook gave to a session's model. */
export interface Recalled {
  readonly time: string;
  readonly text: string;
  /** An estimate, on the high side. */
  readonly tokens: number;
}

export interface StoredProject {
  readonly key: string;
  readonly bytes: number;
  /** False once its folder has been moved or deleted. */
  readonly exists: boolean;
}

export function isRecord(value: object | undefined): value is MemoryRecord {
  const { id, session, harness, time, text, kind } = (value ?? {}) as MemoryRecord;
  return [id, session, harness, time, text].every((field) => typeof field === 'string') && RECORD_KINDS.includes(kind);
}
