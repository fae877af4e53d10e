import { resolve } from 'node:path';
import { entryOf, type HookActivity } from '../core/activity';
import type { HubEvent } from '../core/events';
import { MCP_SERVER_NAME } from '../core/product';
import { type Project, realPath } from '../core/project';
import { textOfCall } from '../core/text/callText';
import { requestIn } from '../core/text/request';
import { sanitize } from '../core/text/sanitize';

const LONGEST_TEXT = 300;
const LONGEST_PATH = 1000;
const MOST_FILES = 50;

/** `withText` is false where the user has turned capture off. */
export function activityOf(
  event: HubEvent,
  project: Project,
  files: readonly string[],
  withText: boolean,
): HookActivity {
  return {
    kind: event.kind,
    ...entryOf(event, project),
    text: (withText && sanitize(textOf(event), LONGEST_TEXT)) || undefined,
    files: withText && files.length > 0 ? files.map((file) => sanitize(file, LONGEST_PATH)) : undefined,
    status: event.kind === 'after-tool' ? event.result.status : undefined,
    waitingForUser: event.kind === 'notification' ? event.waitingForUser : undefined,
    reason: event.kind === 'session-start' ? event.reason : undefined,
  };
}

/** The files that a call reads or writes. Links are resolved for a write, so that two names for one file collide. */
export function filesOf(event: HubEvent): string[] {
  if (!('tool' in event) || (event.tool.kind !== 'read' && event.tool.kind !== 'write')) return [];
  const paths = event.tool.paths.filter((path) => path && path.length <= LONGEST_PATH).slice(0, MOST_FILES);
  const files = paths.map((path) => resolve(event.cwd, path));
  return event.tool.kind === 'write' ? files.map(realPath) : files;
}

function textOf(event: HubEvent): string {
  // The arguments of our own tools may be a note, which can be forgotten.
  if ('tool' in event)
    return event.tool.kind === 'mcp' && event.tool.server === MCP_SERVER_NAME ? '' : textOfCall(event.tool);
  if (event.kind === 'stop') return event.answer ?? '';
  if (event.kind === 'failure') return event.message;
  if (event.kind === 'prompt') return requestIn(event.text);
  return 'text' in event ? event.text : '';
}
