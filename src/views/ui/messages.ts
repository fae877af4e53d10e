import * as vscode from 'vscode';
import { openLog } from '../../core/log';
import { thisMachine } from '../../core/machine';
import { hubPaths } from '../../core/paths';
import { failureOf } from '../wiring/failure';
import { openAt } from './documents';
import { literal } from './literal';
import { withTilde } from './words';

export function inform(message: string): void {
  void vscode.window.showInformationMessage(literal(message));
}

/** Logs an error and shows it, with a way to the place that caused it. */
export async function showFailure(error: unknown, heading: string): Promise<void> {
  const { message, file, line } = failureOf(error);
  openLog(hubPaths(thisMachine()), 'editor')(`${heading}: ${message}`);
  const action = file ? 'Open File' : 'Show Log';
  if (!(await vscode.window.showErrorMessage(literal(withTilde(`${heading}: ${message}`)), action))) return;
  await (file ? openAt(file, line) : vscode.commands.executeCommand('harnessHub.showLog'));
}

/** Shows progress in the Harnesses view, and in the status bar for when that is hidden. */
export async function withProgress<T>(title: string, work: () => Promise<T>): Promise<T> {
  return vscode.window.withProgress({ location: { viewId: 'harnessHub.harnesses' } }, () =>
    vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: literal(title) }, work),
  );
}

/** Asks before something that cannot be undone. */
export async function confirm(question: string, paragraphs: readonly string[], verb: string): Promise<boolean> {
  const detail = paragraphs.map(literal).filter(Boolean).join('\n\n');
  return (await vscode.window.showWarningMessage(literal(question), { modal: true, detail }, verb)) === verb;
}
