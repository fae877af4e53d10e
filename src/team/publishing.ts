import { isInside } from '../core/project';
import type { Publishable, PublishPreview } from '../core/team';
import { Unfit } from './layout';
import { inspect, type Parcel, parcelAt } from './parcel';
import { type AssetState, REMOVED, type RemoteState } from './state';
import type { Work } from './work';

/** Returns whether the remote changed. With a preview's `fingerprint`, only that very content goes. */
export async function publish(
  work: Work,
  remote: RemoteState,
  what: Publishable,
  fingerprint?: string,
): Promise<boolean> {
  const parcel = await parcelOf(work, remote, what);
  const found = await inspect(parcel);
  const places = found.secrets.map(({ path, line }) => `${path}:${line}`).join(', ');
  if (places) throw new Error(`Nothing was published, because a secret seems to be at ${places}.`);
  if (found.fingerprint !== (fingerprint ?? found.fingerprint))
    throw new Error(`Nothing was published, because ${parcel.name} has changed since its preview.`);

  const clone = work.cloneOf(remote);
  const edit = { subject: `Publish the ${parcel.kind} ${parcel.name}`, remove: [parcel.place], write: parcel.files };
  const changed = await clone.push(remote.commit, async () => edit);
  const version = await clone.lastCommitted(parcel.place);
  await work.pull(remote);
  const asset = assetOf(remote, parcel);
  // A teammate may have pushed another version since, which must still wait for review.
  if (asset?.offered.version !== version) return changed;
  // Installing a draft is an act of its own.
  if ('path' in what && isInside(work.the.paths.drafts, what.path)) asset.rejected = version;
  else await adopt(work, remote, asset);
  return changed;
}

export async function preview(work: Work, remote: RemoteState, what: Publishable): Promise<PublishPreview> {
  const parcel = await parcelOf(work, remote, what);
  const offered = assetOf(remote, parcel)?.offered;
  const replaces = offered?.version === REMOVED ? undefined : offered?.author;
  const { kind, name, leftOut } = parcel;
  return { remote: remote.name, url: remote.url, kind, name, leftOut, replaces, ...(await inspect(parcel)) };
}

/** What the user published needs no review by them. Where their original holds the name, it stays the one in use. */
async function adopt(work: Work, remote: RemoteState, asset: AssetState): Promise<void> {
  if (asset.accepted.at(-1)?.version === asset.offered.version) return;
  try {
    await work.reviewOf(remote).accept(asset, asset.offered.version);
  } catch (error) {
    if (!(error instanceof Unfit)) throw error;
    asset.rejected = asset.offered.version;
  }
}

function parcelOf({ the, by, access }: Work, remote: RemoteState, what: Publishable): Promise<Parcel> {
  return 'note' in what ? the.notes.parcelOf(what.note, by.project, remote, access) : parcelAt(what.path, what.kind);
}

function assetOf({ assets }: RemoteState, parcel: Parcel): AssetState | undefined {
  return assets.find(({ kind, name }) => kind === parcel.kind && name === parcel.name);
}
