export type Ending = 'done' | 'failed' | 'cancelled' | 'timed-out';

/** A task that runs headless in some harness. */
export interface Worker {
  readonly id: string;
  /** Its name in the relay. */
  readonly name: string;
  readonly harness: string;
  /** The project's key. */
  readonly project: string;
  /** Where it was asked for. */
  readonly folder: string;
  /** The name of the agent that started it. Absent for the user. */
  readonly parent?: string;
  /** 1 unless a worker started it. */
  readonly depth: number;
  /** Redacted and shortened. Absent once forgotten, or where nothing is captured. */
  readonly task?: string;
  readonly status: 'running' | Ending;
  /** ISO 8601. */
  readonly started: string;
  readonly ended?: string;
  /** Why it did not end as `done`, as a sentence. */
  readonly cause?: string;
  /** Once it has ended, only a worktree that was kept. */
  readonly worktree?: Worktree;
}

export interface Worktree {
  readonly path: string;
  readonly branch: string;
}
