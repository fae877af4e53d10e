import * as vscode from 'vscode';
import { isUser, type Message, type MessageState } from '../../core/messages';
import { age } from '../../core/text/text';
import { glimpse } from '../ui/literal';
import { groupRows, Row } from '../ui/rows';
import { facts } from '../ui/words';
import { isUnread, partiesText, stateText } from './messageText';

const MOST_SHOWN = 15;
const LONGEST = { label: 32, tooltip: 600 };

const STATE_ICONS: Record<MessageState, vscode.ThemeIcon> = {
  queued: new vscode.ThemeIcon('clock'),
  delivered: new vscode.ThemeIcon('check'),
  refused: new vscode.ThemeIcon('error'),
  answered: new vscode.ThemeIcon('check-all', new vscode.ThemeColor('testing.iconPassed')),
};
const UNREAD_ICON = new vscode.ThemeIcon('mail', new vscode.ThemeColor('charts.blue'));

/** The group of the latest messages and all that the user has not read, newest first, if there are any. */
export function messageRows(messages: readonly Message[]): Row[] {
  const shown = messages.toReversed().filter((message, at) => at < MOST_SHOWN || isUnread(message));
  const unread = shown.filter(isUnread).length;
  const description = unread > 0 ? `${unread} unread` : '';
  return groupRows({ label: 'Messages', description, icon: 'mail' }, shown.map(messageRow));
}

function messageRow(message: Message): Row {
  const { id, text, time, to, state } = message;
  const description = facts(stateText(message), partiesText(message));
  return new Row({
    id: `message ${id}`,
    label: glimpse(text, LONGEST.label),
    description,
    tooltip: [facts(description, age(time)), '', glimpse(text, LONGEST.tooltip)],
    icon: isUnread(message) ? UNREAD_ICON : STATE_ICONS[state],
    subjects: [id],
    actions: isUser(to) ? ['reply'] : [],
    runs: 'showMessage',
  });
}
