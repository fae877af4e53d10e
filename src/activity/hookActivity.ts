import { entryOf, type HookActivity } from '../core/activity';
import { textOfCall } from '../core/callText';
import type { HubEvent } from '../core/events';
import { MCP_SERVER_NAME } from '../core/product';
import type { Project } from '../core/project';
import { sanitize } from '../core/sanitize';

const LONGEST_TEXT = 300;

/** `withText` is false where the user has turned capture off. */
export function activityOf(event: HubEvent, project: Project, withText: boolean): HookActivity {
  return {
    kind: event.kind,
    ...entryOf(event, project),
    text: (withText && sanitize(textOf(event), LONGEST_TEXT)) || undefined,
    status: event.kind === 'after-tool' ? event.result.status : undefined,
    waitingForUser: event.kind === 'notification' ? event.waitingForUser : undefined,
    reason: event.kind === 'session-start' ? event.reason : undefined,
  };
}

function textOf(event: HubEvent): string {
  // The arguments of our own tools may be a note, which can be forgotten.
  if ('tool' in event)
    return event.tool.kind === 'mcp' && event.tool.server === MCP_SERVER_NAME ? '' : textOfCall(event.tool);
  if (event.kind === 'stop') return event.answer ?? '';
  if (event.kind === 'failure') return event.message;
  return 'text' in event ? event.text : '';
}
