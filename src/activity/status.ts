import type { ActivityEvent, AgentStatus } from '../core/activity';

export interface Agent {
  status: AgentStatus;
  tool?: string;
}

/** What an event changes. */
export function agentAfter(event: ActivityEvent): Partial<Agent> {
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
export function subagentAfter(event: ActivityEvent): Partial<Agent> {
  if (event.kind === 'subagent-start' || event.kind === 'session-start') return { status: 'working' };
  const change = agentAfter(event);
  return event.kind === 'subagent-stop' || change.status === 'idle' ? { status: 'done', tool: undefined } : change;
}
