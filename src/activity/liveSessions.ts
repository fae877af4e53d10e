import type { ActivityEvent, AgentStatus, LiveSession } from '../core/activity';
import { setNewest } from '../core/setNewest';

interface Agent {
  status: AgentStatus;
  tool?: string;
}

interface Tracked extends Agent {
  latest: ActivityEvent;
  readonly subagents: Map<string, Agent>;
  /** When each open approval expires. */
  readonly approvals: Map<string, number>;
}

const MINUTE = 60_000;
/** Many harnesses say nothing when they are interrupted or killed. */
const SILENT_FOR = { idle: 30 * MINUTE, gone: 12 * 60 * MINUTE };
const DONE_SHOWN_FOR = 10 * MINUTE;
const MOST = { sessions: 500, subagents: 50 };

/** What each session is doing, as far as its events tell. */
export class LiveSessions {
  /** The one that was heard from longest ago comes first. */
  private readonly tracked = new Map<string, Tracked>();

  constructor(past: readonly ActivityEvent[]) {
    for (const event of past) this.take(event);
  }

  take(event: ActivityEvent): void {
    const key = `${event.harness}\0${event.session}`;
    const known = this.tracked.get(key);
    // The gateway's calls are guarded too, and are no session.
    if (!known && 'rules' in event) return;
    const session = known ?? { status: 'idle', latest: event, subagents: new Map(), approvals: new Map() };
    if (event.kind === 'approval') session.approvals.set(event.id, Date.parse(event.expires));
    if (event.kind === 'decision') session.approvals.delete(event.approval ?? '');
    session.latest = event;
    setNewest(this.tracked, key, session, MOST.sessions);
    if (event.subagent) {
      const subagent = session.subagents.get(event.subagent) ?? { status: 'working' };
      setNewest(session.subagents, event.subagent, Object.assign(subagent, subagentAfter(event)), MOST.subagents);
    } else {
      Object.assign(session, agentAfter(event));
    }
    for (const [id, { status }] of session.subagents) {
      const isOver = event.kind === 'session-end' || (event.kind === 'prompt' && !event.subagent && status === 'done');
      if (isOver) session.subagents.delete(id);
    }
  }

  /** Newest first. */
  list(now: number): LiveSession[] {
    return [...this.tracked.values()].reverse().flatMap((tracked) => {
      const { harness, session, cwd, project, time } = tracked.latest;
      const silence = now - Date.parse(time);
      if (silence > (tracked.status === 'done' ? DONE_SHOWN_FOR : SILENT_FOR.gone)) return [];
      const settled = ({ status, tool }: Agent): Agent =>
        status === 'working' && silence > SILENT_FOR.idle ? { status: 'idle' } : { status, tool };
      const subagents = [...tracked.subagents].map(([id, agent]) => ({ id, name: id, ...settled(agent) }));
      const own = settled(tracked);
      const isWaiting =
        subagents.some(({ status }) => status === 'waiting') ||
        [...tracked.approvals.values()].some((end) => end > now);
      const status = isWaiting && own.status !== 'done' ? 'waiting' : own.status;
      return { name: session, harness, session, cwd, project, time, status, tool: own.tool, subagents };
    });
  }
}

/** What an event changes. */
function agentAfter(event: ActivityEvent): Partial<Agent> {
  const tool = event.tool?.name;
  switch (event.kind) {
    case 'session-start':
      return event.reason === 'compact' ? {} : { status: 'idle', tool: undefined };
    case 'prompt':
    case 'before-model':
    case 'after-tool':
      return { status: 'working', tool: undefined };
    case 'before-tool':
      return { status: 'working', tool };
    case 'permission-request':
      return { status: 'waiting', tool };
    case 'notification':
      return event.waitingForUser ? { status: 'waiting' } : {};
    case 'decision':
      if (event.verdict === 'ask') return { status: 'waiting', tool };
      return { status: 'working', tool: event.verdict === 'allow' ? tool : undefined };
    case 'stop':
    case 'interrupt':
    case 'failure':
      return { status: 'idle', tool: undefined };
    case 'session-end':
      return { status: 'done', tool: undefined };
    default:
      return {};
  }
}

/** A subagent has one turn. */
function subagentAfter(event: ActivityEvent): Partial<Agent> {
  if (event.kind === 'subagent-start' || event.kind === 'session-start') return { status: 'working' };
  const change = agentAfter(event);
  return event.kind === 'subagent-stop' || change.status === 'idle' ? { status: 'done', tool: undefined } : change;
}
