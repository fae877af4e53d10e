import * as vscode from 'vscode';
import { projectOf, realPath } from '../../core/project';
import type { Context } from '../context';
import type { Commands } from '../ui/commands';
import { chooseRoot, chooseRootOf } from '../ui/folders';
import { inform } from '../ui/messages';
import { folderOfKey } from '../ui/words';
import { type Item, itemAmong, openItem, uriAmong } from './items';
import type { MemoryLink } from './memoryLink';
import { reunite } from './reunite';
import { searchMemory } from './searchPicker';

export function memoryCommands(context: Context, memory: MemoryLink): Commands {
  return {
    searchMemory: async (subjects) => {
      const folder = await chooseRoot(subjects);
      if (folder) await searchMemory(context, memory, folder, {});
    },
    askAboutFile: async (subjects) => {
      const file = uriAmong(subjects, 'file');
      if (!file) return inform('Open a file first.');
      const folder = await chooseRootOf(file);
      if (folder) await searchMemory(context, memory, folder, { file: realPath(file.fsPath) });
    },
    openMemory: (subjects) => openItem(itemAmong(subjects)),
    openSession: (subjects) => openItem({ ...itemAmong(subjects), kind: 'session' }),
    showInjected: (subjects) => openItem({ ...itemAmong(subjects), kind: 'injected' }),
    resumeSession: (subjects) => resumeSession(context, memory, itemAmong(subjects)),
    reunite: async (subjects) => {
      const folder = await chooseRoot(subjects);
      if (folder) await reunite(memory, folder);
    },
  };
}

async function resumeSession({ wiring }: Context, memory: MemoryLink, item: Item): Promise<void> {
  const { summary } = await memory.read(item, 'session', { id: item.id, limit: 0 });
  const { projectKey: key } = item;
  const project = key ? { key, root: folderOfKey(key) } : projectOf(item.folder);
  const { name, program, args, folder } = await wiring.call('resumeLaunch', summary, project);
  // The program is the terminal's own process, so no shell reads its arguments. A reload must not start it again.
  const cwd = vscode.Uri.file(folder);
  vscode.window.createTerminal({ name, shellPath: program, shellArgs: args, cwd, isTransient: true }).show();
}
