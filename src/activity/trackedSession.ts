import type { ActivityEvent, LiveSession } from '../core/activity';
import type { Party } from '../core/messages';
import type { Member } from '../core/roster';
import type { HarnessProcess } from './harnessProcess';
import { type Agent, agentAfter, subagentAfter } from './status';

/** All that is kept of a session. It is saved as it is. */
export interface Tracked extends Agent {
  readonly name: string;
  readonly mailbox: string;
  readonly harness: string;
  session: string;
  cwd: string;
  project: string;
  /** ISO 8601: when it was last heard from. */
  time: string;
  subagents: (Agent & { readonly id: string; readonly name: string })[];
  /** How many it has had, so that no two share a name. */
  subagentCount: number;
  approvals: { readonly id: string; readonly expires: string }[];
  firstPrompt?: string;
  disable?: string;
  process?: HarnessProcess;
  /** `isOpen`: the worker's next session takes this one's place. */
  worker?: NonNullable<Member['worker']> & { readonly isOpen: boolean };
}

const MINUTE = 60_000;
/** Many harnesses say nothing when they are interrupted or killed. */
const SILENT_FOR = { idle: 30 * MINUTE, gone: 12 * 60 * MINUTE };
const DONE_SHOWN_FOR = 10 * MINUTE;
const MOST_SUBAGENTS = 50;

export function advance(tracked: Tracked, event: ActivityEvent): void {
  const { kind, id, time, cwd, project } = event;
  Object.assign(tracked, { time, cwd, project });
  if (kind === 'approval') {
    tracked.approvals = [...tracked.approvals.filter(({ expires }) => expires > time), { id, expires: event.expires }];
  }
  if (kind === 'decision' && event.approval) {
    tracked.approvals = tracked.approvals.filter((open) => open.id !== event.approval);
    // A question can outlast the turn or the session that raised it.
    const asker = event.subagent ? tracked.subagents.find((subagent) => subagent.id === event.subagent) : tracked;
    if (asker?.status !== 'working' && asker?.status !== 'waiting') return;
  }
  if (event.subagent) {
    Object.assign(subagentOf(tracked, event.subagent), subagentAfter(event));
  } else {
    Object.assign(tracked, agentAfter(event));
    if (kind === 'prompt') {
      tracked.firstPrompt ??= id;
      tracked.subagents = tracked.subagents.filter(({ status }) => status !== 'done');
    }
    if (kind === 'session-end') Object.assign(tracked, { subagents: [], process: undefined });
  }
}

function subagentOf(tracked: Tracked, id: string): Agent {
  const known = tracked.subagents.find((subagent) => subagent.id === id);
  if (known) return known;
  const fresh = { id, name: `${tracked.name}/${++tracked.subagentCount}`, status: 'working' as const };
  tracked.subagents = [...tracked.subagents, fresh].slice(-MOST_SUBAGENTS);
  return fresh;
}

/** Undefined once it is no longer listed. */
export function shown(tracked: Tracked, now: number): LiveSession | undefined {
  const { name, harness, session, cwd, project, time } = tracked;
  const silence = now - Date.parse(time);
  if (silence > (tracked.status === 'done' ? DONE_SHOWN_FOR : SILENT_FOR.gone)) return undefined;
  const settled = ({ status, tool }: Agent): Agent =>
    status === 'working' && silence > SILENT_FOR.idle ? { status: 'idle' } : { status, tool };
  const subagents = tracked.subagents.map((agent) => ({ id: agent.id, name: agent.name, ...settled(agent) }));
  const own = settled(tracked);
  const isWaiting =
    subagents.some(({ status }) => status === 'waiting') ||
    tracked.approvals.some(({ expires }) => Date.parse(expires) > now);
  const status = isWaiting && own.status !== 'done' ? 'waiting' : own.status;
  return { name, harness, session, cwd, project, time, status, tool: own.tool, subagents };
}

/** The session, and then its subagents. */
export function membersOf(tracked: Tracked, now: number): [Member, ...Member[]] {
  const { name, harness, session, mailbox, project, cwd, disable, firstPrompt, worker } = tracked;
  const { status = 'done', subagents = [] } = shown(tracked, now) ?? {};
  const party: Party = { name, harness, session, mailbox, project, cwd };
  const isLive = worker?.isRunning || status !== 'done';
  return [
    { party, status, isLive, disable, firstPrompt, worker, pids: tracked.process?.pids ?? [] },
    ...subagents.map((child) => ({
      party: { ...party, name: child.name, subagent: child.id },
      status: child.status,
      isLive: isLive && child.status !== 'done',
      disable,
      pids: [],
    })),
  ];
}
