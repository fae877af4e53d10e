import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../core/errors';
import { shortHash } from '../core/hash';
import type { Environment } from '../core/machine';
import type { HubPaths } from '../core/paths';
import { makePrivateFolder } from '../core/privateFiles';
import { isInside } from '../core/project';
import {
  ASSET_KINDS,
  type AssetDiff,
  type AssetKind,
  type AssetLinks,
  type AssetName,
  type NoteStore,
  type Publishable,
  type PublishPreview,
  type TeamReport,
  type TeamStatus,
} from '../core/team';
import { checkedUrl, identityOf, withoutCredentials } from './address';
import { Clone } from './clone';
import type { GitAccess } from './git';
import { Unfit } from './layout';
import { TeamNotes } from './notes';
import { withOffers } from './offers';
import { inspect, type Parcel, parcelAt } from './parcel';
import { Review } from './review';
import { type AssetState, findAsset, findRemote, REMOVED, type RemoteState, readRemotes, saveRemotes } from './state';
import { statusOf } from './status';
import { Turns } from './turns';

/** Who asks, and from where. */
export interface Asker {
  readonly env: Environment;
  readonly folder: string;
  /** The key of that folder's project. */
  readonly project: string;
}

/** Notes come with skills. A background pull is not waited for, and gives way to whatever is. */
export interface PullScope {
  readonly kinds: readonly AssetKind[];
  readonly inBackground?: boolean;
  /** Only takes in the notes that the clones hold for the requester's project. */
  readonly offline?: boolean;
}

/** One request's turn at the remotes. */
interface Work {
  readonly by: Asker;
  readonly access: GitAccess;
  readonly remotes: RemoteState[];
  readonly notices: string[];
  cloneOf(remote: RemoteState): Clone;
  reviewOf(remote: RemoteState): Review;
}

const EVERYTHING: PullScope = { kinds: ASSET_KINDS };
const GIT_SECONDS = { asked: 60, background: 20 };

/** The joined remotes, and all that the user can do with them. */
export class Team {
  private readonly notes: TeamNotes;
  private readonly turns = new Turns();
  /** By remote. It is not saved, since a pull that finds nothing writes nothing. */
  private readonly pulls = new Map<string, string>();

  constructor(
    private readonly paths: HubPaths,
    private readonly links: AssetLinks,
    store: NoteStore,
  ) {
    this.notes = new TeamNotes(store);
  }

  status(): TeamStatus {
    return statusOf(this.paths, readRemotes(this.paths), this.pulls);
  }

  join(by: Asker, typed: string, marks: { trust?: boolean; own?: boolean }): Promise<TeamReport> {
    return this.report(by, async (work) => {
      const url = checkedUrl(typed, by.folder);
      const known = work.remotes.find(({ id }) => id === shortHash(identityOf(url)));
      if (known) await work.cloneOf(known).moveTo(url);
      const remote = known ?? (await this.add(work, url));
      if (marks.own) await this.notes.drop(remote);
      remote.url = withoutCredentials(url);
      remote.trusted = marks.trust ?? remote.trusted;
      remote.own = marks.own ?? remote.own;
      await this.pullFrom(work, remote, EVERYTHING);
    });
  }

  leave(by: Asker, name: string | undefined): Promise<TeamReport> {
    return this.report(by, async ({ remotes, reviewOf }) => {
      const remote = findRemote(remotes, name);
      await reviewOf(remote).removeAll();
      await this.notes.drop(remote);
      remotes.splice(remotes.indexOf(remote), 1);
      await rm(this.folderOf(remote), { recursive: true, force: true });
    });
  }

  pull(by: Asker, name: string | undefined, scope = EVERYTHING): Promise<TeamReport> {
    const pullAll = async (work: Work): Promise<void> => {
      const { remotes, access } = work;
      for (const remote of name || remotes.length === 0 ? [findRemote(remotes, name)] : remotes) {
        if (!scope.offline) await this.pullFrom(work, remote, scope);
        else await this.notes.receive(remote, work.cloneOf(remote), [await this.notes.placeOf(by.project, access)]);
      }
    };
    return this.report(by, pullAll, scope.inBackground);
  }

