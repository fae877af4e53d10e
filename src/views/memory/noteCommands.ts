import { relative, sep } from 'node:path';
import * as vscode from 'vscode';
import { projectOf, realPath } from '../../core/project';
import type { MemoryRecord } from '../../core/records';
import type { Commands } from '../ui/commands';
import { chooseRoot, chooseRootOf } from '../ui/folders';
import { inform, mention } from '../ui/messages';
import { linesOf, withTilde } from '../ui/words';
import { EDIT_SCHEME, itemAmong, openItem } from './items';
import type { MemoryLink } from './memoryLink';

const REACHES = [
  { label: 'For This Project', personal: false },
  { label: 'Personal', description: 'holds in every project', personal: true },
];

export function noteCommands(memory: MemoryLink): Commands {
  const remember = async (folder: string, textFor: (personal: boolean) => string): Promise<void> => {
    const options = { placeHolder: 'Where does this note hold?', ignoreFocusOut: true };
    const reach = await vscode.window.showQuickPick(REACHES, options);
    if (!reach) return;
    const text = textFor(reach.personal);
    tellOfOmissions(text, await memory.change({ folder }, 'remember', { text, personal: reach.personal }));
    mention('Remembered');
  };
  const pin = (subjects: readonly string[], pinned: boolean): Promise<unknown> => {
    const item = itemAmong(subjects);
    return memory.change(item, 'editNote', { id: item.id, pinned });
  };
  return {
    newNote: async (subjects) => {
      const folder = await chooseRoot(subjects);
      if (!folder) return;
      const text = await vscode.window.showInputBox({ prompt: 'What should your agents know?', ignoreFocusOut: true });
      if (text?.trim()) await remember(folder, () => text);
    },
    rememberSelection: async () => {
      const { document, selection } = vscode.window.activeTextEditor ?? {};
      const text = document?.getText(selection);
      if (!document || !selection || !text?.trim()) return inform('Select some text first.');
      const { uri } = document;
      const folder = await chooseRootOf(uri);
      if (!folder) return;
      await remember(folder, (personal) => {
        if (uri.scheme !== 'file') return text;
        // In another project, a relative path would name another file.
        const isElsewhere = personal || !vscode.workspace.getWorkspaceFolder(uri);
        const file = isElsewhere
          ? withTilde(uri.fsPath)
          : relative(projectOf(folder).root, realPath(uri.fsPath)).replaceAll(sep, '/');
        return `${file}:${linesOf(selection)}\n${text}`;
      });
    },
    editNote: (subjects) => openItem(itemAmong(subjects), EDIT_SCHEME),
    pinNote: (subjects) => pin(subjects, true),
    unpinNote: (subjects) => pin(subjects, false),
  };
}

export function tellOfOmissions(written: string, stored: MemoryRecord): void {
  if (stored.text !== written.trim()) inform('The note was stored without what is private or looks like a secret.');
}
