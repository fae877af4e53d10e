import type { HubPaths } from '../core/paths';
import type {
  AssetDiff,
  AssetKind,
  AssetLinks,
  AssetName,
  NoteStore,
  Publishable,
  PublishPreview,
  TeamReport,
  TeamStatus,
} from '../core/team';
import { checkedUrl } from './address';
import { TeamNotes } from './notes';
import { preview, publish } from './publishing';
import { findAsset, findRemote, readRemotes } from './state';
import { statusOf } from './status';
import { Turns } from './turns';
import { type Asker, type Lasting, Work } from './work';

/** A background pull is not waited for, and gives way to whatever is. */
interface PullScope {
  readonly kinds?: readonly AssetKind[];
  readonly inBackground?: boolean;
  /** Only takes in the notes that the clones hold for the requester's project. */
  readonly offline?: boolean;
}

const GIT_SECONDS = { asked: 60, background: 20 };

/** All that the user can ask of the joined remotes, one request at a time. */
export class Team {
  private readonly the: Lasting;
  private readonly turns = new Turns();

  constructor(paths: HubPaths, links: AssetLinks, store: NoteStore) {
    this.the = { paths, links, notes: new TeamNotes(store), pulls: new Map() };
  }

  status(): TeamStatus {
    const { paths, pulls } = this.the;
    return statusOf(paths, readRemotes(paths), pulls);
  }

  join(by: Asker, typed: string, marks: { trust?: boolean; own?: boolean }): Promise<TeamReport> {
    return this.report(by, async (work) => {
      const remote = await work.add(checkedUrl(typed, by.folder));
      if (marks.own) await this.the.notes.drop(remote);
      remote.trusted = marks.trust ?? remote.trusted;
      remote.own = marks.own ?? remote.own;
      await work.pull(remote);
    });
  }

  leave(by: Asker, name: string | undefined): Promise<TeamReport> {
    return this.report(by, (work) => work.remove(findRemote(work.remotes, name)));
  }

  pull(by: Asker, name: string | undefined, { kinds, inBackground, offline }: PullScope = {}): Promise<TeamReport> {
    const pullAll = async (work: Work): Promise<void> => {
      const { remotes } = work;
      for (const remote of name || remotes.length === 0 ? [findRemote(remotes, name)] : remotes)
        await (offline ? work.pullOffline(remote) : work.pull(remote, kinds));
    };
    return this.report(by, pullAll, inBackground);
  }

  preview(by: Asker, what: Publishable, name: string | undefined): Promise<PublishPreview> {
    return this.inTurn(by, (work) => preview(work, findRemote(work.remotes, name), what));
  }

  async publish(
    by: Asker,
    what: Publishable,
    to: { remote?: string; fingerprint?: string },
  ): Promise<TeamReport & { changed: boolean }> {
    let changed = false;
    const report = await this.report(by, async (work) => {
      changed = await publish(work, findRemote(work.remotes, to.remote), what, to.fingerprint);
    });
    return { ...report, changed };
  }

  diff(by: Asker, name: AssetName): Promise<AssetDiff> {
    return this.inTurn(by, (work) => {
      const [remote, asset] = findAsset(work.remotes, name);
      return work.reviewOf(remote).diff(asset);
    });
  }

  decide(
    by: Asker,
    decision: 'accept' | 'reject' | 'rollBack',
    name: AssetName & { version?: string },
  ): Promise<TeamReport> {
    return this.report(by, async (work) => {
      const [remote, asset] = findAsset(work.remotes, name);
      await work.reviewOf(remote)[decision](asset, name.version);
    });
  }

  trust(by: Asker, name: string | undefined, trusted: boolean): Promise<TeamReport> {
    return this.report(by, async (work) => {
      const remote = findRemote(work.remotes, name);
      remote.trusted = trusted;
      if (trusted) work.notices.push(...(await work.reviewOf(remote).acceptPending()));
    });
  }

  /** Ends every git that is running. */
  close(): Promise<void> {
    return this.turns.close();
  }

  private async report(by: Asker, job: (work: Work) => Promise<void>, inBackground = false): Promise<TeamReport> {
    const { notices } = await this.inTurn(by, (work) => job(work).then(() => work), inBackground);
    return { ...this.status(), notices };
  }

  private inTurn<T>(by: Asker, job: (work: Work) => Promise<T>, inBackground = false): Promise<T> {
    return this.turns.take(inBackground, async (signal) => {
      const seconds = GIT_SECONDS[inBackground ? 'background' : 'asked'];
      const work = new Work(this.the, by, { env: by.env, signal, seconds, isAttended: !inBackground });
      try {
        return await job(work);
      } finally {
        work.finish();
      }
    });
  }
}