  preview(by: Asker, what: Publishable, name: string | undefined): Promise<PublishPreview> {
    return this.inTurn(by, async (work) => {
      const remote = findRemote(work.remotes, name);
      const parcel = await this.parcelOf(work, remote, what);
      const offered = assetOf(remote, parcel)?.offered;
      const replaces = offered?.version === REMOVED ? undefined : offered?.author;
      const { kind, leftOut } = parcel;
      return {
        remote: remote.name,
        url: remote.url,
        kind,
        name: parcel.name,
        leftOut,
        replaces,
        ...(await inspect(parcel)),
      };
    });
  }

  async publish(
    by: Asker,
    what: Publishable,
    to: { remote?: string; fingerprint?: string },
  ): Promise<TeamReport & { changed: boolean }> {
    let changed = false;
    const report = await this.report(by, async (work) => {
      const remote = findRemote(work.remotes, to.remote);
      const parcel = await this.parcelOf(work, remote, what);
      const { secrets, fingerprint } = await inspect(parcel);
      const places = secrets.map(({ path, line }) => `${path}:${line}`).join(', ');
      if (places) throw new Error(`Nothing was published, because a secret seems to be at ${places}.`);
      if (fingerprint !== (to.fingerprint ?? fingerprint))
        throw new Error(`Nothing was published, because ${parcel.name} has changed since its preview.`);
      const clone = work.cloneOf(remote);
      const edit = {
        subject: `Publish the ${parcel.kind} ${parcel.name}`,
        remove: [parcel.place],
        write: parcel.files,
      };
      changed = await clone.push(remote.commit, async () => edit);
      const version = await clone.lastCommitted(parcel.place);
      await this.pullFrom(work, remote, EVERYTHING);
      const asset = assetOf(remote, parcel);
      // A teammate may have pushed another version since, which must still wait for review.
      if (asset?.offered.version !== version) return;
      // Installing a draft is an act of its own.
      if ('path' in what && isInside(this.paths.drafts, what.path)) asset.rejected = version;
      else await this.adopt(work, remote, asset);
    });
    return { ...report, changed };
  }

  diff(by: Asker, name: AssetName): Promise<AssetDiff> {
    return this.inTurn(by, ({ remotes, reviewOf }) => {
      const [remote, asset] = findAsset(remotes, name);
      return reviewOf(remote).diff(asset);
    });
  }

  decide(
    by: Asker,
    decision: 'accept' | 'reject' | 'rollBack',
    name: AssetName & { version?: string },
  ): Promise<TeamReport> {
    return this.report(by, async ({ remotes, reviewOf }) => {
      const [remote, asset] = findAsset(remotes, name);
      await reviewOf(remote)[decision](asset, name.version);
    });
  }

  trust(by: Asker, name: string | undefined, trusted: boolean): Promise<TeamReport> {
    return this.report(by, async ({ remotes, reviewOf, notices }) => {
      const remote = findRemote(remotes, name);
      remote.trusted = trusted;
      if (trusted) notices.push(...(await reviewOf(remote).acceptPending()));
    });
  }

  /** Ends every git that is running. */
  close(): Promise<void> {
    return this.turns.close();
  }

  private async add({ remotes, cloneOf }: Work, url: string): Promise<RemoteState> {
    const id = shortHash(identityOf(url));
    const shown = withoutCredentials(url);
    const base = /(\w[\w.-]*?)(?:[\\/]?\.git)?[\\/]*$/.exec(shown)?.[1] ?? 'team';
    const name = remotes.some((other) => other.name === base) ? `${base}-${id.slice(-4)}` : base;
    const remote = { id, name, url: shown, trusted: false, own: false, assets: [], projects: [], synced: {} };
    const clear = (): Promise<void> => rm(this.folderOf(remote), { recursive: true, force: true, maxRetries: 3 });
    await clear();
    makePrivateFolder(this.folderOf(remote));
    try {
      await cloneOf(remote).create(url);
    } catch (error) {
      await clear();
      throw error;
    }
    remotes.push(remote);
    return remote;
  }

