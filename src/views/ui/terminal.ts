import * as vscode from 'vscode';
import type { Environment } from '../../core/machine';

interface Launch {
  readonly name: string;
  readonly program: string;
  readonly args: readonly string[];
  readonly folder: string;
  readonly env?: Environment;
}

/** The program is the terminal's own process, so no shell reads its arguments. A reload does not start it again. */
export function runInTerminal({ name, program, args, folder, env }: Launch): vscode.Terminal {
  const cwd = vscode.Uri.file(folder);
  const options = { name, shellPath: program, shellArgs: [...args], cwd, env, isTransient: true };
  const terminal = vscode.window.createTerminal(options);
  terminal.show();
  return terminal;
}

/** Undefined if the user closed it. */
export function exitCodeOf(terminal: vscode.Terminal): Promise<number | undefined> {
  return new Promise((done) => {
    const listener = vscode.window.onDidCloseTerminal((closed) => {
      if (closed !== terminal) return;
      listener.dispose();
      const { code, reason } = closed.exitStatus ?? {};
      done(reason === vscode.TerminalExitReason.Process ? code : undefined);
    });
  });
}
