import { basename, dirname, join } from 'node:path';
import * as vscode from 'vscode';
import type { UserSkill } from '../../connectors/report';
import type { ServerCopy, UserServer } from '../../connectors/servers/inventory';
import { SKILL_FILE } from '../../connectors/skills/folders';
import { plural } from '../../core/text';
import type { Context } from '../context';
import { draftRow } from '../skills/skillRows';
import type { Team } from '../team/team';
import { teamRows } from '../team/teamRows';
import { failureRow, ICONS, Row, Tree } from '../ui/rows';
import type { Survey } from '../wiring/survey';

const MOST_NAMED = 2;

/** The user's own MCP servers and skills, and their teams' assets. A survey holds no secret, so no row can show one. */
export function createServersView({ monitor }: Context, team: Team): vscode.Disposable {
  const tree = new Tree('harnessHub.servers');
  const draw = (): void => {
    const { survey, failure } = monitor;
    tree.show([...teamRows(team), ...(failure ? [failureRow(failure)] : survey ? rowsOf(survey) : [])]);
    const draftFolders = survey?.drafts.map(({ file }) => dirname(file));
    void vscode.commands.executeCommand('setContext', 'harnessHub.draftFolders', draftFolders);
    const value = team.pending.length;
    tree.view.badge = { value, tooltip: `${plural(value, 'team asset')} to review` };
  };
  return vscode.Disposable.from(tree, monitor.onDidChange(draw), team.onDidChange(draw));
}

/** Whose copy it is, and where. */
export function holderOf({ harnessName, project }: ServerCopy): string {
  return project ? `${harnessName} in ${basename(project)}` : harnessName;
}

export function copyTooltip({ runs, transport, sets, file, line }: ServerCopy): string[] {
  const what = transport === 'stdio' ? 'Variables' : 'Headers';
  return [runs, ...(sets.length > 0 ? [`${what}: ${sets.join(', ')}`] : []), `${file}:${line}`];
}

function rowsOf({ inventory, skills, drafts, harnesses }: Survey): Row[] {
  const nameOf = (id: string): string => harnesses.find((harness) => harness.id === id)?.name ?? id;
  return [
    ...inventory.unreadable.map(failureRow),
    ...inventory.servers.map(serverRow),
    ...skills.map((skill) => skillRow(skill, skill.harnesses.map(nameOf))),
    ...drafts.map(draftRow),
  ];
}

function serverRow({ name, copies, differences }: UserServer): Row {
  const holders = [...new Set(copies.map(({ harnessName }) => harnessName))];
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

function skillRow({ name, folder, shared }: UserSkill, holders: readonly string[]): Row {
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
