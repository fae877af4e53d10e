import { isUtf8 } from 'node:buffer';
import { join } from 'node:path';
import { isNewer, newerFileText } from '../../core/files/ownFormat';
import { PRIVATE_FILE } from '../../core/files/privateFiles';
import { parseStoredLine } from '../../core/files/storedLine';
import { shortHash } from '../../core/hash';
import type { Machine } from '../../core/machine';
import { type HubPaths, hubPaths } from '../../core/paths';
import { ConfigError } from '../configError';
import type { Disk } from '../disk/disk';
import { backUp, checkUnchanged, removeEmptyFolders, saveAll, type Write } from '../disk/save';
import { type ConfigDocument, ConfigSyntaxError } from '../formats/format';
import { openConfig } from '../formats/recent';
import { launcherSpellings } from '../launchers/launch';
import type { ConfigFile } from '../parts';
import type { Plan } from '../report';
import { copyOf, emptyManifest, type Manifest, manifestFileOf, parseManifest } from './manifest';

/** Something of ours that was not as wanted. */
export interface Finding {
  /** Such as "The Stop hook in /home/a/.codex/hooks.json". */
  readonly subject: string;
  readonly fault: 'is missing' | 'was changed' | 'is surplus' | 'is out of date';
}

export type Direction = 'adding' | 'removing';

/** The disk as it will be. Planning changes a draft; only `save` touches the files. */
export class Draft {
  readonly manifest: Manifest;
  readonly manifestFile: string;
  readonly paths: HubPaths;
  /** How commands name this hub's launchers, or did before its folder was moved. */
  readonly launchers: readonly string[];
  readonly notes = new Set<string>();
  readonly findings: Finding[] = [];
  /** By place, so that two names for one file share one text. */
  private touched = new Map<string, Write>();
  private readonly bookkeeping = new Set<string>();
  private isManifestNewer = false;
  private readonly savedManifest: Manifest;

  constructor(
    readonly machine: Machine,
    readonly disk: Disk,
    sibling?: Draft,
  ) {
    this.paths = sibling?.paths ?? hubPaths(machine);
    this.manifestFile = sibling?.manifestFile ?? manifestFileOf(machine, disk.resolve(machine.home));
    this.savedManifest = sibling?.savedManifest ?? this.readManifest();
    this.manifest = copyOf(this.savedManifest);
    this.launchers = sibling?.launchers ?? [...new Set([...this.manifest.launchers, ...launcherSpellings(machine)])];
  }

  /** A fresh draft of the same disk, to try a plan on. It is not for saving. */
  another(): Draft {
    return new Draft(this.machine, this.disk, this);
  }

  /** Drafts more, and gives the plan for that alone. If that or the plan throws, the draft is as it was. */
  step(drafting: (draft: Draft) => void): Plan {
    const [touched, manifest] = [new Map(this.touched), copyOf(this.manifest)];
    try {
      drafting(this);
      return this.plan(touched);
    } catch (error) {
      this.touched = touched;
      Object.assign(this.manifest, manifest);
      throw error;
    } finally {
      this.notes.clear();
    }
  }

  text(path: string): string | undefined {
    return this.fileAt(path).after;
  }

  /** Undefined removes the file. */
  write(path: string, text: string | undefined, mode: number = PRIVATE_FILE): void {
    this.put({ ...this.fileAt(path), after: text, mode });
  }

  /** Any file, with a character for each byte. */
  bytes(path: string): string | undefined {
    const known = this.touched.get(this.disk.resolve(path));
    if (!known) return this.disk.bytes(path)?.toString('latin1');
    return known.after && Buffer.from(known.after, known.encoding).toString('latin1');
  }

  writeBytes(path: string, bytes: string | undefined, mode: number = PRIVATE_FILE): void {
    const file = this.opened('file', path, this.disk.resolve(path), () => this.bytes(path));
    this.put({ ...file, after: bytes, mode, encoding: 'latin1' });
  }

  /** Makes a new file as public as the umask allows, like the rest of its project. */
  makeOrdinary(path: string): void {
    const file = this.fileAt(path);
    this.put({ ...file, mode: file.mode & 0o100 ? 0o777 : 0o666 });
  }

  document(file: ConfigFile): ConfigDocument {
    try {
      return openConfig(file, this.text(file.path) ?? '');
    } catch (error) {
      if (!(error instanceof ConfigSyntaxError)) throw error;
      throw new ConfigError(
        file.path,
        error.line,
        `It cannot be read as ${file.format.toUpperCase()}: ${error.message}.`,
      );
    }
  }

