import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { hasCode, messageOf, unlessMissing } from '../../core/errors';
import { ConfigError } from '../configError';

export type FileSystem = Pick<
  typeof fs,
  | 'accessSync'
  | 'chmodSync'
  | 'chownSync'
  | 'existsSync'
  | 'lstatSync'
  | 'mkdirSync'
  | 'readdirSync'
  | 'readFileSync'
  | 'readlinkSync'
  | 'realpathSync'
  | 'renameSync'
  | 'rmdirSync'
  | 'rmSync'
  | 'statSync'
  | 'symlinkSync'
  | 'unlinkSync'
  | 'writeFileSync'
>;

export const realFiles: FileSystem = fs;

const LARGEST_FILE_MB = 64;
/** Most paths that we ask about are missing, and an exception costs more than the question. */
const QUIETLY = { throwIfNoEntry: false } as const;

/** Reads other people's files, and says plainly why one will not do. Made anew for each plan, since it remembers links. */
export class Disk {
  private readonly places = new Map<string, string>();

  constructor(readonly files: FileSystem) {}

  exists(path: string): boolean {
    return this.files.existsSync(path);
  }

  isFolder(path: string): boolean {
    return this.explained(path, () => this.files.statSync(path, QUIETLY)?.isDirectory()) ?? false;
  }

  isExecutable(path: string): boolean {
    return this.explained(path, () => (this.files.statSync(path).mode & 0o100) !== 0) ?? false;
  }

  /** Sorted, and empty when there is no such folder. */
  names(folder: string): string[] {
    return (this.isFolder(folder) && this.explained(folder, () => this.files.readdirSync(folder).sort())) || [];
  }

  /** Whether anything has this name, if only a link to nothing. */
  isTaken(path: string): boolean {
    return this.explained(path, () => this.files.lstatSync(path, QUIETLY)) !== undefined;
  }

  /** Where a write to `path` lands: every link is followed, even one whose target does not exist yet. */
  resolve(path: string): string {
    const place = this.places.get(path) ?? this.follow(path);
    this.places.set(path, place);
    return place;
  }

  /** Like `resolve`, but a link at the end of the path is not followed. */
  placeOf(path: string): string {
    return join(this.resolve(dirname(path)), basename(path));
  }

  linkTarget(path: string): string | undefined {
    const target = this.explained(path, () =>
      this.files.lstatSync(path, QUIETLY)?.isSymbolicLink() ? this.files.readlinkSync(path) : undefined,
    );
    // Windows gives a junction's target with a separator at its end.
    return target?.replace(/\\$/, '');
  }

  /** Undefined when there is no such file. */
  bytes(path: string): Buffer | undefined {
    const stats = this.explained(path, () => this.files.statSync(path, QUIETLY));
    if (!stats) return undefined;
    if (!stats.isFile()) throw new ConfigError(path, 1, 'This is not a regular file.');
    if (stats.size > LARGEST_FILE_MB << 20) {
      throw new ConfigError(path, 1, `The file is over the limit of ${LARGEST_FILE_MB} MB.`);
    }
    return this.explained(path, () => this.files.readFileSync(path));
  }

  /** The text with its BOM, if it has one. Other encodings are refused, since writing back would mangle them. */
  read(path: string): string | undefined {
    const bytes = this.bytes(path);
    if (bytes === undefined) return undefined;
    const text = bytes.toString();
    // UTF-16 without a BOM is valid UTF-8 to the letter, but is full of zero bytes.
    if (isUtf8(bytes) && !text.includes('\0')) return text;
    const line = text.slice(0, text.search(/[\0\ufffd]/)).split('\n').length;
    const cause = isUtf8(bytes) ? 'has a zero byte, so it is damaged or not UTF-8' : 'is not UTF-8';
    throw new ConfigError(path, line, `The file ${cause}. Save it as UTF-8 text.`);
  }

  /** Whether `path` is a file with these words in it, however broken it is otherwise. */
  mentions(path: string, words: string): boolean {
    const holds = (): boolean | undefined =>
      this.files.statSync(path, QUIETLY)?.isFile() && this.files.readFileSync(path).includes(words);
    return this.explained(path, holds) ?? false;
  }

  /** The folders that have to be made before `path` can be, outermost first. */
  missingFolders(path: string): string[] {
    const folder = dirname(path);
    return folder === path || this.exists(folder) ? [] : [...this.missingFolders(folder), folder];
  }

  /** Throws unless we may replace what is at `place`. A rename would get past the file's own mode, so we look. */
  checkWritable(path: string, place: string): void {
    const folder = dirname(this.missingFolders(place)[0] ?? place);
    if (!this.files.statSync(folder).isDirectory()) throw new ConfigError(path, 1, `${folder} is not a folder.`);
    if (this.exists(place) && this.linkTarget(place) === undefined && !this.isWritable(place)) {
      throw new ConfigError(path, 1, 'The file is read-only.');
    }
    if (!this.isWritable(folder)) throw new ConfigError(path, 1, `The folder ${folder} is read-only.`);
  }

  private follow(path: string): string {
    const real = this.isTaken(path) ? this.explained(path, () => this.files.realpathSync.native(path)) : undefined;
    if (real !== undefined || dirname(path) === path) return real ?? path;
    const place = this.placeOf(path);
    const target = this.linkTarget(place);
    return target === undefined ? place : this.resolve(resolve(dirname(place), target));
  }

  private isWritable(path: string): boolean {
    try {
      this.files.accessSync(path, fs.constants.W_OK);
    } catch {
      return false;
    }
    // The system lets root write to anything, but the mode still says what the user wants.
    return (this.files.statSync(path).mode & 0o222) !== 0;
  }

  private explained<T>(path: string, operation: () => T): T | undefined {
    try {
      return unlessMissing(operation);
    } catch (error) {
      throw new ConfigError(path, 1, hasCode(error, 'EACCES', 'EPERM') ? 'Permission denied.' : messageOf(error));
    }
  }
}
