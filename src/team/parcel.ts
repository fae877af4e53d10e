// What a publish would send.
import { createHash } from 'node:crypto';
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { basename, dirname, extname, join, relative, sep } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { isInside } from '../core/project';
import type { AssetKind, PublishPreview } from '../core/team';
import { redact } from '../core/text/redact';
import { clip, oneLine } from '../core/text/text';
import type { FileContent } from './clone';
import { checkContent, checkName, checkPaths, checkSize, remotePathOf, SKILL_FILE, textOf, Unfit } from './layout';

export interface Parcel extends Pick<PublishPreview, 'kind' | 'name' | 'leftOut'> {
  /** The file or folder in the remote that it replaces. */
  readonly place: string;
  /** By their paths in the remote. */
  readonly files: readonly FileContent[];
}

const PRIVATE_NAME =
  /^(?:\.env(?!\.(?:example|sample|template)$)(?:rc|\..*)?|.+\.env|\.(?:npmrc|pypirc|netrc|git-credentials|ssh|aws|gnupg)|id_(?:rsa|dsa|ecdsa|ed25519)|.+\.(?:key|p12|pfx|jks|keystore))$/i;
const CLUTTER =
  /^(?:\.(?:git|hg|svn|venv|DS_Store|harness-hub-copy)|node_modules|__pycache__|__MACOSX|Thumbs\.db|desktop\.ini|\._.*|.+(?:\.pyc|\.swp|~|:Zone\.Identifier))$/i;
const KIND_BY_FOLDER: Readonly<Record<string, AssetKind>> = {
  agent: 'agent',
  agents: 'agent',
  command: 'command',
  commands: 'command',
  prompts: 'command',
};
const LONGEST_EXCERPT = 160;

export async function parcelAt(given: string, givenKind?: AssetKind): Promise<Parcel> {
  const path = basename(given) === SKILL_FILE ? dirname(given) : given;
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isDirectory() && !stats?.isFile()) throw new Error(`There is no file or folder at ${given}.`);
  try {
    const kind = givenKind ?? (stats.isDirectory() ? 'skill' : kindOfFile(path));
    if (stats.isDirectory() !== (kind === 'skill')) throw new Unfit('A skill is a folder, and any other asset a file.');
    const name = (kind === 'skill' ? basename(path) : basename(path, extname(path))).normalize();
    const place = remotePathOf({ kind, name });
    checkName(name);
    if (kind === 'skill') {
      const { files, leftOut } = await skillAt(await realpath(path));
      return { kind, name, place, leftOut, files: files.map((file) => ({ ...file, path: `${place}/${file.path}` })) };
    }
    if (PRIVATE_NAME.test(basename(await realpath(path)))) throw new Unfit('Such a file holds credentials.');
    checkSize(kind, 1, stats.size);
    const files = [{ path: place, content: await readFile(path) }];
    checkContent(kind, files);
    return { kind, name, place, files, leftOut: [] };
  } catch (error) {
    throw error instanceof Unfit ? new Error(`${given} cannot be published. ${error.message}`) : error;
  }
}

export async function inspect({ files }: Parcel): Promise<Pick<PublishPreview, 'files' | 'secrets' | 'fingerprint'>> {
  const hash = createHash('sha256');
  const secrets: PublishPreview['secrets'][number][] = [];
  const shown: PublishPreview['files'][number][] = [];
  for (const { path, content, executable } of files) {
    await nextTurn();
    hash.update(`${path}\0${content.length}\0${!!executable}\0`).update(content);
    // Without its NULs, UTF-16 reads as plain text, and so do the strings in a binary file.
    const text = content.toString().replaceAll('\0', '');
    const hidden = redact(text);
    if (hidden !== text) secrets.push(...secretsIn(text, hidden).map((secret) => ({ path, ...secret })));
    shown.push({ path, bytes: content.length, text: textOf(content) === undefined ? undefined : hidden });
  }
  return { files: shown, secrets, fingerprint: hash.digest('hex') };
}

/** A secret of several lines may show in none of them alone, and is then placed where the texts first differ. */
function secretsIn(text: string, hidden: string): { line: number; excerpt: string }[] {
  const [lines, hiddenLines] = [text.split('\n'), hidden.split('\n')];
  const finding = (at: number, line = ''): { line: number; excerpt: string } => ({
    line: at + 1,
    excerpt: clip(oneLine(line), LONGEST_EXCERPT),
  });
  const found = lines.flatMap((line, at) => (redact(line) === line ? [] : finding(at, redact(line))));
  const first = lines.findIndex((line, at) => line !== hiddenLines[at]);
  return found.length > 0 ? found : [finding(first, hiddenLines[first])];
}

function kindOfFile(path: string): AssetKind {
  if (/\.jsonc?$/i.test(path)) return 'guard';
  const folder = basename(dirname(path));
  if (/\.md$/i.test(path) && Object.hasOwn(KIND_BY_FOLDER, folder)) return KIND_BY_FOLDER[folder] as AssetKind;
  throw new Unfit('Its kind cannot be told from its place. Give --kind agent, command or guard.');
}

async function skillAt(root: string): Promise<Pick<Parcel, 'files' | 'leftOut'>> {
  if (!(await readdir(root)).includes(SKILL_FILE)) throw new Unfit(`It has no ${SKILL_FILE}.`);
  const files: FileContent[] = [];
  const leftOut: Parcel['leftOut'][number][] = [];
  let bytes = 0;
  const visit = async (folder: string): Promise<void> => {
    for (const name of (await readdir(join(root, folder))).sort()) {
      const path = folder ? `${folder}/${name}` : name;
      const reason = await reasonToLeaveOut(root, path);
      if (reason) {
        leftOut.push({ path, reason });
        continue;
      }
      const stats = await stat(join(root, path));
      if (stats.isDirectory()) await visit(path);
      else {
        bytes += stats.size;
        checkSize('skill', files.length + 1, bytes);
        files.push({ path, content: await readFile(join(root, path)), executable: (stats.mode & 0o100) !== 0 });
      }
    }
  };
  await visit('');
  checkPaths(files.map(({ path }) => path));
  checkContent('skill', files);
  return { files, leftOut };
}

/** A link is followed only to a file that would be published anyway. */
async function reasonToLeaveOut(root: string, path: string): Promise<string | undefined> {
  const real = await realpath(join(root, path)).catch(() => undefined);
  if (!real || !isInside(root, real)) return 'a link that leads out of the folder';
  const names = [basename(path), ...relative(root, real).split(sep)];
  if (names.some((name) => PRIVATE_NAME.test(name))) return 'may hold credentials';
  if (names.some((name) => CLUTTER.test(name))) return 'belongs to a tool';
  const stats = await stat(real);
  const isOrdinary = stats.isFile() || (stats.isDirectory() && real === join(root, path));
  return isOrdinary ? undefined : 'neither a file nor a real folder';
}
