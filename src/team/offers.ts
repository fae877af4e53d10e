// What a remote offers, read from its clone.
import { ASSET_KINDS, type AssetKind } from '../core/team';
import { oneLine } from '../core/text/text';
import { type Clone, type FileContent, isFile, isFolder, type TreeEntry } from './clone';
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
import { ASSET_FOLDERS, type AssetSource, shelfOf } from './shelf';
import { type AssetState, REMOVED } from './state';

type Offer = AssetId & { readonly entry: TreeEntry };

const MOST_ASSETS = 1000;
const LONGEST_LISTING = 1 << 20;
const EXECUTABLE_MODE = '100755';

/** The assets of these kinds as a commit has them, with what the user has decided of each. Other kinds stay as `known`. */
export async function withOffers(
  clone: Clone,
  commit: string | undefined,
  kinds: readonly AssetKind[],
  known: readonly AssetState[],
): Promise<AssetState[]> {
  const offers = commit ? await offersIn(clone, commit) : new Map<string, Offer>();
  const states = new Map(known.map((asset) => [remotePathOf(asset), asset]));
  const versionAt = (path: string): string => offers.get(path)?.entry.id ?? REMOVED;
  const changed = [...new Map<string, AssetId>([...states, ...offers])].filter(
    ([path, { kind }]) => kinds.includes(kind) && states.get(path)?.offered.version !== versionAt(path),
  );
  const source = await shelfOf(clone, commit, changed.length);
  for (const [path, { kind, name }] of changed) {
    const [state, offer, version] = [states.get(path), offers.get(path), versionAt(path)];
    if (!offer && !state?.accepted.length) {
      states.delete(path);
      continue;
    }
    const authorship = commit
      ? await source.lastChangeOf(commit, path)
      : { author: 'unknown', time: new Date().toISOString() };
    const refused = offer && (await faultOf(source, offer));
    states.set(path, { accepted: [], ...state, kind, name, offered: { version, ...authorship }, refused });
  }
  return [...states.values()];
}

/** The files of one version, by their paths within the asset. Throws rather than return any that is unsafe. */
export async function filesOf(
  source: AssetSource,
  asset: AssetId,
  version: string | undefined,
): Promise<FileContent[]> {
  if (version === undefined || version === REMOVED) return [];
  if (asset.kind !== 'skill')
    return (await source.blobs([version])).map((content) => ({ path: fileNameOf(asset), content }));
  const entries = await source.listAll(version, LONGEST_LISTING);
  checkEntries(asset.kind, entries);
  const contents = await source.blobs(entries.map(({ id }) => id));
  return entries.map(({ path, mode }, at) => ({
    path,
    content: contents[at] as Buffer,
    executable: mode === EXECUTABLE_MODE,
  }));
}

async function offersIn(clone: Clone, commit: string): Promise<Map<string, Offer>> {
  const offers = (await clone.list(commit, ASSET_FOLDERS, LONGEST_LISTING)).flatMap((entry): Offer[] => {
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

async function faultOf(source: AssetSource, offer: Offer): Promise<string | undefined> {
  const { kind, name, entry } = offer;
  try {
    checkName(name);
    if (kind !== 'skill' || !isFolder(entry)) checkEntries(kind, [entry]);
    checkContent(kind, await filesOf(source, offer, entry.id));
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
