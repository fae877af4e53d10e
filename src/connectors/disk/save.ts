import { basename, dirname, join } from 'node:path';
import { hasCode, messageOf } from '../../core/errors';
import { PRIVATE_FILE } from '../../core/files/privateFiles';
import { shortHash } from '../../core/hash';
import { ConfigError } from '../configError';
import type { Change } from '../report';
import type { Disk, FileSystem } from './disk';

export interface Write extends Change {
  /** Where `path` leads, which is what gets replaced, so that a link to it stays a link. */
  readonly place: string;
  /** For a file that is new. */
  readonly mode: number;
  /** With `latin1`, the texts hold a character for each byte of a file that need not be text. */
  readonly encoding?: 'latin1';
}

/** Another program wrote to a file after we read it. */
export class ChangedMeanwhile extends ConfigError {
  constructor(path: string) {
    super(path, 1, 'Another program keeps changing this file. Try again in a moment.');
  }
}

const BACKUPS_KEPT = 5;

/** Makes all the writes, or undoes those that it made. */
export function saveAll(disk: Disk, writes: readonly Write[]): void {
  const undoSteps: (() => void)[] = [];
  for (const write of writes) {
    try {
      const folders = disk.missingFolders(write.place);
      const mode = disk.files.lstatSync(write.place, { throwIfNoEntry: false })?.mode ?? write.mode;
      undoSteps.unshift(() => removeEmptyFolders(disk.files, folders));
      save(disk, write);
      undoSteps.unshift(() => save(disk, { ...write, before: write.after, after: write.before, mode }));
    } catch (error) {
      for (const undo of undoSteps) undo();
      throw error instanceof ConfigError ? error : new ConfigError(write.path, 1, `Saving failed: ${messageOf(error)}`);
    }
  }
}

/** Keeps the last few versions of a file, in a folder named after it. */
export function backUp(files: FileSystem, backups: string, { place, before, encoding }: Write): void {
  if (before === undefined) return;
  const folder = join(backups, `${basename(place)}-${shortHash(place)}`);
  files.mkdirSync(folder, { recursive: true, mode: 0o700 });
  const name = `${new Date().toISOString().replaceAll(':', '')}-${shortHash(before)}`;
  files.writeFileSync(join(folder, name), before, { mode: PRIVATE_FILE, encoding });
  // If the clock has jumped back, the newest does not sort last.
  const others = files.readdirSync(folder).filter((each) => each !== name);
  for (const old of others.sort().slice(0, 1 - BACKUPS_KEPT)) files.rmSync(join(folder, old));
}

export function removeEmptyFolders(files: FileSystem, folders: readonly string[]): void {
  for (const folder of folders.toSorted().reverse()) {
    try {
      files.rmdirSync(folder);
    } catch {
      // It is gone already, or holds something that is not ours.
    }
  }
}

function save(disk: Disk, write: Write): void {
  const { files } = disk;
  const { place, before, after } = write;
  const isPrivate = (write.mode & 0o077) === 0;
  if (after !== undefined) files.mkdirSync(dirname(place), { recursive: true, mode: isPrivate ? 0o700 : 0o777 });
  if (write.kind === 'file' && after !== undefined) {
    replaceFile(disk, write, after);
    return;
  }
  checkUnchanged(disk, write);
  if (before !== undefined) files.unlinkSync(place);
  // On Windows a junction needs no privilege. Elsewhere the type is ignored.
  if (after !== undefined) files.symlinkSync(after, place, 'junction');
}

/** The slow write comes before the last look at the file, so another program has only the rename to race with. */
function replaceFile(disk: Disk, write: Write, text: string): void {
  const { files } = disk;
  const old = files.statSync(write.place, { throwIfNoEntry: false });
  const temporary = `${write.place}.harness-hub-tmp`;
  try {
    removeLeftover(disk, temporary);
    // Waiting for the disk keeps a power cut from emptying a file. A new one has nothing of the user's to lose.
    files.writeFileSync(temporary, Buffer.from(text, write.encoding), {
      mode: old ? PRIVATE_FILE : write.mode,
      flag: 'wx',
      flush: old !== undefined,
    });
    const fresh = files.statSync(temporary);
    if (old && (old.uid !== fresh.uid || old.gid !== fresh.gid)) files.chownSync(temporary, old.uid, old.gid);
    if (old) files.chmodSync(temporary, old.mode);
    checkUnchanged(disk, write);
    // A rename would part the file from its other hard links.
    if (old && old.nlink > 1) overwrite(disk, write, text);
    else files.renameSync(temporary, write.place);
  } catch (error) {
    // A file that is mounted into a container, held open on Windows or owned by another user cannot be swapped.
    if (!old || !hasCode(error, 'EBUSY', 'EPERM')) throw error;
    overwrite(disk, write, text);
  } finally {
    removeLeftover(disk, temporary);
  }
}

function removeLeftover(disk: Disk, path: string): void {
  if (disk.isTaken(path)) disk.files.rmSync(path, { force: true });
}

function overwrite(disk: Disk, write: Write, text: string): void {
  checkUnchanged(disk, write);
  disk.files.writeFileSync(write.place, Buffer.from(text, write.encoding), { flush: true });
}

export function checkUnchanged(disk: Disk, { kind, path, place, before, encoding }: Write): void {
  const now = kind === 'file' ? disk.bytes(place)?.toString(encoding) : disk.linkTarget(place);
  if (now !== before) throw new ChangedMeanwhile(path);
}
