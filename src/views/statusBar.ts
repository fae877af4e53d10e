import * as vscode from 'vscode';
import type { Agents } from './agents/agents';
import { waitingText } from './agents/agentText';
import type { Context } from './context';
import { APPLIES, standingOf } from './harnesses/standing';
import { hasBlockDrift } from './instructions/instructionRows';
import { driftNotice } from './notices/announcer';
import { Claims } from './notices/claims';
import { literal } from './ui/literal';
import type { Survey } from './wiring/survey';

/** One short item: that agents wait, that something needs a look, or how many harnesses are connected. */
export function createStatusBarItem({ monitor, paths }: Context, agents: Agents): vscode.Disposable {
  const claims = new Claims(paths);
  const item = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Left);
  item.name = 'Harness Hub';
  let summary = { text: 'Hub', lines: [] as string[] };
  let drawnWaiting = 0;
  const draw = (): void => {
    const { waiting } = agents;
    drawnWaiting = waiting;
    item.text = waiting > 0 ? `$(bell-dot) Hub: ${waiting} waiting` : summary.text;
    item.backgroundColor = waiting > 0 ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
    item.command = `harnessHub.${waiting > 0 ? 'agents' : 'harnesses'}.focus`;
    item.tooltip = [waiting > 0 ? waitingText(waiting) : 'Harness Hub', ...summary.lines].map(literal).join('\n');
    item.show();
  };
  return vscode.Disposable.from(
    item,
    agents.onDidChange(() => agents.waiting !== drawnWaiting && draw()),
    monitor.onDidChange(() => {
      const { survey, failure } = monitor;
      summary =
        failure || !survey ? { text: '$(error) Hub', lines: [failure?.message ?? ''] } : summaryOf(survey, claims);
      draw();
    }),
  );
}

function summaryOf({ harnesses, projects, problems }: Survey, claims: Claims): { text: string; lines: string[] } {
  const troubles = [
    ...problems.map(({ message }) => message),
    ...projects.flatMap(({ failure }) => failure?.message ?? []),
    ...projects.filter(hasBlockDrift).map(({ root }) => `A copy of AGENTS.md was edited in ${root}`),
  ];
  const inUse = harnesses.filter(({ state }) => state !== 'detected');
  const broken = inUse.filter(
    (harness) => harness.error || (APPLIES.repair(harness) && !claims.isIgnored(driftNotice(harness))),
  );
  const lines = [...troubles, ...inUse.map((harness) => `${harness.name}: ${standingOf(harness).text}`)];
  if (troubles.length + broken.length > 0) return { text: '$(warning) Hub', lines };
  if (inUse.length === 0) return { text: '$(debug-disconnect) Hub', lines: ['No harness is connected'] };
  return { text: `$(plug) Hub ${inUse.length}`, lines };
}
