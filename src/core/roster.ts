import type { AgentStatus } from './activity';
import type { HubEvent } from './events';
import type { Party } from './messages';

/** The sessions, as the relay sees them. The activity keeps them. */
export interface Roster {
  /** The session or subagent that an event comes from. */
  find(origin: Pick<HubEvent, 'harness' | 'session' | 'subagent'>): Member | undefined;
  /** Every session that is remembered, ended ones too, each followed by its subagents. Newest first. */
  members(): Member[];
  /** Its stop was held, which no hook reports. */
  markWorking(mailbox: string): void;
  /** It stopped at that time after all, unless it has been heard from since. */
  markStopped(stop: Pick<HubEvent, 'harness' | 'session' | 'time'>): void;
  /** Gives a worker a name before it has a session, or lets its next session take that name over. */
  reserve(worker: Pick<Party, 'harness' | 'cwd' | 'project'> & { id: string; parent: Party }): Member;
  endWorker(id: string): void;
}

export interface Member {
  readonly party: Party;
  readonly status: AgentStatus;
  /** A worker that is between two runs is live too. */
  readonly isLive: boolean;
  /** Its HARNESS_HUB_DISABLE. */
  readonly disable?: string;
  /** Its harness's process, or while that is not certain, those that may be. Nearest first. */
  readonly pids: readonly number[];
  /** The id of the event. */
  readonly firstPrompt?: string;
  readonly worker?: { readonly id: string; readonly parent: Party; readonly isRunning: boolean };
}
