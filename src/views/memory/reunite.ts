import { basename } from 'node:path';
import { projectOf } from '../../core/project';
import { plural } from '../../core/text/text';
import { confirm, inform, withProgress } from '../ui/messages';
import { pickOne } from '../ui/picks';
import { folderOfKey, projectName, withTilde } from '../ui/words';
import type { MemoryLink } from './memoryLink';

export async function reunite(memory: MemoryLink, folder: string): Promise<void> {
  const keys = await movedProjects(memory, folder);
  if (keys.length === 0) return inform('Every project that has a memory is still in its place.');
  const pathOf = (key: string): string => withTilde(folderOfKey(key));
  const from = await pickOne('Where was this project?', keys, (key) => [projectName(key), pathOf(key)]);
  if (!from) return;
  const question = `Give ${basename(folder)} the memory of ${pathOf(from)}?`;
  if (!(await confirm(question, ['The two memories become one, and cannot be parted again.'], 'Reunite'))) return;
  const count = await withProgress('Reuniting', () => memory.change({ folder }, 'reunite', { from }));
  inform(`This project now has the ${plural(count, 'record')} of ${pathOf(from)}.`);
}

/** The keys that a project may have had: of folders that are gone, or of itself before it became a repository. */
export async function movedProjects(memory: MemoryLink, folder: string): Promise<string[]> {
  const project = projectOf(folder);
  const stored = await memory.read({ folder }, 'projects', {});
  return stored.flatMap(({ key, exists }) => (key !== project.key && (!exists || key === project.root) ? key : []));
}
