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
  rejected: { index: number; reason: string }[];
}
