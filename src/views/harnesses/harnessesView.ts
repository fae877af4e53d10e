import * as vscode from 'vscode';
import type { Context } from '../context';
import { projectRows } from '../instructions/instructionRows';
import { setContext } from '../ui/commands';
import { failureRow, ICONS, type Row, sentenceRow } from '../ui/rows';
import { Tree } from '../ui/tree';
import { harnessRow } from './harnessRows';

export function createHarnessesView(context: Context): vscode.Disposable {
  const { monitor } = context;
  const tree = new Tree('harnessHub.harnesses');
  const listener = monitor.onDidChange(() => {
    const harnesses = monitor.survey?.harnesses ?? [];
    const untouched =
      harnesses.length > 0 &&
      harnesses.every(({ state, uninstalledByUser }) => state === 'detected' && !uninstalledByUser);
    const rows = rowsOf(context);
    tree.show(rows);
    tree.view.message = untouched ? 'Connect your assistants to give them one memory.' : undefined;
    // Chooses the welcome content.
    setContext('nothingFound', rows.length === 0);
  });
  return vscode.Disposable.from(tree, listener);
}

function rowsOf({ monitor: { survey, failure, versions } }: Context): Row[] {
  if (failure) return [failureRow(failure)];
  if (!survey) return [];
  return [
    ...survey.problems.map(({ message }) => sentenceRow(message, ICONS.warning)),
    ...survey.harnesses.map((harness) => harnessRow(harness, survey, versions[harness.id])),
    ...projectRows(survey),
  ];
}
