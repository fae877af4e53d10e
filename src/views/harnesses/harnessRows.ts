import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import type { EntryStatus, HarnessStatus } from '../../connectors/report';
import { age } from '../../core/text';
import { failureRow, ICONS, Row } from '../ui/rows';
import { shortPath } from '../ui/words';
import { APPLIES, standingOf } from './standing';

const ENTRY_KINDS: Record<EntryStatus['kind'], { readonly noun: string; readonly icon: string }> = {
  hook: { noun: 'hook', icon: 'symbol-event' },
  mcp: { noun: 'MCP server', icon: 'server' },
  permission: { noun: 'permission', icon: 'key' },
  skill: { noun: 'skill', icon: 'book' },
  file: { noun: 'file', icon: 'file-code' },
};

/** A harness, then what the user should know about it, then our entries by file. */
export function harnessRow(harness: HarnessStatus, home: string): Row {
  const { text, icon } = standingOf(harness);
  const files = [...new Set(harness.entries.map(({ file }) => file))];
  return new Row({
    id: harness.id,
    label: harness.name,
    description: text,
    tooltip: [`${harness.name}: ${text}`, `Last hook: ${harness.lastEvent ? age(harness.lastEvent) : 'never'}`],
    icon,
    subject: harness.id,
    actions: Object.entries(APPLIES).flatMap(([action, applies]) => (applies(harness) ? [action] : [])),
    children: [...noticeRows(harness), ...files.map((file) => fileRow(harness, file, home))],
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

function fileRow(harness: HarnessStatus, file: string, home: string): Row {
  return new Row({
    id: `${harness.id}:${file}`,
    label: basename(file),
    description: shortPath(dirname(file), home),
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
    opens: entry,
  });
}
