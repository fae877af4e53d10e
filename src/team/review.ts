import { createTwoFilesPatch } from 'diff';
import { shortHash } from '../core/hash';
import type { HubPaths } from '../core/paths';
import { ASSET_KINDS, type AssetChange, type AssetDiff, type AssetKind, type AssetVersion } from '../core/team';
import type { Clone, FileContent } from './clone';
import { isPlaceTaken, stage } from './installing';
import { folded, textOf, Unfit } from './layout';
import { filesOf } from './offers';
import { type AssetSource, shelfOf } from './shelf';
import { type AssetState, changeOf, installedOf, isPending, type RemoteState } from './state';

interface Surroundings {
  readonly paths: HubPaths;
  readonly ownSkill: string;
  /** Called after each change to what is installed. */
  readonly onInstalled: () => void;
}

const VERSIONS_KEPT = 20;
const SHORTEST_VERSION = 7;
const DIFF_PATIENCE_MS = 200;
/** What a model reads and a reviewer would not see. */
const UNSEEN = /(?![\t\n]|\r\n)[\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}\u2028\u2029]/gu;

/** The user's decisions on one remote's assets. None needs the network. */
export class Review {
  constructor(
    private readonly remote: RemoteState,
    private readonly clone: Clone,
    private readonly the: Surroundings,
  ) {}

  async diff(asset: AssetState): Promise<AssetDiff> {
    const change = reviewable(asset, undefined);
    const before = shown(await filesOf(this.clone, asset, installedOf(asset)?.version));
    const after = shown(await filesOf(this.clone, asset, change.version));
    const files = [...new Set([...before.keys(), ...after.keys()])]
      .map((path) => ({ path, before: before.get(path), after: after.get(path) }))
      .filter((file) => file.before !== file.after);
    asset.reviewed = change.version;
    const { kind, name } = asset;
    return { remote: this.remote.name, kind, name, ...change, files, patch: files.map(patchOf).join('') };
  }

  async accept(asset: AssetState, version = asset.reviewed, source: AssetSource = this.clone): Promise<void> {
    // Accepting twice is no mistake.
    if (!version && installedOf(asset)?.version === asset.offered.version) return;
    reviewable(asset, version);
    await this.install(asset, [...asset.accepted, asset.offered].slice(-VERSIONS_KEPT), source);
    asset.rejected = undefined;
    asset.reviewed = undefined;
  }

  /** Returns why any could not be installed. Those stay pending. */
  async acceptPending(kinds: readonly AssetKind[] = ASSET_KINDS): Promise<string[]> {
    const failures: string[] = [];
    const pending = this.remote.assets.filter((each) => isPending(each) && kinds.includes(each.kind));
    const source = await shelfOf(this.clone, this.remote.commit, pending.length);
    for (const asset of pending) {
      await this.accept(asset, asset.offered.version, source).catch((error) => {
        if (!(error instanceof Unfit)) throw error;
        failures.push(error.message);
      });
    }
    return failures;
  }

  reject(asset: AssetState, version = asset.reviewed): void {
    asset.rejected = reviewable(asset, version).version;
    asset.reviewed = undefined;
  }

  /** The remote's version counts as rejected from then on, so that trust does not bring it straight back. */
  async rollBack(asset: AssetState): Promise<void> {
    const last = asset.accepted.at(-1);
    if (!last) throw new Error(`No version of ${asset.name} was accepted, so there is none to roll back.`);
    await this.install(asset, asset.accepted.slice(0, -1));
    if (last.version === asset.offered.version) asset.rejected = last.version;
  }

  async removeAll(): Promise<void> {
    for (const asset of this.remote.assets.filter(installedOf)) await this.install(asset, []);
  }

  private async install(asset: AssetState, accepted: AssetVersion[], source: AssetSource = this.clone): Promise<void> {
    const { paths, ownSkill, onInstalled } = this.the;
    const { kind, name } = asset;
    const isReserved = kind === 'skill' && folded(name) === ownSkill;
    if (!installedOf(asset) && (isReserved || isPlaceTaken(paths, asset)))
      throw new Unfit(`The ${kind} ${name} is not installed: you, or another remote, have one of that name.`);
    const moveIn = await stage(paths, asset, await filesOf(source, asset, accepted.at(-1)?.version));
    moveIn();
    asset.accepted = accepted;
    onInstalled();
  }
}

function reviewable(asset: AssetState, version: string | undefined): AssetChange {
  const change = changeOf(asset);
  if (asset.refused) throw new Error(`${asset.name} cannot be installed. ${asset.refused}`);
  if (!change) throw new Error(`Nothing of ${asset.name} waits for review.`);
  if (version !== undefined && !(version.length >= SHORTEST_VERSION && change.version.startsWith(version)))
    throw new Error(`${asset.name} has changed since the version that you reviewed. Read its diff again.`);
  return change;
}

function shown(files: readonly FileContent[]): Map<string, string> {
  const spelledOut = (character: string): string => `<U+${character.codePointAt(0)?.toString(16).toUpperCase()}>`;
  return new Map(
    files.map(({ path, content, executable }) => {
      const text =
        textOf(content)?.replace(UNSEEN, spelledOut) ??
        `${content.length} bytes that are not text (${shortHash(content.toString('latin1'))})\n`;
      return [path, executable ? `(executable)\n${text}` : text];
    }),
  );
}

/** Where comparing would take long, the file is shown as removed and then as added. */
function patchOf({ path, before, after }: AssetDiff['files'][number]): string {
  const whole = (sign: string, text = ''): string => text.replace(/([^\n]*)\n|([^\n]+)$/g, `${sign}$1$2\n`);
  const [from, to] = [before, after].map((side) => (side === undefined ? '/dev/null' : path)) as [string, string];
  const options = { context: 3, timeout: DIFF_PATIENCE_MS };
  const patch = createTwoFilesPatch(from, to, before ?? '', after ?? '', undefined, undefined, options);
  return patch?.slice(patch.indexOf('--- ')) ?? `--- ${from}\n+++ ${to}\n${whole('-', before)}${whole('+', after)}`;
}