  linkTarget(path: string): string | undefined {
    return this.linkAt(path).after;
  }

  link(path: string, target: string | undefined): void {
    this.put({ ...this.linkAt(path), after: target });
  }

  /** A config's text from before our first edit. */
  original(path: string): string | undefined {
    return this.text(this.originalFile(path));
  }

  keepOriginal(path: string, text: string | undefined): void {
    this.bookkeeping.add(this.originalFile(path));
    this.write(this.originalFile(path), text);
  }

  get isUnchanged(): boolean {
    return this.writes().length === 0 && JSON.stringify(this.manifest) === JSON.stringify(this.savedManifest);
  }

  /** Throws if a file that has to change is read-only, or if saving would lose a newer version's manifest. */
  plan(earlier: ReadonlyMap<string, Write> = new Map()): Plan {
    if (this.isManifestNewer) throw new ConfigError(this.manifestFile, 1, newerFileText('It'));
    const writes = [...this.touched.values()]
      .map((write) => ({ ...write, before: (earlier.get(write.place) ?? { after: write.before }).after }))
      .filter((write) => write.before !== write.after && !this.isBookkeeping(write));
    for (const { path, place } of writes) this.disk.checkWritable(path, place);
    const changes = writes.map(({ kind, path, before, after, encoding }) =>
      encoding ? { kind, path, before: shown(before), after: shown(after) } : { kind, path, before, after },
    );
    return { changes, notes: [...this.notes] };
  }

  /** The manifest is written first when we add and last when we remove, so that a crash leaves nothing unrecorded. */
  save(direction: Direction): void {
    const { disk, manifest } = this;
    // The draft was made before our turn, and another process may have had one since.
    checkUnchanged(disk, this.fileAt(this.manifestFile));
    const visible = this.writes().filter((write) => !this.isBookkeeping(write));
    const created = visible.flatMap(({ place }) => disk.missingFolders(place));
    manifest.folders = [...new Set([...manifest.folders.filter((folder) => disk.exists(folder)), ...created])];
    this.write(this.manifestFile, JSON.stringify(manifest));
    const records = this.writes().filter((write) => this.isBookkeeping(write));

    for (const write of visible) if (write.kind === 'file') backUp(disk.files, this.paths.backups, write);
    saveAll(disk, direction === 'adding' ? [...records, ...visible] : [...visible, ...records]);
    const removed = visible.filter(({ after }) => after === undefined);
    const vacated = manifest.folders.filter((folder) => removed.some(({ place }) => place.startsWith(folder)));
    removeEmptyFolders(disk.files, vacated);
  }

  private readManifest(): Manifest {
    const text = this.disk.bytes(this.manifestFile)?.toString();
    this.opened('file', this.manifestFile, this.disk.resolve(this.manifestFile), () => text);
    const manifest = text === undefined ? emptyManifest() : parseManifest(text);
    if (manifest) return manifest;
    this.isManifestNewer = isNewer(parseStoredLine(text ?? ''));
    this.notes.add(`${this.manifestFile} is damaged, so our entries are told by the sentinel alone.`);
    return emptyManifest();
  }

  private writes(): Write[] {
    return [...this.touched.values()].filter(({ before, after }) => before !== after);
  }

  private isBookkeeping({ path }: Write): boolean {
    return path === this.manifestFile || this.bookkeeping.has(path);
  }

  private originalFile(path: string): string {
    return join(this.paths.backups, 'originals', shortHash(this.disk.resolve(path)));
  }

  private fileAt(path: string): Write {
    return this.opened('file', path, this.disk.resolve(path), () => this.disk.read(path));
  }

  private linkAt(path: string): Write {
    return this.opened('link', path, this.disk.placeOf(path), () => this.disk.linkTarget(path));
  }

  private opened(kind: Write['kind'], path: string, place: string, read: () => string | undefined): Write {
    const known = this.touched.get(place);
    if (known) return known;
    const before = read();
    return this.put({ kind, path, place, before, after: before, mode: PRIVATE_FILE });
  }

  private put(write: Write): Write {
    this.touched.set(write.place, write);
    return write;
  }
}

function shown(bytes: string | undefined): string | undefined {
  if (bytes === undefined) return undefined;
  const buffer = Buffer.from(bytes, 'latin1');
  return isUtf8(buffer) ? buffer.toString() : `${buffer.length} bytes that are not text (${shortHash(bytes)})\n`;
}
