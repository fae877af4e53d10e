import type { Handoff, HandoffBrief } from '../relay/handoff/handoff';
import type { Worker } from '../relay/workers/worker';
import type { Caller, UserCaller } from './api';

export interface HandoffApi {
  /**
   * The prompt with which the harness `to` continues a session. `from` is an agent's name, the id of any of the
   * session's records, or the harness's own id for it.
   */
  handoffBrief(params: { caller: UserCaller; from: string; to: string }): HandoffBrief;
  /**
   * Shows a hand-off in the activity. Report `started` just before opening the harness, with the opening's `prompt`,
   * by which the hub knows the session that takes it up. Report a `failure` before or after that.
   */
  recordHandoff(params: { caller: UserCaller; handoff: Handoff } & ({ prompt: string } | { failure: string })): null;
}

export interface WorkerApi {
  /** Those that are running and the latest that have ended, newest first. */
  workers(params: { caller: UserCaller; allProjects?: boolean }): Worker[];
  /** By name or id. Answers once it has ended. An agent may cancel only what it, or a worker of its own, started. */
  cancelWorker(params: { caller: Caller; name: string }): Worker;
}
