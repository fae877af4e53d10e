import type { Message, Party } from '../core/messages';

/** What running a worker needs of the relay. It is `Relay.workers`, and all of it outlasts the hub. */
export interface WorkerMail {
  /**
   * Gives a worker its name and mailbox. The next session of that harness whose hooks carry HARNESS_HUB_WORKER=<id>
   * takes them over. Call it again before each resume: the name stays. Until `finish`, the parent's stop waits.
   */
  reserve(worker: { id: string; harness: string; cwd: string; parent: Party }): Party;
  /** Takes the messages that the worker has not been given, in their frames. Empty when there are none. */
  takeSteers(id: string): string;
  /** Ends the worker's session, and sends its parent the result, shortened to fit. A second call does nothing. */
  finish(id: string, result: string): Message | undefined;
}
