import type { Harness } from '../harness';
import { isAsset, type Part } from '../parts';
import { allSitesOf, connectedSites, type Site, sitesOf } from '../site';
import type { Draft } from './draft';
import type { Connection } from './manifest';
import { checkRoomForPluginServer } from './pluginServer';
import { reconcile, without } from './reconcile';

/** Connecting, repairing and updating are all this. */
export function draftConnect(draft: Draft, harness: Harness): void {
  const { connections } = draft.manifest;
  draft.manifest.launchers = draft.launchers;
  for (const site of sitesOf(draft, harness)) {
    if (!site.exists(site.root)) draft.notes.add(`${harness.name} was not detected: there was no ${site.root}.`);
    checkRoomForPluginServer(draft, harness, site);
    const former = connectionAt(draft, harness, site);
    const connection = { root: site.root, moved: site.moved, parts: harness.wiring.parts(site) };
    const known = connections[harness.id] ?? [];
    connections[harness.id] = former ? known.with(known.indexOf(former), connection) : [...known, connection];
    reconcile(draft, harness, connection.parts, former?.parts);
  }
}

/** Brings a connection's assets up to date, and leaves the rest of it, drift included, as it is. */
export function draftRelink(draft: Draft, harness: Harness): void {
  const { connections } = draft.manifest;
  for (const site of connectedSites(draft, harness)) {
    const former = connectionAt(draft, harness, site);
    if (!former || !site.exists(site.root)) continue;
    const current = harness.wiring.parts(site);
    const wanted = current.filter(isAsset);
    const [kept, latest] = [former.parts, current].map((parts) => parts.filter((part) => !isAsset(part)));
    // A record whose order differed from the harness's would pass for an outdated connection.
    const isCurrent = JSON.stringify(kept) === JSON.stringify(latest);
    const connection = { ...former, parts: isCurrent ? current : [...(kept ?? []), ...wanted] };
    connections[harness.id] = (connections[harness.id] ?? []).map((each) => (each === former ? connection : each));
    reconcile(draft, harness, wanted, former.parts.filter(isAsset));
  }
}

/** Looks both where the manifest says we wrote and where we would write, since the manifest may be lost. */
export function draftUninstall(draft: Draft, harness: Harness, connected: readonly Harness[]): void {
  const { connections } = draft.manifest;
  const possibleParts = (of: Harness): Part[] => allSitesOf(draft, of).flatMap((site) => of.wiring.parts(site));
  const former = [...(connections[harness.id] ?? []).flatMap(({ parts }) => parts), ...possibleParts(harness)];
  if (connected.includes(harness)) connections[harness.id] = [];
  const unrecorded = connected.filter(({ id }) => !connections[id]);
  reconcile(draft, harness, [], without(draft, former, unrecorded.flatMap(possibleParts)));
  for (const { root } of draft.manifest.projectConnections.filter((each) => each.harness === harness.id)) {
    draft.notes.add(`${root} is still connected. Run \`harness-hub uninstall --project\` there to change its files.`);
  }
}

export function isDetected(draft: Draft, harness: Harness): boolean {
  return sitesOf(draft, harness).some((site) => isPresent(draft, harness, site));
}

export function isPresent(draft: Draft, harness: Harness, site: Site): boolean {
  if (!site.exists(site.root)) return false;
  return connectionAt(draft, harness, site) !== undefined || harness.wiring.isInstalled?.(site) !== false;
}

export function connectionAt(draft: Draft, harness: Harness, site: Site): Connection | undefined {
  const { disk, manifest } = draft;
  return manifest.connections[harness.id]?.find(({ root }) => disk.resolve(root) === disk.resolve(site.root));
}
