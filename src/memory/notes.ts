import { shortHash } from '../core/hash';
import type { Project } from '../core/project';
import type { MemoryRecord } from '../core/records';
import { sanitize } from '../core/text/sanitize';
import { scrubCopies } from './forgetting';
import type { Library } from './library';
import { PERSONAL } from './store/projectFolders';
import type { Visitor } from './visitor';

export interface NewNote {
  readonly text: string;
  readonly pinned?: boolean;
  readonly personal?: boolean;
}

const LONGEST_NOTE = 10_000;

export function remember(
  library: Library,
  { project, harness, session }: Visitor,
  note: NewNote,
  requestId: string,
): MemoryRecord {
  const record: MemoryRecord = {
    id: shortHash(requestId),
    session,
    harness,
    kind: 'note',
    time: new Date().toISOString(),
    text: noteText(note.text),
    branch: note.personal ? undefined : project.branch,
    pinned: note.pinned || undefined,
    personal: note.personal || undefined,
  };
  library.addOnce(note.personal ? PERSONAL : project.key, record);
  return record;
}

/** New text makes it a new decision, so it also gets a new time. The old text goes as if it were forgotten. */
export async function editNote(
  library: Library,
  project: Project,
  id: string,
  change: Omit<Partial<NewNote>, 'personal'>,
): Promise<MemoryRecord> {
  const files = (await library.filesFor(project)).find(({ store }) => store.has(id));
  const old = files?.store.get(id);
  if (!files || old?.kind !== 'note') throw new Error(`There is no note ${id} here.`);
  const text = change.text === undefined ? old.text : noteText(change.text);
  const isReworded = text !== old.text;
  if (isReworded && old.team) throw new Error(`This note follows ${old.author}'s. Store your own, or forget this one.`);
  const note = {
    ...old,
    text,
    time: isReworded ? new Date().toISOString() : old.time,
    pinned: (change.pinned ?? old.pinned) || undefined,
  };
  if (isReworded) {
    scrubCopies(library, files, [old]);
    files.forgotten.addWording(old);
  }
  files.store.commit([note]);
  if (isReworded) await library.projects.save(files);
  return note;
}

function noteText(written: string): string {
  if (written.length > LONGEST_NOTE)
    throw new Error(`A note can hold ${LONGEST_NOTE} characters; this has ${written.length}.`);
  const text = sanitize(written, 2 * LONGEST_NOTE);
  if (!text) throw new Error('The note is empty.');
  return text;
}
