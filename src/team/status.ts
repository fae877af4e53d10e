import type { HubPaths } from '../core/paths';
import type { TeamAsset, TeamStatus } from '../core/team';
import { oneLine } from '../core/text/text';
import { installedPathOf } from './installing';
import { type AssetState, changeOf, installedOf, isPending, REMOVED, type RemoteState } from './state';

/** `pulls` has, by remote, the time of the last pull that worked. */
export function statusOf(
  paths: HubPaths,
  remotes: readonly RemoteState[],
  pulls: ReadonlyMap<string, string>,
): TeamStatus {
  const isThere = (asset: AssetState): boolean => asset.offered.version !== REMOVED || !!installedOf(asset);
  return {
    remotes: remotes.map(({ id, name, url, trusted, own, changed, failure, refusedNotes = [] }) => ({
      name,
      url,
      trusted,
      own,
      pulled: pulls.get(id) ?? changed,
      failure,
      refusedNotes,
    })),
    assets: remotes.flatMap(({ name, assets }) => assets.filter(isThere).map((asset) => shown(paths, name, asset))),
  };
}

function shown(paths: HubPaths, remote: string, asset: AssetState): TeamAsset {
  const installed = installedOf(asset);
  return {
    remote,
    kind: asset.kind,
    name: oneLine(asset.name),
    installed: installed && { ...installed, path: installedPathOf(paths, asset) },
    [isPending(asset) ? 'pending' : 'rejected']: changeOf(asset),
    refused: asset.refused,
  };
}
