import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import type { UserSkill } from '../../connectors/report';
import type { ServerCopy, UserServer } from '../../connectors/servers/inventory';
import { SKILL_FILE } from '../../connectors/skills/folders';
import { draftRow } from '../skills/skillRows';
import { harnessName } from '../ui/harnessNames';
import { failureRow, ICONS, Row } from '../ui/rows';
import type { Survey } from '../wiring/survey';

const MOST_NAMED = 2;

/** The user's own servers, skills and drafts. A survey holds no secret, so no row can show one. */
export function serverRows({ inventory, skills, drafts }: Survey): Row[] {
  return [
    ...inventory.unreadable.map(failureRow),
    ...inventory.servers.map(serverRow),
    ...skills.map(skillRow),
    ...drafts.map(draftRow),
  ];
}

/** Whose copy it is, and where. */
export function holderOf({ harnessName: name, project }: ServerCopy): string {
  return project ? `${name} in ${basename(project)}` : name;
}

export function copyTooltip({ runs, transport, sets, file, line }: ServerCopy): string[] {
  const what = transport === 'stdio' ? 'Variables' : 'Headers';
  return [runs, ...(sets.length > 0 ? [`${what}: ${sets.join(', ')}`] : []), `${file}:${line}`];
}

function serverRow({ name, copies, differences }: UserServer): Row {
  const holders = [...new Set(copies.map((copy) => copy.harnessName))];
  const differ = differences.length > 0;
  return new Row({
    id: `server:${name}`,
    label: name,
    description: `${briefly(holders)}${differ ? '; copies differ' : ''}`,
    tooltip: [`MCP server ${name}`, holders.join(', '), differ ? `Copies differ in ${differences.join(', ')}` : ''],
    icon: new vscode.ThemeIcon('server', differ ? ICONS.warning.color : undefined),
    subjects: [name],
    actions: ['copyServer'],
    children: copies.map((copy) => copyRow(name, copy)),
  });
}

function copyRow(name: string, copy: ServerCopy): Row {
  const { harness, file, enabled, runs, differences } = copy;
  const differ = differences.length > 0;
  return new Row({
    label: holderOf(copy),
    description: `${enabled ? '' : 'off; '}${differ ? `differs in ${differences.join(', ')}` : runs}`,
    tooltip: copyTooltip(copy),
    icon: differ ? ICONS.changed : new vscode.ThemeIcon('file'),
    subjects: [name, harness, file],
    actions: ['copyServer'],
    opens: copy,
  });
}

function skillRow({ name, folder, shared, harnesses }: UserSkill): Row {
  const holders = harnesses.map(harnessName);
  return new Row({
    id: `skill:${name}`,
    label: name,
    description: `skill in ${shared ? 'all harnesses' : briefly(holders)}`,
    tooltip: [`Skill ${name}`, holders.join(', '), folder],
    icon: new vscode.ThemeIcon('book'),
    subjects: [folder],
    actions: shared ? ['publish'] : ['shareSkill', 'publish'],
    opens: { file: join(folder, SKILL_FILE) },
  });
}

function briefly(names: readonly string[]): string {
  return names.length > MOST_NAMED ? `${names.length} harnesses` : names.join(', ');
}
