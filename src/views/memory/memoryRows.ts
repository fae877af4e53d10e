import * as vscode from 'vscode';
import type { MemoryRecord, SessionHeading } from '../../core/records';
import { age, clip, oneLine, plural } from '../../core/text/text';
import { harnessName } from '../ui/harnessNames';
import { Row } from '../ui/rows';
import { facts } from '../ui/words';
import type { Restriction } from './captureState';
import { uriOf, writerOf } from './items';

interface List {
  readonly id: string;
  readonly label: string;
  readonly icon: string;
  /** The first of `total`. */
  readonly rows: readonly Row[];
  readonly total: number;
}

/** Short enough to leave room for the description. */
const LONGEST_LABEL = 48;
const LONGEST_TOOLTIP = 600;

export function listRow({ id, label, icon, rows, total }: List): Row {
  const more = new Row({
    label: 'Show More',
    description: `${(total - rows.length).toLocaleString('en')} older`,
    icon: new vscode.ThemeIcon('ellipsis'),
    subjects: [id],
    runs: 'showMoreMemory',
  });
  const children = rows.length < total ? [...rows, more] : rows;
  const description = total.toLocaleString('en');
  return new Row({ id, label, description, icon: new vscode.ThemeIcon(icon), children, expanded: true });
}

export function noteRow(root: string, note: MemoryRecord): Row {
  const { id, text, pinned, personal, author, time } = note;
  const description = facts(author, personal && 'personal', age(time));
  return new Row({
    id: `note ${root} ${personal} ${id}`,
    label: clip(oneLine(text), LONGEST_LABEL),
    description,
    tooltip: [
      ...clip(text, LONGEST_TOOLTIP).split('\n'),
      '',
      facts(`By ${writerOf(note)}`, personal && 'personal', age(time)),
    ],
    icon: new vscode.ThemeIcon(pinned ? 'pinned' : author ? 'organization' : personal ? 'person' : 'note'),
    subjects: [root, uriOf({ folder: root, kind: 'note', id }).toString()],
    actions: author ? ['forget'] : ['editNote', pinned ? 'unpinNote' : 'pinNote', 'publish', 'forget'],
    runs: 'openMemory',
  });
}

export function sessionRow(root: string, session: SessionHeading): Row {
  const { id, goal, harness, time, branch, records } = session;
  const description = facts(harnessName(harness), age(time), branch);
  return new Row({
    id: `session ${root} ${id}`,
    label: clip(goal, LONGEST_LABEL) || plural(records, 'record'),
    description,
    tooltip: [goal, '', facts(description, plural(records, 'record'))],
    icon: new vscode.ThemeIcon('comment-discussion'),
    subjects: [root, uriOf({ folder: root, kind: 'session', id }).toString()],
    actions: ['resumeSession', 'continueIn', 'showInjected', 'draftSkill', 'forget'],
    runs: 'openMemory',
  });
}

export function restrictionRow(root: string, { kind, label, harnesses }: Restriction): Row {
  const isPause = kind === 'paused';
  return new Row({
    label,
    description: harnesses?.map(harnessName).join(', '),
    icon: new vscode.ThemeIcon(isPause ? 'debug-pause' : 'lock', new vscode.ThemeColor('list.warningForeground')),
    subjects: [root],
    actions: isPause ? ['resumeCapture'] : [],
    runs: { paused: undefined, off: 'openSettings', limited: 'limitHarnesses' }[kind],
  });
}

export function reuniteRow(root: string): Row {
  return new Row({
    label: 'Did this project move?',
    description: 'reunite it with its memory',
    icon: new vscode.ThemeIcon('question'),
    subjects: [root],
    runs: 'reunite',
  });
}

export function importRow(root: string): Row {
  const icon = new vscode.ThemeIcon('desktop-download');
  return new Row({
    label: 'No session yet',
    description: 'import history',
    icon,
    subjects: [root],
    runs: 'importHistory',
  });
}
