import * as vscode from 'vscode';
import type { Context } from './context';
import { APPLIES, standingOf } from './harnesses/standing';
import { hasBlockDrift } from './instructions/instructionRows';
import { driftNotice } from './notices/announcer';
import { Claims } from './notices/claims';
import { literal } from './ui/literal';
import type { Survey } from './wiring/survey';

/** One short item: how many harnesses are connected, or that something needs a look. It leads to the tree. */
export function createStatusBarItem({ monitor, paths }: Context): vscode.Disposable {
  const claims = new Claims(paths);
  const item = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Left);
  item.name = 'Harness Hub';
  item.command = 'harnessHub.harnesses.focus';
  const listener = monitor.onDidChange(() => {
    const { survey, failure } = monitor;
    const { text, lines } =
      failure || !survey ? { text: '$(error) Hub', lines: [failure?.message ?? ''] } : summaryOf(survey, claims);
    item.text = text;
    item.tooltip = ['Harness Hub', ...lines].map(literal).join('\n');
    item.show();
  });
  return vscode.Disposable.from(item, listener);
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
