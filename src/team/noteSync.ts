import { shortHash } from '../core/hash';
import type { MemoryRecord } from '../core/records';
import type { NoteStore } from '../core/team';
import { printable } from '../core/text/text';
import type { Edit } from './clone';
import {
  LONGEST_NOTE,
  noteFile,
  notePath,
  PERSONAL_FOLDER,
  type SharedNote,
  type SharedNotes,
  sharedIdOf,
} from './noteFiles';
import type { RemoteState } from './state';

type Changes = Omit<Edit, 'subject'>;

/** A project, with its folders in any remote. */
export interface NotePlace {
  readonly key: string;
  readonly folders: readonly string[];
}

/**
 * Makes a project's copies of teammates' notes follow the remote. A copy has an id of its own, so that no file can
 * replace a note of the user's, and it takes from the file neither a pin nor a place among the personal notes.
 */
export async function receiveNotes(
  store: NoteStore,
  remote: RemoteState,
  shared: SharedNotes,
  { key, folders }: NotePlace,
): Promise<void> {
  const offered = notesUnder(folders, shared);
  if (offered.size === 0 && !remote.projects.includes(key)) return;
  const local = await store.notesIn(key);
  const byId = new Map(local.map((note) => [sharedIdOf(note.id), note]));
  const wanted = [...offered.values()].flatMap(({ id, text, time, harness, author, isRefused }): MemoryRecord[] => {
    const original: MemoryRecord = { id, session: '', harness, kind: 'note', time, text };
    const copy = { ...original, id: shortHash('team', id), text: printable(text), author, team: remote.id };
    const held = byId.get(copy.id);
    if (isRefused) return held ? [held] : [];
    const isAnothers = byId.has(id) || (held?.team ?? remote.id) !== remote.id;
    const isForgotten = store.isForgotten(key, original) || store.isForgotten(key, copy);
    return isAnothers || isForgotten ? [] : [{ ...copy, pinned: held?.pinned }];
  });
  const ids = new Set(wanted.map(({ id }) => id));
  const put = wanted.filter(({ id, text, author, team }) => {
    const held = byId.get(id);
    return held?.text !== text || held.author !== author || held.team !== team;
  });
  const removed = local.filter(({ id, team }) => team === remote.id && !ids.has(id));
  if (!remote.projects.includes(key)) remote.projects.push(key);
  await store.change(key, put, removed);
}

/**
 * Merges the user's notes with those of their own remote, and returns what that remote lacks. A change on one side
 * wins over none, the later of two changes wins, and forgetting wins over all.
 */
export async function mergeOwnNotes(
  store: NoteStore,
  remote: RemoteState,
  shared: SharedNotes,
  places: readonly NotePlace[],
): Promise<Edit | undefined> {
  const edits: Changes[] = [];
  for (const place of places) if (place.folders.length > 0) edits.push(await mergePlace(store, remote, shared, place));
  // Two clones of one project may both have something to say of a note.
  const remove = new Set(edits.flatMap((edit) => edit.remove));
  const write = edits.flatMap((edit) => edit.write).filter(({ path }) => !remove.has(path));
  return remove.size + write.length > 0 ? { subject: 'Carry notes', remove: [...remove], write } : undefined;
}

async function mergePlace(
  store: NoteStore,
  { synced }: RemoteState,
  shared: SharedNotes,
  { key, folders }: NotePlace,
): Promise<Changes> {
  const theirs = notesUnder(folders, shared);
  // Only an import can make a longer note, which would come back shortened.
  const own = (await store.notesIn(key)).filter(({ author, text }) => !author && text.length <= LONGEST_NOTE);
  const ours = new Map(own.map((note) => [sharedIdOf(note.id), note]));
  const onlyOurs = own.filter(({ id }) => !theirs.has(sharedIdOf(id)));
  const isDeleted = ({ id }: MemoryRecord): boolean => folders.some((each) => shared.deleted.has(notePath(each, id)));
  const write = onlyOurs.flatMap((note) => (isDeleted(note) ? [] : noteFile(folders[0] as string, note, true)));
  const remove: string[] = [];
  const put: MemoryRecord[] = [];
  for (const [id, there] of theirs) {
    const here = ours.get(id);
    const mark = shortHash(key, id);
    if (!here && store.isForgotten(key, recordOf(there))) remove.push(notePath(there.folder, id));
    else if (there.isRefused) continue;
    else if (here && isAhead(here, there, synced[mark])) write.push(noteFile(there.folder, here, true));
    else {
      if (!here || hashOf(here) !== hashOf(there)) put.push(recordOf(there, here));
      synced[mark] = hashOf(there);
    }
  }
  await store.change(key, put, onlyOurs.filter(isDeleted));
  return { remove, write };
}

function notesUnder(folders: readonly string[], { notes }: SharedNotes): Map<string, SharedNote> {
  return new Map(notes.filter(({ folder }) => folders.includes(folder)).map((note) => [note.id, note]));
}

function isAhead(here: MemoryRecord, there: SharedNote, synced: string | undefined): boolean {
  if (hashOf(here) === hashOf(there) || hashOf(here) === synced) return false;
  return hashOf(there) === synced || here.time > there.time;
}

function hashOf({ text, pinned }: Pick<MemoryRecord, 'text' | 'pinned'>): string {
  return shortHash(text.replace(/\r\n?/g, '\n'), `${!!pinned}`);
}

function recordOf({ id, harness, time, text, pinned, folder }: SharedNote, held?: MemoryRecord): MemoryRecord {
  const personal = folder === PERSONAL_FOLDER || undefined;
  return { id, session: '', harness, kind: 'note', ...held, time, text, pinned, personal };
}
