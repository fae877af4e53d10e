// A note in a remote: `notes/<project>/<id>.md`, with a few fields above its text.
import { join } from 'node:path';
import { shortHash } from '../core/hash';
import { startPace } from '../core/pace';
import type { MemoryRecord } from '../core/records';
import { normalizedAddress } from '../core/remoteAddress';
import type { RefusedNote } from '../core/team';
import { sanitize } from '../core/text/sanitize';
import { oneLine } from '../core/text/text';
import { type Clone, type FileContent, isFile } from './clone';
import { type GitAccess, runGit } from './git';
import { textOf } from './layout';

export interface SharedNote extends Pick<MemoryRecord, 'id' | 'text' | 'time' | 'harness' | 'pinned'> {
  readonly author: string;
  readonly folder: string;
  /** Its file is there but cannot be read, so it has no text. What a machine holds of it stays, and so does the file. */
  readonly isRefused?: boolean;
}

/** The notes of one commit. */
export interface SharedNotes {
  readonly notes: readonly SharedNote[];
  /** The paths of those that a commit removed. A remote that was wiped has none, and so deletes nobody's own notes. */
  readonly deleted: ReadonlySet<string>;
  readonly refused: readonly RefusedNote[];
}

export const PERSONAL_FOLDER = 'personal';

export const LONGEST_NOTE = 20_000;

const NOTES = 'notes';
const NOTE_PATH = /^notes\/([\w.-]+)\/([\w-]{1,64})\.md$/;
const MEANT_AS_NOTE = /^notes\/[^/]+\/[^/]+\.md$/i;
const MOST = { notes: 20_000, megabytes: 32, noteBytes: 100_000, listingBytes: 8 << 20 };

export async function readNotes(clone: Clone, commit: string | undefined): Promise<SharedNotes> {
  if (!commit) return { notes: [], deleted: new Set(), refused: [] };
  const all = await clone.listAll(commit, MOST.listingBytes, NOTES);
  const files = all.filter((entry) => isFile(entry) && MEANT_AS_NOTE.test(entry.path));
  const small = files.filter(({ bytes }) => bytes <= MOST.noteBytes);
  if (files.length > MOST.notes || small.reduce((sum, { bytes }) => sum + bytes, 0) > MOST.megabytes << 20)
    throw new Error(`The remote is over the limit of ${MOST.notes} notes or ${MOST.megabytes} MB of them.`);
  const blobs = await clone.blobs(small.map(({ id }) => id));
  const contents = new Map(small.map(({ path }, at) => [path, blobs[at]]));
  const changes = await clone.lastChangesIn(commit, [NOTES]);
  const notes: SharedNote[] = [];
  const refused: RefusedNote[] = [];
  const pace = startPace();
  for (const { path } of files) {
    await pace();
    const [, folder, id] = NOTE_PATH.exec(path) ?? [];
    const content = contents.get(path);
    const text = content && textOf(content);
    const flaw = flawOf(id, content, text);
    if (flaw) refused.push({ path: oneLine(path), reason: flaw });
    if (!folder || !id) continue;
    const { author = 'unknown', time = new Date(0).toISOString() } = changes.get(path) ?? {};
    const note = parseNote(text ?? '', time);
    if (note.text || flaw) notes.push({ ...note, id, folder, author, isRefused: !!flaw });
  }
  const present = new Set(all.map(({ path }) => path));
  return { notes, refused, deleted: new Set([...changes.keys()].filter((path) => !present.has(path))) };
}

/** Only the user's `own` remote is told of a pin. */
export function noteFile(folder: string, note: MemoryRecord, isOwn: boolean): FileContent {
  const fields = [`time: ${note.time}`, `harness: ${harnessIn(note.harness)}`];
  if (isOwn && note.pinned) fields.push('pinned: true');
  return { path: notePath(folder, note.id), content: Buffer.from(`---\n${fields.join('\n')}\n---\n${note.text}\n`) };
}

export function notePath(folder: string, id: string): string {
  return `${NOTES}/${folder}/${sharedIdOf(id)}.md`;
}

/** An imported note's id can be any text. */
export function sharedIdOf(id: string): string {
  return /^[a-z\d_-]{8,64}$/.test(id) ? id : shortHash(id);
}

/** A project's folders, one for each of its remotes' addresses. It writes to the first, where forks meet. */
export async function noteFoldersOf(projectKey: string, access: GitAccess): Promise<string[]> {
  const args = ['config', '--file', join(projectKey, 'config'), '--get-regexp', String.raw`^remote\..*\.url$`];
  const listing = await runGit(args, access, { mayFindNothing: true });
  const rank = (name = ''): number => ['origin', 'upstream'].indexOf(name);
  const addresses = [...listing.toString().matchAll(/^remote\.(.*?)\.url (.+)$/gm)]
    .sort(([, a], [, b]) => rank(b) - rank(a))
    .map(([, , url = '']) => normalizedAddress(url) ?? url.replace(/^file:\/\/|(?:\.git)?\/*$/g, ''))
    // A relative path names another repository from each folder.
    .filter((address) => !address.startsWith('.'));
  const nameOf = (address: string): string => (/[\w-]{1,40}$/.exec(address)?.[0] ?? 'project').toLowerCase();
  return [...new Set(addresses.map((address) => `${nameOf(address)}-${shortHash(address)}`))];
}

function flawOf(id: string | undefined, content: Buffer | undefined, text: string | undefined): string | undefined {
  if (!id) return 'Its name must be up to 64 ASCII letters, digits, dashes and underscores, and then .md.';
  if (!content) return `It is over the limit of ${MOST.noteBytes / 1000} KB.`;
  return text === undefined ? 'It is not UTF-8 text. Save it as UTF-8.' : undefined;
}

/** A file with no fields is a note too. */
function parseNote(file: string, committed: string): Omit<SharedNote, 'id' | 'folder' | 'author'> {
  const whole = file.replace(/\r\n?/g, '\n');
  const [header = '', fields = ''] = /^\s*--- *\n((?:\w+:.*\n)*)--- *\n/.exec(whole) ?? [];
  const field = (name: string): string => new RegExp(`^${name}:(.*)$`, 'm').exec(fields)?.[1]?.trim() ?? '';
  // A date in the future would keep a note at the top of every digest.
  const time = Math.min(Date.parse(field('time')) || Infinity, Date.parse(committed) + 1000, Date.now());
  return {
    text: sanitize(whole.slice(header.length), LONGEST_NOTE),
    time: new Date(Math.max(time, 0)).toISOString(),
    harness: harnessIn(field('harness')),
    pinned: field('pinned') === 'true' || undefined,
  };
}

function harnessIn(text: string): string {
  return /^[a-z][a-z\d-]{0,30}$/.test(text) ? text : 'team';
}
