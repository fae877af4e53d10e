import { basename, relative } from 'node:path';
import * as vscode from 'vscode';
import type { InstructionStatus } from '../../connectors/report';
import { harnessName } from '../ui/harnessNames';
import { failureRow, ICONS, Row } from '../ui/rows';
import type { ProjectSurvey, Survey } from '../wiring/survey';

const STATES: Record<InstructionStatus['state'], { readonly text: string; readonly icon: vscode.ThemeIcon }> = {
  native: { text: 'reads AGENTS.md itself', icon: new vscode.ThemeIcon('check') },
  synced: { text: 'in sync', icon: new vscode.ThemeIcon('check') },
  stale: { text: 'not in sync', icon: new vscode.ThemeIcon('circle-outline') },
  drifted: { text: 'edited inside the block', icon: ICONS.warning },
};

/** A row for each open folder where AGENTS.md matters to a connected harness. */
export function projectRows(survey: Survey): Row[] {
  return survey.projects
    .filter(
      ({ hasSource, synced, instructions, failure }) => synced || failure || (hasSource && instructions.length > 0),
    )
    .map((project) => projectRow(project, survey));
}

export function hasBlockDrift({ instructions }: ProjectSurvey): boolean {
  return instructions.some(({ state }) => state === 'drifted');
}

function projectRow(project: ProjectSurvey, survey: Survey): Row {
  const { root, synced, failure } = project;
  const state = synced ? 'sync on' : 'sync off';
  return new Row({
    id: root,
    label: 'AGENTS.md',
    description: survey.projects.length > 1 ? `${basename(root)}, ${state}` : state,
    icon: failure || hasBlockDrift(project) ? ICONS.warning : new vscode.ThemeIcon(synced ? 'sync' : 'sync-ignored'),
    subjects: [root],
    actions: [synced ? 'stopSync' : 'sync'],
    children: [
      ...(failure ? [failureRow(failure)] : []),
      ...project.instructions.map((instruction) => instructionRow(instruction, project)),
    ],
    expanded: failure !== undefined || project.instructions.some(({ state }) => state !== 'native'),
  });
}

function instructionRow(instruction: InstructionStatus, { root }: ProjectSurvey): Row {
  const { state, file, obstacle } = instruction;
  const harness = harnessName(instruction.harness);
  return new Row({
    label: state === 'native' ? harness : relative(root, file),
    description: obstacle ? `cannot be synced: ${obstacle}` : STATES[state].text,
    tooltip: [`${harness}: ${STATES[state].text}`, obstacle ?? file],
    icon: obstacle ? ICONS.warning : STATES[state].icon,
    subjects: [root],
    actions: state === 'drifted' && !obstacle ? ['showBlockDiff', 'overwrite'] : [],
    opens: instruction,
  });
}
