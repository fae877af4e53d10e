import type { NoteStore } from '../core/team';
import type { Clone } from './clone';
import type { GitAccess } from './git';
import { noteFile, noteFoldersOf, PERSONAL_FOLDER, readNotes, type SharedNotes } from './noteFiles';
import { mergeOwnNotes, type NotePlace, receiveNotes } from './noteSync';
import type { Parcel } from './parcel';
import type { RemoteState } from './state';

const MOST_REFUSALS_SHOWN = 20;

/** Carries notes between memory and the clones. */
export class TeamNotes {
  /** By remote. */
  private readonly lastRead = new Map<string, { commit: string | undefined; shared: SharedNotes }>();

  constructor(private readonly store: NoteStore) {}

  /** Every project that has memory, and this one, which may have none yet. */
  async places(project: string, access: GitAccess): Promise<NotePlace[]> {
    const places: NotePlace[] = [];
    for (const key of new Set([project, ...this.store.projects()])) places.push(...(await this.placeOf(key, access)));
    return places.filter(({ key }) => this.store.isEnabled(key));
  }

  /** None where git fails, which must not pass for a project with no remote, whose notes would go. */
  async placeOf(key: string, access: GitAccess): Promise<NotePlace[]> {
    const folders = await noteFoldersOf(key, access).catch(() => undefined);
    access.signal.throwIfAborted();
    return folders ? [{ key, folders }] : [];
  }

  /** Takes in what the clone already holds, with no use of the network. */
  async receive(remote: RemoteState, clone: Clone, places: readonly NotePlace[]): Promise<void> {
    const shared = await this.read(remote, clone, remote.commit);
    remote.refusedNotes = shared.refused.slice(0, MOST_REFUSALS_SHOWN);
    const enabled = places.filter(({ key }) => this.store.isEnabled(key));
    if (remote.own) await mergeOwnNotes(this.store, remote, shared, this.withPersonal(enabled));
    else for (const place of enabled) await receiveNotes(this.store, remote, shared, place);
  }

  /** For the user's own remote. Returns whether that changed. */
  send(remote: RemoteState, clone: Clone, places: readonly NotePlace[]): Promise<boolean> {
    return clone.push(remote.commit, async ({ commit }) =>
      mergeOwnNotes(this.store, remote, await this.read(remote, clone, commit), this.withPersonal(places)),
    );
  }

  /** Removes the teammates' notes that came from a remote. */
  async drop(remote: RemoteState): Promise<void> {
    for (const key of remote.projects) {
      const copies = (await this.store.notesIn(key)).filter(({ team }) => team === remote.id);
      await this.store.change(key, [], copies);
    }
    remote.projects = [];
    this.lastRead.delete(remote.id);
  }

  /** A personal note goes to a team as a note of the project that it is published from. */
  async parcelOf(id: string, project: string, remote: RemoteState, access: GitAccess): Promise<Parcel> {
    const notes = [...(await this.store.notesIn(project)), ...(await this.store.notesIn(this.store.personal))];
    const note = notes.find((each) => each.id === id);
    if (!note) throw new Error(`There is no file, folder or note named ${id} here.`);
    if (note.author !== undefined) throw new Error(`That note is ${note.author}'s, so it is not yours to publish.`);
    const [folder] = remote.own && note.personal ? [PERSONAL_FOLDER] : await noteFoldersOf(project, access);
    if (!folder) throw new Error('This project has no git remote, by whose address a note finds it elsewhere.');
    const file = noteFile(folder, note, remote.own);
    return { kind: 'note', name: id, place: file.path, files: [file], leftOut: [] };
  }

  private withPersonal(places: readonly NotePlace[]): NotePlace[] {
    return [...places, { key: this.store.personal, folders: [PERSONAL_FOLDER] }];
  }

  private async read({ id }: RemoteState, clone: Clone, commit: string | undefined): Promise<SharedNotes> {
    const known = this.lastRead.get(id);
    if (known && known.commit === commit) return known.shared;
    const shared = await readNotes(clone, commit);
    this.lastRead.set(id, { commit, shared });
    return shared;
  }
}
