import { startPace } from '../core/pace';
import type { MemoryRecord } from '../core/records';
import type { NoteStore } from '../core/team';
import { scrubCopies } from './forgetting';
import type { Library } from './library';
import { PERSONAL, storedProjects } from './store/projectFolders';

/** So many go into the journal with one write. */
const SLICE = 20;

/** Memory's notes, for the remotes that carry them. */
export function sharedNotes(library: Library, isEnabled: NoteStore['isEnabled']): NoteStore {
  return {
    personal: PERSONAL,
    isEnabled,
    projects: () => storedProjects(library.paths).flatMap(({ key, exists }) => (exists && key !== PERSONAL ? key : [])),

    async notesIn(key): Promise<MemoryRecord[]> {
      const { catalog } = (await library.projects.openWhole(key)).store;
      return catalog.notes.map((position) => catalog.recordAt(position));
    },

    isForgotten: (key, note) => library.projects.open(key).forgotten.coversNote(note),

    async change(key, put, removed): Promise<void> {
      if (put.length + removed.length === 0) return;
      const files = library.projects.open(key);
      const replaced = put.flatMap(({ id }) => files.store.get(id) ?? []);
      const outdated = [...removed, ...replaced.filter(({ kind }) => kind === 'note')];
      if (outdated.length > 0) scrubCopies(library, files, outdated);
      if (removed.length > 0) files.store.commit([{ forget: removed.map(({ id }) => id) }]);
      const pace = startPace();
      for (let at = 0; at < put.length; at += SLICE) {
        const { store, forgotten } = library.projects.open(key);
        // The user may have forgotten one meanwhile, and no note takes the place of another kind of record.
        const isFree = (id: string): boolean => !forgotten.hasId(id) && (store.get(id)?.kind ?? 'note') === 'note';
        store.commit(put.slice(at, at + SLICE).filter(({ id }) => isFree(id)));
        await pace();
      }
      if (outdated.length > 0) await library.projects.save(files);
    },
  };
}
