import { basename } from 'node:path';
import { projectOf } from '../../core/project';
import { clip, plural } from '../../core/text/text';
import type { Commands } from '../ui/commands';
import { chooseRoot } from '../ui/folders';
import { confirm, withProgress } from '../ui/messages';
import { type Item, itemAmong } from './items';
import type { MemoryLink } from './memoryLink';
import type { NoteFiles } from './noteFiles';

const LONGEST_QUOTE = 200;
const FOR_GOOD = "This cannot be undone, and an import will not bring it back. A harness's own history is not changed.";

export function forgetCommands(memory: MemoryLink, noteFiles: NoteFiles): Commands {
  const forget = async (question: string, what: string, work: () => Promise<unknown>): Promise<void> => {
    if (!(await confirm(question, [what, FOR_GOOD], 'Forget'))) return;
    await withProgress('Forgetting', work);
    await noteFiles.closeForgotten();
  };
  return {
    forget: async (subjects) => {
      const item = itemAmong(subjects);
      const { what, quote } = await describe(memory, item);
      await forget(`Forget this ${what}?`, clip(quote, LONGEST_QUOTE), () =>
        memory.change(item, 'forget', { ids: [item.id], wholeSessions: item.kind === 'session' }),
      );
    },
    forgetProject: async (subjects) => {
      const folder = await chooseRoot(subjects);
      if (!folder) return;
      const what = 'All of its sessions and notes go, in every worktree. Personal notes stay.';
      await forget(`Forget everything about ${basename(projectOf(folder).root)}?`, what, () =>
        memory.change({ folder }, 'forgetProject', {}),
      );
    },
  };
}

async function describe(memory: MemoryLink, item: Item): Promise<{ what: string; quote: string }> {
  const record = await memory.recordOf(item);
  if (!record) throw new Error('This is no longer in memory.');
  if (item.kind === 'session') {
    const { summary } = await memory.read(item, 'session', { id: item.id, limit: 0 });
    return { what: `session and its ${plural(summary.records, 'record')}`, quote: summary.goal };
  }
  const what = record.kind === 'tool' ? 'tool call' : record.kind;
  return { what: record.personal ? 'personal note, in every project' : what, quote: record.text };
}
