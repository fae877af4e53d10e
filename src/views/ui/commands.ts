import * as vscode from 'vscode';
import { showFailure } from './messages';
import { Row } from './rows';

/**
 * A command gets the subjects that it was invoked on: a row's, a notification's, a menu's URI, or none from the palette.
 * The explorer gives the clicked URI and then all that are selected.
 * From a view's title it gets those of the focused row, whatever that is.
 */
export type Commands = Record<string, (subjects: readonly string[]) => unknown>;

export function registerCommands(commands: Commands): vscode.Disposable {
  const registrations = Object.entries(commands).map(([name, run]) =>
    vscode.commands.registerCommand(`harnessHub.${name}`, async (...args: unknown[]) => {
      const subjects = args
        .flat()
        .flatMap((arg) => (arg instanceof Row ? arg.subjects : arg instanceof vscode.Uri ? arg.toString() : arg));
      try {
        await run(subjects.filter((subject) => typeof subject === 'string'));
      } catch (error) {
        void showFailure(error, 'Harness Hub');
      }
    }),
  );
  return vscode.Disposable.from(...registrations);
}

/** The first subject with this scheme. Only a command with no subject at all is about the active editor. */
export function uriAmong(subjects: readonly string[], scheme: string): vscode.Uri | undefined {
  const named = subjects.find((subject) => subject.startsWith(`${scheme}:`));
  if (named) return vscode.Uri.parse(named);
  const active = vscode.window.activeTextEditor?.document.uri;
  return subjects.length === 0 && active?.scheme === scheme ? active : undefined;
}

/** Sets a key of the `when` clauses in package.json. */
export function setContext(key: string, value: unknown): void {
  void vscode.commands.executeCommand('setContext', `harnessHub.${key}`, value);
}
