import { basename, dirname, join } from 'node:path';
import * as vscode from 'vscode';
import type { EntryStatus, ProjectStatus } from '../../connectors/report';
import { failureRow, ICONS, Row, sentenceRow } from '../ui/rows';
import { withTilde } from '../ui/words';
import type { Survey, SurveyedHarness } from '../wiring/survey';
import { aboutRow, foreignRows } from './detailRows';
import { APPLIES, standingOf, stepsLeft } from './standing';

const ENTRY_KINDS: Record<EntryStatus['kind'], { readonly noun: string; readonly icon: string }> = {
  hook: { noun: 'hook', icon: 'symbol-event' },
  mcp: { noun: 'MCP server', icon: 'server' },
  permission: { noun: 'permission', icon: 'key' },
  skill: { noun: 'skill', icon: 'book' },
  definition: { noun: 'team file', icon: 'organization' },
  file: { noun: 'file', icon: 'file-code' },
};

const IN_PROJECT_ONLY = { text: 'connected in this project only', icon: ICONS.ready };
/** With more harnesses than this, one with only a step left does not start open. */
const FEW = 3;

/** A harness, then what the user should know about it, our entries by file, and the entries of others. */
export function harnessRow(harness: SurveyedHarness, survey: Survey, version: string | undefined): Row {
  const { id, state, entries } = harness;
  const inProjects = survey.projects.flatMap(({ root, harnesses }) =>
    harnesses.filter((each) => each.id === id).map((status) => projectRow(root, status)),
  );
  const { text, icon } = state === 'detected' && inProjects.length > 0 ? IN_PROJECT_ONLY : standingOf(harness);
  const wholeFiles = entries.filter(({ kind }) => kind === 'skill' || kind === 'definition' || kind === 'file');
  const files = new Set(entries.filter((entry) => !wholeFiles.includes(entry)).map(({ file }) => file));
  const actions = Object.entries(APPLIES).flatMap(([action, applies]) => (applies(harness) ? [action] : []));
  const notices = noticeRows(harness);
  return new Row({
    id,
    label: harness.name,
    description: text,
    icon,
    subjects: [id],
    actions: harness.profile.hasProjectHooks ? [...actions, 'connectProject'] : actions,
    children: [
      ...notices,
      aboutRow(harness, version),
      ...[...files].map((file) => fileRow(harness, file)),
      ...wholeFiles.map(entryRow),
      ...inProjects,
      ...foreignRows(harness, survey),
    ],
    expanded: state === 'connected' ? notices.length > 0 && survey.harnesses.length <= FEW : state !== 'detected',
  });
}

function noticeRows(harness: SurveyedHarness): Row[] {
  const { error, drift, updateAvailable } = harness;
  const update = updateAvailable ? ['An update of the entries is available.'] : [];
  return [
    ...(error ? [failureRow(error)] : []),
    ...drift.map((label) => sentenceRow(label, ICONS.changed)),
    ...[...stepsLeft(harness), ...update].map((label) => sentenceRow(label, new vscode.ThemeIcon('info'))),
  ];
}

function projectRow(root: string, { id, local, entries, error }: ProjectStatus): Row {
  return new Row({
    id: `${id}:in:${root}`,
    label: `In ${basename(root)}`,
    description: local ? "the project's config, kept out of git" : "the project's config",
    icon: error ? ICONS.error : new vscode.ThemeIcon('root-folder'),
    subjects: [id, root],
    actions: ['uninstallProject'],
    children: error ? [failureRow(error)] : entries.map(entryRow),
  });
}

function fileRow(harness: SurveyedHarness, file: string): Row {
  return new Row({
    id: `${harness.id}:${file}`,
    label: basename(file),
    description: dirname(withTilde(file)),
    tooltip: [file],
    icon: new vscode.ThemeIcon('file'),
    children: harness.entries.filter((entry) => entry.file === file).map(entryRow),
  });
}

function entryRow(entry: EntryStatus): Row {
  const { noun, icon } = ENTRY_KINDS[entry.kind];
  return new Row({
    label: entry.name,
    description: noun,
    tooltip: [`${entry.file}:${entry.line}`],
    icon: new vscode.ThemeIcon(icon),
    // A skill is a folder.
    opens: entry.kind === 'skill' ? { file: join(entry.file, 'SKILL.md') } : entry,
  });
}
