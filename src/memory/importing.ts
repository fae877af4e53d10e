import { setImmediate as nextTurn } from 'node:timers/promises';
import { messageOf } from '../core/errors';
import { isInside, isKeyOf, type Project } from '../core/project';
import type { ImportTally, MemoryRecord } from '../core/records';
import { essenceOf } from './essence';
import { type ImportedLine, readImportedLine } from './importedLine';
import { type Library, SLICE } from './library';
import { PERSONAL, storedProjects } from './store/projectFolders';
import type { ProjectFiles } from './store/projects';
import { exactTerm } from './store/segment';

/** Takes lines of the export format. While `more` are to come, they need not be searchable yet. */
export async function importLines(
  library: Library,
  project: Project,
  lines: readonly string[],
  more = false,
): Promise<ImportTally> {
  const tally: ImportTally = { added: 0, duplicates: 0, rejected: [] };
  await library.drainSpool();
  const { store } = library.projects.open(project.key);
  // An index that is being rebuilt could hide a duplicate.
  if (store.needsRepair) await library.projects.openWhole(project.key);
  for (const [index, text] of lines.entries()) {
    if (index % SLICE === 0) await nextTurn();
    let line: ImportedLine;
    try {
      line = readImportedLine(text);
    } catch (error) {
      tally.rejected.push({ index, reason: messageOf(error) });
      continue;
    }
    const files = library.projects.open(line.record.personal ? PERSONAL : project.key);
    const isAdded = !isKnown(line, files) && library.addOnce(files.key, withFreeId(line, files), more);
    tally[isAdded ? 'added' : 'duplicates']++;
    if (files.store.isFull) await library.projects.save(files);
  }
  if (!more) await library.filesFor(project);
  return tally;
}

/** Gives a project the memory that it had at the path `from`, and returns how many records that was. */
export async function reunite(library: Library, project: Project, from: string): Promise<number> {
  const old = storedProjects(library.paths).find(({ key }) => isKeyOf(key, from) && key !== project.key);
  if (!old) throw new Error(`No other memory is stored for ${from}. \`harness-hub projects\` lists what is.`);
  // A plain folder that has since become a repository is still there, and is this very project.
  if (old.exists && !isInside(project.root, old.key))
    throw new Error(`${old.key} is still there, so it keeps its memory.`);

  const [source] = await library.filesFor(old);
  library.projects.open(project.key).forgotten.addFrom(source.forgotten);
  await library.projects.save(source);
  const oldRoot = old.key.replace(/[\\/]\.git$/, '');
  const total = source.store.catalog.size;
  for (let position = 0; position < total; position++) {
    if (position % SLICE === 0) await nextTurn();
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

/** A hook may have captured the same thing under another id. */
function isKnown({ record, occurrence }: ImportedLine, { store, forgotten }: ProjectFiles): boolean {
  if (forgotten.covers(record)) return true;
  return occurrence !== undefined && store.countOf(exactTerm.essence(essenceOf(record))) >= occurrence;
}

/** Two files may each number their records from 1. A record whose id is taken by another gets one of its own. */
function withFreeId({ record, contentId }: ImportedLine, { store }: ProjectFiles): MemoryRecord {
  const holder = store.get(record.id);
  return !holder || essenceOf(holder) === essenceOf(record) ? record : { ...record, id: contentId() };
}
