// What a remote offers, read from its clone.
import { ASSET_KINDS, type AssetKind } from '../core/team';
import { oneLine } from '../core/text';
import type { Clone, FileContent, TreeEntry } from './clone';
import { TooMuchOutput } from './git';
import {
  type AssetId,
  checkContent,
  checkName,
  checkPaths,
  checkSize,
  fileNameOf,
  LAYOUT,
  remotePathOf,
  Unfit,
} from './layout';
import { type AssetState, REMOVED } from './state';

type Offer = AssetId & { readonly entry: TreeEntry };

const MOST_ASSETS = 1000;
const LONGEST_LISTING = 1 << 20;
const MODE = { folder: '040000', executable: '100755' };

/** The assets of these kinds as a commit has them, with what the user has decided of each. Other kinds stay as `known`. */
export async function withOffers(
  clone: Clone,
  commit: string | undefined,
  kinds: readonly AssetKind[],
  known: readonly AssetState[],
): Promise<AssetState[]> {
  const offers = commit ? await offersIn(clone, commit) : new Map<string, Offer>();
  const states = new Map(known.map((asset) => [remotePathOf(asset), asset]));
  for (const [path, { kind, name }] of new Map<string, AssetId>([...states, ...offers])) {
    const [state, offer] = [states.get(path), offers.get(path)];
    const version = offer?.entry.id ?? REMOVED;
    if (!kinds.includes(kind) || state?.offered.version === version) continue;
    if (!offer && !state?.accepted.length) {
      states.delete(path);
      continue;
    }
    const authorship = commit
      ? await clone.lastChangeOf(commit, path)
      : { author: 'unknown', time: new Date().toISOString() };
    const refused = offer && (await faultOf(clone, offer));
    states.set(path, { accepted: [], ...state, kind, name, offered: { version, ...authorship }, refused });
  }
  return [...states.values()];
}

/** The files of one version, by their paths within the asset. Throws rather than return any that is unsafe. */
export async function filesOf(clone: Clone, asset: AssetId, version: string | undefined): Promise<FileContent[]> {
  if (version === undefined || version === REMOVED) return [];
  if (asset.kind !== 'skill')
    return (await clone.blobs([version])).map((content) => ({ path: fileNameOf(asset), content }));
  const entries = await clone.listAll(version, LONGEST_LISTING);
  checkEntries(asset.kind, entries);
  const contents = await clone.blobs(entries.map(({ id }) => id));
  return entries.map(({ path, mode }, at) => ({
    path,
    content: contents[at] as Buffer,
    executable: mode === MODE.executable,
  }));
}

export function isFile({ mode }: TreeEntry): boolean {
  return mode.startsWith('100');
}

async function offersIn(clone: Clone, commit: string): Promise<Map<string, Offer>> {
  const folders = ASSET_KINDS.map((kind) => LAYOUT[kind].folder);
  const offers = (await clone.list(commit, folders, LONGEST_LISTING)).flatMap((entry): Offer[] => {
    const kind = ASSET_KINDS.find((each) => entry.path.startsWith(`${LAYOUT[each].folder}/`));
    if (!kind) return [];
    const { folder, extension } = LAYOUT[kind];
    const name = entry.path.slice(folder.length + 1, entry.path.length - extension.length);
    const isAsset = kind === 'skill' ? !isFile(entry) : entry.path.endsWith(extension) && !/^readme$/i.test(name);
    return isAsset ? [{ kind, name, entry }] : [];
  });
  if (offers.length > MOST_ASSETS) throw new Error(`The remote is over the limit of ${MOST_ASSETS} assets.`);
  return new Map(offers.map((offer) => [offer.entry.path, offer]));
}

async function faultOf(clone: Clone, offer: Offer): Promise<string | undefined> {
  const { kind, name, entry } = offer;
  try {
    checkName(name);
    if (kind !== 'skill' || entry.mode !== MODE.folder) checkEntries(kind, [entry]);
    checkContent(kind, await filesOf(clone, offer, entry.id));
    return undefined;
  } catch (error) {
    if (error instanceof Unfit || error instanceof TooMuchOutput) return oneLine(error.message);
    throw error;
  }
}

function checkEntries(kind: AssetKind, entries: readonly TreeEntry[]): void {
  const bytes = entries.reduce((sum, entry) => sum + entry.bytes, 0);
  checkSize(kind, entries.length, bytes);
  checkPaths(entries.map(({ path }) => path));
  const odd = entries.find((entry) => !isFile(entry));
  if (odd) throw new Unfit(`${odd.path} is a link, a submodule or a folder where a file must be.`);
}
