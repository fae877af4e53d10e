import { ASSET_KINDS } from '../core/team';
import { type Authorship, type Clone, isFile, isFolder, type TreeEntry } from './clone';
import { TooMuchOutput } from './git';
import { LAYOUT } from './layout';

/** What reading an asset takes. A clone starts a git for each call. */
export type AssetSource = Pick<Clone, 'listAll' | 'blobs' | 'lastChangeOf'>;

export const ASSET_FOLDERS = ASSET_KINDS.map((kind) => LAYOUT[kind].folder);

const WORTH_IT_FROM = 4;
const MOST_BYTES = { listing: 8 << 20, blobs: 32 << 20 };

/** Reads a commit's assets ahead with three gits, if `count` of them will be needed. What is too large stays in the clone. */
export async function shelfOf(clone: Clone, commit: string | undefined, count: number): Promise<AssetSource> {
  if (!commit || count < WORTH_IT_FROM) return clone;
  try {
    const entries = await clone.listWithFolders(commit, ASSET_FOLDERS, MOST_BYTES.listing);
    const [trees, blobs] = [treesIn(entries), await blobsOf(clone, entries.filter(isFile))];
    const changes = byAsset(await clone.lastChangesIn(commit, ASSET_FOLDERS));
    return {
      listAll: async (tree, mostBytes) => trees.get(tree) ?? clone.listAll(tree, mostBytes),
      blobs: async (ids) =>
        ids.every((id) => blobs.has(id)) ? ids.map((id) => blobs.get(id) as Buffer) : clone.blobs(ids),
      lastChangeOf: async (at, path) => changes.get(path) ?? clone.lastChangeOf(at, path),
    };
  } catch (error) {
    if (error instanceof TooMuchOutput) return clone;
    throw error;
  }
}

/** By the id of each asset that is a folder, what `listAll` would give. Git lists a folder just before what is in it. */
function treesIn(entries: readonly TreeEntry[]): Map<string, TreeEntry[]> {
  const trees = new Map<string, TreeEntry[]>();
  let asset = { path: '', files: [] as TreeEntry[] };
  for (const entry of entries) {
    if (entry.path === assetPathOf(entry.path)) {
      asset = { path: entry.path, files: [] };
      if (isFolder(entry) && entry.path.includes('/')) trees.set(entry.id, asset.files);
    } else if (!isFolder(entry) && entry.path.startsWith(`${asset.path}/`)) {
      asset.files.push({ ...entry, path: entry.path.slice(asset.path.length + 1) });
    }
  }
  return trees;
}

async function blobsOf(clone: Clone, files: readonly TreeEntry[]): Promise<Map<string, Buffer | undefined>> {
  const ids: string[] = [];
  let bytes = 0;
  for (const file of files) {
    if (bytes + file.bytes > MOST_BYTES.blobs) continue;
    bytes += file.bytes;
    ids.push(file.id);
  }
  const contents = await clone.blobs(ids);
  return new Map(ids.map((id, at) => [id, contents[at]]));
}

/** The newest change comes first. */
function byAsset(changes: ReadonlyMap<string, Authorship>): Map<string, Authorship> {
  return new Map([...changes].reverse().map(([path, change]) => [assetPathOf(path), change]));
}

function assetPathOf(path: string): string {
  return path.split('/', 2).join('/');
}
