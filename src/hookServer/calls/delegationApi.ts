import type { Handoff, HandoffBrief } from '../../relay/handoff/handoff';
import type { Steers, Worker, WorkerResult, Worktree } from '../../relay/workers/worker';
import type { Application } from '../../relay/workers/workers';
import type { Caller, UserCaller } from '../api';

export interface HandoffApi {
  /**
   * The prompt with which the harness `to` continues a session. `from` is an agent's name, the id of any of the
   * session's records, or the harness's own id for it.
   */
  handoffBrief(params: { caller: UserCaller; from: string; to: string }): HandoffBrief;
  /**
   * Shows a hand-off in the activity. Just before opening the harness, report the opening's `prompt`,
   * by which the hub knows the session that takes it up. Report a `failure` before or after that.
   */
  recordHandoff(params: { caller: UserCaller; handoff: Handoff } & ({ prompt: string } | { failure: string })): null;
}

export interface WorkerApi {
  /** Those that are running and the latest that have ended, newest first. */
  workers(params: { caller: UserCaller; allProjects?: boolean }): Worker[];
  /** By name or id. Answers once it has ended. An agent may cancel only what it, or a worker of its own, started. */
  cancelWorker(params: { caller: Caller; name: string }): Worker;
  /** This and the rest are for a supervisor, which `spawnWorker` starts. `minutes` is the worker's time limit. */
  admitWorker(params: Application & { caller: Caller }): { worker: Worker; minutes: number };
  placeWorker(params: { id: string; worktree: Worktree }): null;
  /** Null when the worker is not to be resumed after its run of this number. */
  steersForWorker(params: { id: string; harness: string; run: number }): Steers | null;
  endWorker(params: { id: string; result: WorkerResult }): null;
}
