import * as vscode from 'vscode';
import type { ActivityEvent, AgentStatus, Decision, LiveSession } from '../../core/activity';
import type { Question } from '../../core/findings';
import { age, plural } from '../../core/text/text';
import { alwaysText, choicesFor, reasonsOf, rulingText } from '../guard/guardText';
import { harnessName } from '../ui/harnessNames';
import { glimpse, revealed } from '../ui/literal';
import { groupRows, ICONS, Row, type RowOptions } from '../ui/rows';
import { facts, projectName } from '../ui/words';
import { sessionKey } from './agentText';
import { eventRows } from './eventRows';

const LONGEST = { label: 36, tooltip: 600 };
const DENIALS = { most: 10, shownForMs: 60 * 60_000 };

const STATUSES: Record<AgentStatus, { readonly text: string; readonly icon: vscode.ThemeIcon }> = {
  working: { text: 'working', icon: new vscode.ThemeIcon('play-circle', new vscode.ThemeColor('charts.blue')) },
  waiting: {
    text: 'waiting for you',
    icon: new vscode.ThemeIcon('bell-dot', new vscode.ThemeColor('list.warningForeground')),
  },
  idle: { text: 'idle', icon: ICONS.off },
  done: { text: 'done', icon: ICONS.ready },
};

export function questionRow(question: Question): Row {
  const { id, call, harness, project, tool } = question;
  const asker = facts(harnessName(harness), projectName(project), tool?.action !== 'shell' && tool?.name);
  return new Row({
    id: `question ${id}`,
    label: glimpse(call, LONGEST.label),
    description: facts(asker, reasonsOf(question)),
    tooltip: [asker, reasonsOf(question), alwaysText(question), '', glimpse(call, LONGEST.tooltip)],
    icon: new vscode.ThemeIcon('shield', new vscode.ThemeColor('list.warningForeground')),
    subjects: [id],
    actions: choicesFor(question).map(({ command }) => command),
    runs: 'showQuestion',
  });
}

export function sessionRow(live: LiveSession, workers: number, lazy: RowOptions['lazy']): Row {
  const { name, harness, session, cwd, project, status, tool, subagents } = live;
  const busy = subagents.filter((subagent) => subagent.status !== 'done').length;
  const helpers = facts(busy > 0 && plural(busy, 'subagent'), workers > 0 && plural(workers, 'worker'));
  const state = facts(STATUSES[status].text, tool && revealed(tool), helpers);
  return new Row({
    id: `session ${sessionKey(live)}`,
    label: name,
    description: facts(state, projectName(project), harnessName(harness)),
    tooltip: [facts(name, harnessName(harness), state), cwd, `Session ${session}`],
    icon: STATUSES[status].icon,
    subjects: [name],
    actions: ['openLiveSession', 'continueIn', ...(status === 'done' ? [] : ['sendMessage'])],
    lazy,
  });
}

export function rowsUnder(live: LiveSession, workers: readonly Row[], events: readonly ActivityEvent[]): Row[] {
  return [
    ...live.subagents.map((subagent) => subagentRow(sessionKey(live), subagent)),
    ...workers,
    ...eventRows(events),
  ];
}

/** The group of sessions in projects that this window does not have open, if there are any. */
export function elsewhereRows(sessions: readonly LiveSession[], children: readonly Row[]): Row[] {
  const waiting = sessions.filter(({ status }) => status === 'waiting').length;
  const description = facts(`${children.length}`, waiting > 0 && `${waiting} ${STATUSES.waiting.text}`);
  return groupRows({ label: 'Other Projects', description, icon: 'folder-library' }, children);
}

/** The group of agents on other machines, if there are any. */
export function machineRows(sessions: readonly LiveSession[]): Row[] {
  const rows = sessions.map(
    ({ name, harness, project, status }) =>
      new Row({
        id: `remote ${name}`,
        label: name,
        description: facts(status, projectName(project), harnessName(harness)),
        icon: new vscode.ThemeIcon('remote'),
        subjects: [name],
        actions: ['sendMessage'],
      }),
  );
  return groupRows({ label: 'Other Machines', icon: 'server' }, rows);
}

/** The group of calls that were denied lately without the user's say, if there are any. */
export function deniedRows(events: readonly ActivityEvent[]): Row[] {
  const denials = events
    .filter((event) => event.kind === 'decision')
    .filter(({ verdict, by }) => verdict === 'deny' && by !== 'user')
    .filter(({ time }) => Date.now() - Date.parse(time) < DENIALS.shownForMs)
    .slice(-DENIALS.most)
    .reverse();
  return groupRows({ label: 'Recently Denied', description: '', icon: 'circle-slash' }, denials.map(denialRow));
}

function subagentRow(key: string, { id, name, status, tool }: LiveSession['subagents'][number]): Row {
  return new Row({
    id: `subagent ${key} ${id}`,
    label: name,
    description: facts(`subagent, ${STATUSES[status].text}`, tool && revealed(tool)),
    icon: STATUSES[status].icon,
    subjects: [name],
    actions: status === 'done' ? [] : ['sendMessage'],
  });
}

function denialRow(decision: Decision): Row {
  const { id, harness, project, time, tool, text = tool?.name ?? '' } = decision;
  const origin = facts(harnessName(harness), projectName(project), age(time));
  return new Row({
    id: `denial ${id}`,
    label: glimpse(text, LONGEST.label),
    description: facts(decision.by === 'rule' ? decision.rules.join(', ') : 'no answer', origin),
    tooltip: [rulingText(decision), origin, '', glimpse(text, LONGEST.tooltip)],
    icon: ICONS.error,
    runs: 'openAuditLog',
  });
}
