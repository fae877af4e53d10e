import { readFileSync, rmSync } from 'node:fs';
import { unlessMissing } from '../core/errors';
import { readOwnJson, writePrivateFile } from '../core/files/privateFiles';
import type { HubPaths } from '../core/paths';
import { type AssetChange, type AssetName, type AssetVersion, type RefusedNote, teamFile } from '../core/team';
import type { AssetId } from './layout';

export interface RemoteState {
  /** Names its clone, and marks the notes that came from it. */
  readonly id: string;
  readonly name: string;
  /** Without credentials. The whole address is only in the clone's own config. */
  url: string;
  trusted: boolean;
  own: boolean;
  commit?: string;
  /** ISO 8601: when `commit` last changed. */
  changed?: string;
  failure?: string;
  assets: AssetState[];
  refusedNotes?: RefusedNote[];
  /** The keys of the projects that hold teammates' notes from it. */
  projects: string[];
  /** For a remote of the user's own: a hash of each note as both sides last had it. */
  synced: Record<string, string>;
}

export interface AssetState extends AssetId {
  /** What the remote has. Its version is REMOVED once it is gone. */
  offered: AssetVersion;
  /** Why that cannot be installed. */
  refused?: string;
  /** Oldest first. The last is in use, and may be REMOVED too. */
  accepted: AssetVersion[];
  rejected?: string;
  /** The version whose diff was shown last. */
  reviewed?: string;
}

export const REMOVED = 'removed';
const FORMAT = 1;

export function readRemotes(paths: HubPaths): RemoteState[] {
  const state = readOwnJson<{ format: number; remotes: RemoteState[] }>(teamFile(paths));
  if (state && state.format !== FORMAT) throw new Error(`${teamFile(paths)} was written by a newer version.`);
  return state?.remotes ?? [];
}

/** Writes only what differs from the file. */
export function saveRemotes(paths: HubPaths, remotes: readonly RemoteState[]): void {
  const file = teamFile(paths);
  const text = JSON.stringify({ format: FORMAT, remotes });
  if (remotes.length === 0) rmSync(file, { force: true });
  else if (text !== unlessMissing(() => readFileSync(file, 'utf8'))) writePrivateFile(file, text);
}

export function installedOf({ accepted }: AssetState): AssetVersion | undefined {
  const last = accepted.at(-1);
  return last?.version === REMOVED ? undefined : last;
}

/** How the remote's version differs from the one in use, if it does and could be accepted. */
export function changeOf(asset: AssetState): AssetChange | undefined {
  const { offered, refused } = asset;
  const installed = installedOf(asset);
  if (refused || offered.version === (installed?.version ?? REMOVED)) return undefined;
  return { ...offered, change: offered.version === REMOVED ? 'removed' : installed ? 'changed' : 'new' };
}

export function isPending(asset: AssetState): boolean {
  return changeOf(asset) !== undefined && asset.rejected !== asset.offered.version;
}

export function findRemote(remotes: readonly RemoteState[], name: string | undefined): RemoteState {
  if (remotes.length === 0) throw new Error('No remote is joined. Run `harness-hub team join <git-url>` first.');
  const [found, another] = remotes.filter((remote) => name === undefined || [remote.name, remote.url].includes(name));
  if (found && !another) return found;
  const names = remotes.map((remote) => remote.name).join(', ');
  throw new Error(`${found ? 'Several remotes are joined' : `No remote is named ${name}`}. Name one of: ${names}.`);
}

export function findAsset(remotes: readonly RemoteState[], wanted: AssetName): [RemoteState, AssetState] {
  const fits = ({ kind, name }: AssetId): boolean => name === wanted.name && kind === (wanted.kind ?? kind);
  const found = (wanted.remote ? [findRemote(remotes, wanted.remote)] : remotes).flatMap((remote) =>
    remote.assets.filter(fits).map((asset): [RemoteState, AssetState] => [remote, asset]),
  );
  if (!found[0]) throw new Error(`No remote has ${wanted.name}. \`harness-hub team status\` lists what they have.`);
  if (found.length === 1) return found[0];
  const choices = found.map(([remote, { kind }]) => `--remote ${remote.name} --kind ${kind}`);
  throw new Error(`Several assets are named ${wanted.name}. Add ${choices.join(', or ')}.`);
}