  /** A failure becomes the remote's status. */
  private async pullFrom(work: Work, remote: RemoteState, { kinds }: PullScope): Promise<void> {
    const clone = work.cloneOf(remote);
    try {
      const places = kinds.includes('skill') ? await this.notes.places(work.by.project, work.access) : undefined;
      const { commit } = await clone.fetch(remote.commit);
      remote.assets = await withOffers(clone, commit, kinds, remote.assets);
      if (commit !== remote.commit) Object.assign(remote, { commit, changed: new Date().toISOString() });
      if (remote.trusted) work.notices.push(...(await work.reviewOf(remote).acceptPending(kinds)));
      if (places) await this.notes.receive(remote, clone, places);
      if (places && remote.own && (await this.notes.send(remote, clone, places))) {
        // Reading them back records them as agreed, which tells a later edit here from one there.
        remote.commit = (await clone.fetch()).commit;
        await this.notes.receive(remote, clone, places);
      }
      remote.failure = undefined;
      this.pulls.set(remote.id, new Date().toISOString());
    } catch (error) {
      work.access.signal.throwIfAborted();
      remote.failure = messageOf(error);
    }
  }

  /** What the user published needs no review by them. Where their original holds the name, it stays the one in use. */
  private async adopt({ reviewOf }: Work, remote: RemoteState, asset: AssetState): Promise<void> {
    if (asset.accepted.at(-1)?.version === asset.offered.version) return;
    await reviewOf(remote)
      .accept(asset, asset.offered.version)
      .catch((error) => {
        if (!(error instanceof Unfit)) throw error;
        asset.rejected = asset.offered.version;
      });
  }

  private parcelOf({ by, access }: Work, remote: RemoteState, what: Publishable): Promise<Parcel> {
    return 'note' in what ? this.notes.parcelOf(what.note, by.project, remote, access) : parcelAt(what.path, what.kind);
  }

  private async report(by: Asker, job: (work: Work) => Promise<void>, inBackground = false): Promise<TeamReport> {
    const { notices } = await this.inTurn(by, (work) => job(work).then(() => work), inBackground);
    return { ...this.status(), notices };
  }

  /** What was done before a failure is saved and linked too. */
  private inTurn<T>(by: Asker, job: (work: Work) => Promise<T>, inBackground = false): Promise<T> {
    return this.turns.take(inBackground, async (signal) => {
      const { paths, links } = this;
      const access = { env: by.env, signal, seconds: GIT_SECONDS[inBackground ? 'background' : 'asked'] };
      const remotes = readRemotes(paths);
      const notices: string[] = [];
      let mustRelink = false;
      const onInstalled = (): void => {
        mustRelink = true;
        saveRemotes(paths, remotes);
      };
      const cloneOf = (remote: RemoteState): Clone => new Clone(this.folderOf(remote), access);
      const reviewOf = (remote: RemoteState): Review =>
        new Review(remote, cloneOf(remote), { paths, ownSkill: links.ownSkill, onInstalled });
      try {
        return await job({ by, access, remotes, notices, cloneOf, reviewOf });
      } finally {
        saveRemotes(paths, remotes);
        if (mustRelink) notices.push(...links.relink());
      }
    });
  }

  private folderOf({ id }: Pick<RemoteState, 'id'>): string {
    return join(this.paths.team, 'remotes', `${id}.git`);
  }
}

function assetOf({ assets }: RemoteState, parcel: Parcel): AssetState | undefined {
  return assets.find(({ kind, name }) => kind === parcel.kind && name === parcel.name);
}
