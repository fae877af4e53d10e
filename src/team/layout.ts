// Where assets are in a remote, and what they may be made of. Publishing and installing hold to the same rules.
import { isUtf8 } from 'node:buffer';
import { messageOf } from '../core/errors';
import { projectPolicySchema } from '../core/settings/settings';
import { parseJsonc } from '../core/settings/settingsFile';
import type { AssetKind } from '../core/team';
import type { FileContent } from './clone';

export interface AssetId {
  readonly kind: AssetKind;
  readonly name: string;
}

/** The asset is not one that may be published or installed. */
export class Unfit extends Error {}

export const SKILL_FILE = 'SKILL.md';
const MOST_FILES = 1000;

export const LAYOUT = {
  skill: { folder: 'skills', extension: '', mostKilobytes: 16_384 },
  agent: { folder: 'agents', extension: '.md', mostKilobytes: 256 },
  command: { folder: 'commands', extension: '.md', mostKilobytes: 256 },
  guard: { folder: 'guard', extension: '.jsonc', mostKilobytes: 256 },
} as const;

const MOST = { folders: 20, nameBytes: 200, pathBytes: 600 };
const DEVICE = /^(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[\d¹²³]) *(?:\.|$)/i;
/** With the characters that macOS ignores in a name, and the one that stands for bytes that are not UTF-8. */
const UNPORTABLE = /[\\:*?"<>|\p{Cc}\p{Cf}\ufffd]|[. ]$|~\d+(?:\.|$)/u;

export function fileNameOf({ kind, name }: AssetId): string {
  return name + LAYOUT[kind].extension;
}

export function remotePathOf(asset: AssetId): string {
  return `${LAYOUT[asset.kind].folder}/${fileNameOf(asset)}`;
}

export function checkName(name: string): void {
  if (!/^[\p{L}\d][\p{L}\p{M}\d_.-]{0,63}$/u.test(name))
    throw new Unfit('Its name must be up to 64 letters, digits, dots, dashes and underscores.');
  checkPaths([name]);
}

export function checkSize(kind: AssetKind, files: number, bytes: number): void {
  const { mostKilobytes } = LAYOUT[kind];
  if (files > MOST_FILES) throw new Unfit(`It is over the limit of ${MOST_FILES} files.`);
  if (bytes > mostKilobytes * 1024) throw new Unfit(`It is over the limit of ${mostKilobytes} KB.`);
}

/** Each path must name one file inside the asset's folder, on every file system. */
export function checkPaths(paths: readonly string[]): void {
  const taken = new Map<string, string>();
  for (const path of paths) {
    const names = path.split('/');
    if (names.length > MOST.folders || Buffer.byteLength(path) > MOST.pathBytes || names.some(isUnsafe))
      throw new Unfit(`The path ${JSON.stringify(path.slice(0, 100))} is not safe on every system.`);
    for (let depth = 1; depth <= names.length; depth++) {
      const place = names.slice(0, depth).join('/');
      const spelling = depth < names.length ? `${place}/` : place;
      const other = taken.get(folded(place));
      if (other !== undefined && (other !== spelling || depth === names.length))
        throw new Unfit(`${other} and ${spelling} are one name on some systems.`);
      taken.set(folded(place), spelling);
    }
  }
}

export function checkContent(kind: AssetKind, files: readonly FileContent[]): void {
  const main = kind === 'skill' ? files.find(({ path }) => path === SKILL_FILE) : files[0];
  if (!main) throw new Unfit(`It has no ${SKILL_FILE}.`);
  const text = textOf(main.content);
  if (text === undefined) throw new Unfit(`${main.path} is not UTF-8 text. Save it as UTF-8.`);
  if (!text.trim()) throw new Unfit(`${main.path} is empty.`);
  if (kind !== 'guard') return;
  try {
    parseJsonc(text, projectPolicySchema);
  } catch (error) {
    throw new Unfit(`${main.path} is no rule pack: ${messageOf(error)}`);
  }
}

/** Undefined for a file that is not text. */
export function textOf(content: Buffer): string | undefined {
  return isUtf8(content) && !content.includes(0) ? new TextDecoder().decode(content) : undefined;
}

/** A name as a file system that ignores case and the form of accents sees it. */
export function folded(name: string): string {
  return name.normalize('NFKC').toUpperCase().toLowerCase();
}

function isUnsafe(name: string): boolean {
  const isTooLong = Buffer.byteLength(name) > MOST.nameBytes;
  return !name || isTooLong || folded(name) === '.git' || UNPORTABLE.test(name) || DEVICE.test(name);
}
