import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import type { Context } from './context';
import type { Commands } from './ui/commands';
import { openAt } from './ui/documents';
import { inform } from './ui/messages';

export function hubCommands({ paths, wiring, monitor }: Context): Commands {
  return {
    refresh: () => monitor.refresh(),
    showSentence: ([sentence]) => sentence && inform(sentence),
    installCommand: async () => {
      const { path, advice = 'Try "harness-hub status" in a terminal.' } = await wiring.call('installCommandLink');
      inform(`Installed ${path}. ${advice}`);
    },
    showLog: async () => {
      if (!existsSync(paths.log)) return inform('The log is empty.');
      const document = await vscode.workspace.openTextDocument(paths.log);
      await openAt(paths.log, document.lineCount);
    },
    openSettings: async () => {
      // This writes the settings file if it is missing.
      await wiring.call('installRuntime');
      await openAt(paths.settings);
    },
  };
}
