import { projectOf, realPath } from '../../core/project';
import type { Context } from '../context';
import { type Commands, uriAmong } from '../ui/commands';
import { chooseRoot, chooseRootOf } from '../ui/folders';
import { inform } from '../ui/messages';
import { runInTerminal } from '../ui/terminal';
import { folderOfKey } from '../ui/words';
import { type Item, itemAmong, openItem } from './items';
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
  runInTerminal(await wiring.call('resumeLaunch', summary, project));
}
