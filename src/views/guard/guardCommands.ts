import * as vscode from 'vscode';
import type { Context } from '../context';
import type { Commands } from '../ui/commands';
import { chooseRoot, trustedRoots } from '../ui/folders';
import { inform } from '../ui/messages';
import { checkText } from './guardText';

const NO_PROJECT = 'No trusted folder is open, so it was judged as if in an empty project.';
const TURNED_OFF = 'Your settings turn the guard off here, so it would stop nothing.';

export function guardCommands({ wiring, documents }: Context): Commands {
  return {
    openAuditLog: async () => documents.showPlain('Audit Log', await wiring.call('auditText')),
    checkCommand: async (subjects) => {
      const hasProject = trustedRoots().length > 0;
      const root = hasProject ? await chooseRoot(subjects) : undefined;
      if (hasProject && !root) return;
      const command = await vscode.window.showInputBox({
        prompt: 'A shell command for the guard to judge. It is not run.',
        placeHolder: 'git push --force',
      });
      if (!command?.trim()) return;
      const { findings, isEnabled } = await wiring.call('checkCommand', command, root);
      const notes = [...(root ? [] : [NO_PROJECT]), ...(isEnabled ? [] : [TURNED_OFF])];
      if (findings.length === 0) inform(['The guard lets this command pass.', ...notes].join(' '));
      else await documents.showPlain('Guard Check', checkText(command, findings, notes));
    },
  };
}
