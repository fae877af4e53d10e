import { basename, dirname, join } from 'node:path';
import * as vscode from 'vscode';
import type { EntryStatus, HarnessStatus } from '../../connectors/report';
import { failureRow, ICONS, Row } from '../ui/rows';
import { withTilde } from '../ui/words';
import { APPLIES, standingOf } from './standing';

const ENTRY_KINDS: Record<EntryStatus['kind'], { readonly noun: string; readonly icon: string }> = {
  hook: { noun: 'hook', icon: 'symbol-event' },
  mcp: { noun: 'MCP server', icon: 'server' },
  permission: { noun: 'permission', icon: 'key' },
  skill: { noun: 'skill', icon: 'book' },
  file: { noun: 'file', icon: 'file-code' },
};

/** A harness, then what the user should know about it, then our entries by file. */
export function harnessRow(harness: HarnessStatus): Row {
  const { text, icon } = standingOf(harness);
  const wholeFiles = harness.entries.filter(({ kind }) => kind === 'skill' || kind === 'file');
  const files = new Set(harness.entries.filter((entry) => !wholeFiles.includes(entry)).map(({ file }) => file));
  return new Row({
    id: harness.id,
    label: harness.name,
    description: text,
    icon,
    subject: harness.id,
    actions: Object.entries(APPLIES).flatMap(([action, applies]) => (applies(harness) ? [action] : [])),
    children: [
      ...noticeRows(harness),
      ...[...files].map((file) => fileRow(harness, file)),
      ...wholeFiles.map(entryRow),
    ],
    expanded: true,
  });
}

function noticeRows({ error, drift, pendingTrust, switchedOff, updateAvailable }: HarnessStatus): Row[] {
  const icon = new vscode.ThemeIcon('info');
  const update = updateAvailable && 'An update of the entries is available.';
  return [
    ...(error ? [failureRow(error)] : []),
    ...drift.map((label) => new Row({ label, icon: new vscode.ThemeIcon('diff-modified', ICONS.warning.color) })),
    ...[switchedOff, pendingTrust, update].flatMap((label) => (label ? new Row({ label, icon }) : [])),
  ];
}

function fileRow(harness: HarnessStatus, file: string): Row {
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
