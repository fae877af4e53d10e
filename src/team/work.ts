import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../core/errors';
import { makePrivateFolder } from '../core/files/privateFiles';
import { shortHash } from '../core/hash';
import type { Environment } from '../core/machine';
import type { HubPaths } from '../core/paths';
import { ASSET_KINDS, type AssetKind, type AssetLinks } from '../core/team';
import { identityOf, withoutCredentials } from './address';
import { Clone } from './clone';
import type { GitAccess } from './git';
import type { TeamNotes } from './notes';
import { withOffers } from './offers';
import { Review } from './review';
import { type RemoteState, readRemotes, saveRemotes } from './state';

/** Who asks, and from where. */
export interface Asker {
  readonly env: Environment;
  readonly folder: string;
  /** The key of that folder's project. */
  readonly project: string;
}

/** What outlasts a turn. */
export interface Lasting {
  readonly paths: HubPaths;
  readonly links: AssetLinks;
  readonly notes: TeamNotes;
  /** By remote, the time of the last pull that worked. It is not saved, since a pull that finds nothing writes nothing. */
  readonly pulls: Map<string, string>;
}

/** One request's turn at the remotes: their state as it changes, and their clones. */
export class Work {
  readonly remotes: RemoteState[];
  /** Sentences for the user. */
  readonly notices: string[] = [];
  private mustRelink = false;

  constructor(
    readonly the: Lasting,
    readonly by: Asker,
    readonly access: GitAccess,
  ) {
    this.remotes = readRemotes(the.paths);
  }

  cloneOf(remote: RemoteState): Clone {
    return new Clone(this.folderOf(remote), this.access);
  }

  reviewOf(remote: RemoteState): Review {
    const { paths, links } = this.the;
    const onInstalled = (): void => {
      this.mustRelink = true;
      saveRemotes(paths, this.remotes);
    };
    return new Review(remote, this.cloneOf(remote), { paths, ownSkill: links.ownSkill, onInstalled });
  }

  /** A remote that is joined already only takes this form of its address. */
  async add(url: string): Promise<RemoteState> {
    const [id, shown] = [shortHash(identityOf(url)), withoutCredentials(url)];
    const known = this.remotes.find((remote) => remote.id === id);
    if (known) {
      await this.cloneOf(known).moveTo(url);
      return Object.assign(known, { url: shown });
    }
    const base = /(\w[\w.-]*?)(?:[\\/]?\.git)?[\\/]*$/.exec(shown)?.[1] ?? 'team';
    const name = this.remotes.some((other) => other.name === base) ? `${base}-${id.slice(-4)}` : base;
    const remote = { id, name, url: shown, trusted: false, own: false, assets: [], projects: [], synced: {} };
    await this.removeClone(remote);
    makePrivateFolder(this.folderOf(remote));
    try {
      await this.cloneOf(remote).create(url);
    } catch (error) {
      await this.removeClone(remote);
      throw error;
    }
    this.remotes.push(remote);
    return remote;
  }

  async remove(remote: RemoteState): Promise<void> {
    await this.reviewOf(remote).removeAll();
    await this.the.notes.drop(remote);
    this.remotes.splice(this.remotes.indexOf(remote), 1);
    await this.removeClone(remote);
  }

  /** Notes come with skills. A failure becomes the remote's status. */
  async pull(remote: RemoteState, kinds: readonly AssetKind[] = ASSET_KINDS): Promise<void> {
    try {
      const clone = this.cloneOf(remote);
      const { commit } = await clone.fetch(remote.commit);
      remote.assets = await withOffers(clone, commit, kinds, remote.assets);
      if (commit !== remote.commit) Object.assign(remote, { commit, changed: new Date().toISOString() });
      if (remote.trusted) this.notices.push(...(await this.reviewOf(remote).acceptPending(kinds)));
      if (kinds.includes('skill')) await this.exchangeNotes(remote, clone);
      remote.failure = undefined;
      this.the.pulls.set(remote.id, new Date().toISOString());
    } catch (error) {
      this.access.signal.throwIfAborted();
      remote.failure = messageOf(error);
    }
  }

  /** Takes in the notes that the clone holds for the asker's project. */
  async pullOffline(remote: RemoteState): Promise<void> {
    const { notes } = this.the;
    await notes.receive(remote, this.cloneOf(remote), await notes.placeOf(this.by.project, this.access));
  }

  /** Saves and links what was done, even if a failure followed it. */
  finish(): void {
    saveRemotes(this.the.paths, this.remotes);
    if (this.mustRelink) this.notices.push(...this.the.links.relink());
  }

  private async exchangeNotes(remote: RemoteState, clone: Clone): Promise<void> {
    const { notes } = this.the;
    const places = await notes.places(this.by.project, this.access);
    await notes.receive(remote, clone, places);
    if (!remote.own || !(await notes.send(remote, clone, places))) return;
    // Reading them back records them as agreed, which tells a later edit here from one there.
    remote.commit = (await clone.fetch()).commit;
    await notes.receive(remote, clone, places);
  }

  private removeClone(remote: RemoteState): Promise<void> {
    return rm(this.folderOf(remote), { recursive: true, force: true, maxRetries: 3 });
  }

  private folderOf({ id }: RemoteState): string {
    return join(this.the.paths.team, 'remotes', `${id}.git`);
  }
}
