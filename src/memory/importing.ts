import { messageOf } from '../core/errors';
import { startPace } from '../core/pace';
import type { Project } from '../core/project';
import type { ImportTally, MemoryRecord } from '../core/records';
import { essenceOf } from './essence';
import { type ImportedLine, readImportedLine } from './importedLine';
import type { Library } from './library';
import { PERSONAL } from './store/projectFolders';
import type { ProjectFiles } from './store/projects';
import { exactTerm } from './store/segment';

export interface Import {
  /** In the export format. */
  readonly lines: readonly string[];
  /** The harness in whose own history they were found. Without one, they are from a file that the user named. */
  readonly historyOf?: string;
  /** While more are to come, these need not be searchable yet. */
  readonly more?: boolean;
  readonly includeForgotten?: boolean;
}

/** `vet` throws for a record that the caller may not add. */
export async function importLines(
  library: Library,
  project: Project,
  given: Import,
  vet: (record: MemoryRecord) => void,
): Promise<ImportTally> {
  const tally: ImportTally = { added: 0, duplicates: 0, forgotten: 0, rejected: [] };
  await library.drainSpool();
  // An index that is being rebuilt could hide a duplicate.
  await library.rebuilding(project);
  const pace = startPace();
  for (const [index, text] of given.lines.entries()) {
    await pace();
    let line: ImportedLine;
    try {
      line = readImportedLine(text);
      vet(line.record);
    } catch (error) {
      tally.rejected.push({ index, reason: messageOf(error) });
      continue;
    }
    const files = library.projects.open(line.record.personal ? PERSONAL : project.key);
    const fate = add(line, files, given);
    tally[fate === 'added' ? 'added' : 'duplicates']++;
    if (fate === 'forgotten') tally.forgotten++;
    if (files.store.isFull) await library.projects.save(files);
  }
  if (!given.more) await library.filesFor(project);
  return tally;
}

/** Two files may each number their records from 1. A record whose id is taken by another gets one of its own. */
export function withFreeId({ record, contentId }: ImportedLine, { store }: ProjectFiles): MemoryRecord {
  const holder = store.get(record.id);
  return !holder || essenceOf(holder) === essenceOf(record) ? record : { ...record, id: contentId() };
}

function add(line: ImportedLine, files: ProjectFiles, given: Import): 'added' | 'known' | 'forgotten' {
  const { store, forgotten } = files;
  const record = withFreeId(line, files);
  // A hook may have captured the same thing under another id.
  const wasCaptured =
    line.occurrence !== undefined && store.countOf(exactTerm.essence(essenceOf(record))) >= line.occurrence;
  if (wasCaptured || store.has(record.id)) return 'known';
  const isForgotten = forgotten.covers(record) || (given.historyOf !== undefined && forgotten.coversHistory(record));
  if (isForgotten && !given.includeForgotten) return 'forgotten';
  store.commit([record], given.more);
  return 'added';
}
