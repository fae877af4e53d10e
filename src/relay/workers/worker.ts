type Ending = 'done' | 'failed' | 'cancelled' | 'timed-out';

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

/** The process that runs a worker. */
export interface Supervisor {
  readonly pid: number;
  readonly stamp: string;
  /** As in the process table. */
  readonly born: number;
}

/** What came of a worker. */
export interface WorkerResult {
  readonly ending: Ending;
  readonly cause?: string;
  /** What it printed, redacted and bounded. */
  readonly output: string;
  /** Only one that was kept. */
  readonly worktree?: Worktree;
}

/** Messages that came too late for a run, and the session in which to take them up. */
export interface Steers {
  readonly text: string;
  readonly session: string;
}

/** Holds the worker's id in all its processes. */
export const WORKER_VARIABLE = 'HARNESS_HUB_WORKER';
export const LONGEST_TASK = 100_000;
/** In characters, over all its runs. With what surrounds it, this fits in a message. */
export const LONGEST_OUTPUT = 6000;
