import { startPace } from '../core/pace';
import { isInside, isKeyOf, type Project } from '../core/project';
import { withFreeId } from './importing';
import type { Library } from './library';
import { addDismissal, dismissalsIn } from './store/dismissed';
import { storedProjects } from './store/projectFolders';

/** Gives a project the memory that it had at the path `from`, and returns how many records that was. */
export async function reunite(library: Library, project: Project, from: string): Promise<number> {
  const old = storedProjects(library.paths).find(({ key }) => isKeyOf(key, from) && key !== project.key);
  if (!old) throw new Error(`No other memory is stored for ${from}. \`harness-hub projects\` lists what is.`);
  // A plain folder that has since become a repository is still there, and is this very project.
  if (old.exists && !isInside(project.root, old.key))
    throw new Error(`${old.key} is still there, so it keeps its memory.`);

  const [source] = await library.filesFor(old);
  const { forgotten, folder } = library.projects.open(project.key);
  forgotten.addFrom(source.forgotten);
  for (const dismissal of dismissalsIn(source.folder)) addDismissal(folder, dismissal);
  await library.projects.save(source);
  const oldRoot = old.key.replace(/[\\/]\.git$/, '');
  const total = source.store.catalog.size;
  const pace = startPace();
  for (let position = 0; position < total; position++) {
    await pace();
    const record = library.projects.open(old.key).store.catalog.recordAt(position);
    const cwd =
      record.cwd && isInside(oldRoot, record.cwd) ? project.root + record.cwd.slice(oldRoot.length) : record.cwd;
    const files = library.projects.open(project.key);
    library.addOnce(
      project.key,
      withFreeId({ record: { ...record, cwd }, contentId: () => `${record.id}-moved` }, files),
    );
    if (files.store.isFull) await library.projects.save(files);
  }
  await library.projects.save(library.projects.open(project.key));
  await library.projects.erase(old.key, { keepMarks: false });
  library.answers.clear();
  return total;
}
