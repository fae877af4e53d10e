import * as vscode from 'vscode';
import type { ActivityEvent } from '../../core/activity';
import { rulingText } from '../guard/guardText';
import { harnessName } from '../ui/harnessNames';
import { glimpse, revealed } from '../ui/literal';
import { Row } from '../ui/rows';
import { facts } from '../ui/words';

type Look = readonly [label: string, icon: string];

const MOST_SHOWN = 10;
const LONGEST = { description: 100, tooltip: 600 };

/** A session's latest events, newest first. A call that has ended shows once, by its end. */
export function eventRows(events: readonly ActivityEvent[]): Row[] {
  const hasEnded = (call: ActivityEvent, at: number): boolean =>
    events.slice(at + 1).some((later) => later.kind === 'after-tool' && isSameCall(call, later));
  return events
    .filter((event, at) => event.kind !== 'before-tool' || !hasEnded(event, at))
    .slice(-MOST_SHOWN)
    .reverse()
    .map(eventRow);
}

function isSameCall(a: ActivityEvent, b: ActivityEvent): boolean {
  return a.subagent === b.subagent && a.tool?.name === b.tool?.name && a.text === b.text;
}

function eventRow(event: ActivityEvent): Row {
  const { id, time, subagent, text = '' } = event;
  const [label, icon] = lookOf(event);
  const heading = facts(label, subagent && `subagent ${subagent}`, new Date(time).toLocaleTimeString());
  return new Row({
    id: `event ${id}`,
    label,
    description: glimpse(text, LONGEST.description),
    tooltip: [heading, glimpse(text, LONGEST.tooltip)],
    icon: new vscode.ThemeIcon(icon),
  });
}

function lookOf(event: ActivityEvent): Look {
  const tool = revealed(event.tool?.name ?? '');
  switch (event.kind) {
    case 'session-start':
      return [event.reason === 'new' ? 'Started' : 'Continued', 'debug-start'];
    case 'prompt':
      return ['Prompt', 'comment'];
    case 'before-model':
      return ['Model called', 'sparkle'];
    case 'answer':
      return ['Answer', 'hubot'];
    case 'before-tool':
      return [tool, 'tools'];
    case 'after-tool':
      return event.status === 'failed' ? [`${tool} failed`, 'error'] : [tool, 'check'];
    case 'permission-request':
    case 'approval':
      return ['Asked', 'question'];
    case 'decision':
      return [rulingText(event), event.verdict === 'deny' ? 'circle-slash' : 'shield'];
    case 'stop':
      return ['Turn ended', 'hubot'];
    case 'subagent-start':
      return ['Subagent started', 'type-hierarchy-sub'];
    case 'subagent-stop':
      return ['Subagent ended', 'type-hierarchy-sub'];
    case 'compaction':
      return ['Context compacted', 'fold'];
    case 'notification':
      return [event.waitingForUser ? 'Called for you' : 'Notification', 'bell'];
    case 'interrupt':
      return ['Interrupted', 'debug-pause'];
    case 'failure':
      return ['Failed', 'error'];
    case 'session-end':
      return ['Ended', 'debug-stop'];
    case 'message':
      return [`${event.from.name} to ${event.to.name}: ${event.state}`, 'mail'];
    case 'handoff':
      return [`Hand-off to ${harnessName(event.to.harness)}: ${event.state}`, 'arrow-right'];
    case 'worker':
      return [`Worker ${event.to.name} ${event.state}`, 'server-process'];
  }
}
