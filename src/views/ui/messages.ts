import * as vscode from 'vscode';
import { openLog } from '../../core/log';
import { thisMachine } from '../../core/machine';
import { hubPaths } from '../../core/paths';
import { failureOf } from '../wiring/failure';
import { openAt } from './documents';
import { literal } from './literal';
import { withTilde } from './words';

/** About as many characters as fit on one line of a notification. */
const ONE_LINE = 50;
const MENTIONED_FOR_MS = 5000;

export function inform(message: string): void {
  void vscode.window.showInformationMessage(...inFull(message));
}

export function warn(message: string): void {
  void vscode.window.showWarningMessage(...inFull(message));
}

/** Says in the status bar that something went as the user expects. */
export function mention(message: string): void {
  vscode.window.setStatusBarMessage(literal(message), MENTIONED_FOR_MS);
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

/** A notification with no button is cut to one line. */
function inFull(message: string): [text: string, ...buttons: string[]] {
  const text = literal(withTilde(message));
  return text.length > ONE_LINE ? [text, 'OK'] : [text];
}
