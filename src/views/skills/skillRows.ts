import * as vscode from 'vscode';
import { age, clip, plural } from '../../core/text/text';
import type { SkillDraft } from '../../memory/experience/drafts';
import type { Suggestion } from '../../memory/experience/suggestions';
import { KIND_ICONS, uriOf } from '../memory/items';
import { Row } from '../ui/rows';
import { facts } from '../ui/words';

export const SUGGESTION = 'suggestion:';

const LONGEST_LABEL = 48;
const LONGEST_STEP = 200;

/** It opens to its steps and the latest session that did them. */
export function suggestionRow(root: string, { id, kind, title, steps, sessions, time }: Suggestion): Row {
  const lines = steps.flatMap((step) => step.split('\n')).map((line) => clip(line, LONGEST_STEP));
  const latest = new Row({
    label: 'Latest session',
    description: age(time),
    icon: new vscode.ThemeIcon('comment-discussion'),
    subjects: [uriOf({ folder: root, kind: 'session', id: sessions[0] ?? '' }).toString()],
    runs: 'openMemory',
  });
  return new Row({
    id: `suggestion ${root} ${id}`,
    label: clip(title, LONGEST_LABEL),
    description: plural(sessions.length, 'session'),
    tooltip: [title, '', ...lines, '', facts(plural(sessions.length, 'session'), `last ${age(time)}`)],
    icon: new vscode.ThemeIcon(kind === 'fix' ? 'wrench' : 'list-ordered'),
    subjects: [root, SUGGESTION + id],
    actions: ['draftSkill', 'dismissSuggestion'],
    children: [...lines.map((label) => new Row({ label, icon: KIND_ICONS.tool })), latest],
  });
}

export function draftRow({ name, file }: SkillDraft): Row {
  return new Row({
    id: `draft:${name}`,
    label: name,
    description: 'draft skill',
    tooltip: [`Draft ${name}`, 'No harness loads it.', file],
    icon: new vscode.ThemeIcon('edit'),
    subjects: [vscode.Uri.file(file).toString()],
    actions: ['polishDraft', 'installDraft', 'publish', 'discardDraft'],
    opens: { file },
  });
}
