import { existsSync, realpathSync } from 'node:fs';
import { posix } from 'node:path';
import { readSmallFile, statsOf } from '../../core/files/looking';
import type { Machine } from '../../core/machine';
import { DEFAULT_HUB_FOLDER, type HubPaths } from '../../core/paths';
import { isKnown, PastLimit } from '../../core/shell/value';
import type { Call } from '../judge';
import { mayMatch } from '../policy/wildcard';

const TEMP_FOLDERS = [
  '/tmp',
  '/var/tmp',
  '/private/tmp',
  '/private/var/tmp',
  '/var/folders',
  '/private/var/folders',
  '/dev/shm',
];
const LONGEST_PATH = { characters: 32_768, names: 1000 };

/**
 * The folders that matter to a call. Every path in the guard is absolute and has forward slashes, with `C:\a` as `/c/a`,
 * which is also how Git Bash writes it. Links are looked up only when a rule asks.
 */
export class Places {
  readonly project: string;
  readonly cwd: string;
  /** As the harness names it. */
  readonly temp: string;
  private readonly reals = new Map<string, string>();

  constructor(
    readonly machine: Machine,
    private readonly paths: HubPaths,
    call: Call,
  ) {
    this.project = this.locate(call.project.root, '/');
    this.cwd = this.locate(call.cwd, '/');
    this.temp = this.locate(call.env.TMPDIR || machine.env.TEMP || '/tmp', '/');
  }

  get home(): string {
    return this.real(this.locate(this.machine.home, '/'));
  }

  get hub(): string {
    return this.real(this.locate(this.paths.root, '/'));
  }

  readonly locate = (path: string, cwd: string): string => {
    const isWindows = this.machine.platform === 'win32' || /^[a-z]:(?:[\\/]|$)/i.test(path);
    const plain = isWindows
      ? path.replaceAll('\\', '/').replace(/^([a-z]):\/?/i, (_, drive) => `/${drive.toLowerCase()}/`)
      : path;
    if (plain.startsWith('~'))
      return posix.resolve(
        cwd,
        plain.replace(/^~([a-z_][\w.-]*)(?=\/|$)/i, (_, user) => this.homeOf(user)),
      );
    // As for the system, `link/..` is the folder above the link's target.
    const [, link, rest] = /^(.{0,4096}?[^./]\/)(\.\.(?:\/.*)?)$/.exec(plain.includes('/..') ? plain : '') ?? [];
    return link && rest ? posix.resolve(this.real(posix.resolve(cwd, link)), rest) : posix.resolve(cwd, plain);
  };

  /** No shell expands a file tool's path, but models write it as if one did, and some harnesses oblige. */
  locateLoosely(path: string, cwd: string): string {
    const home = /^(?:~|\$HOME|\$\{HOME\}|\$env:USERPROFILE|%USERPROFILE%)(?=[\\/]|$)/i;
    return this.locate(
      path.replace(/^file:\/\//, '').replace(home, () => this.machine.home),
      cwd,
    );
  }

  /** With the links resolved in as much of it as exists. */
  real(path: string): string {
    const isTooDeep = path.length > LONGEST_PATH.names && path.split('/').length > LONGEST_PATH.names;
    if (isTooDeep || path.length > LONGEST_PATH.characters) throw new PastLimit('has a path that is too long');
    let real = this.reals.get(path);
    if (real === undefined) {
      // These lead to the hub's own descriptors and not to the command's.
      if (path === '/' || /^\/(?:dev\/(?:std|fd|null)|proc\/)/.test(path)) real = path;
      else if (this.exists(path)) real = this.locate(realpathSync.native(this.native(path)), '/');
      else real = this.entry(path);
      this.reals.set(path, real);
    }
    return real;
  }

  /** Takes note of a link that the call itself makes. */
  link(path: string, target: string): void {
    this.reals.set(this.entry(path), this.real(this.locate(target, posix.dirname(path))));
  }

  /** Like `real`, but a link at the end stays a link. */
  entry(path: string): string {
    return posix.join(this.real(posix.dirname(path)), posix.basename(path));
  }

  exists(path: string): boolean {
    return isKnown(path) && existsSync(this.native(path));
  }

  isFolder(path: string): boolean {
    return statsOf(this.native(path))?.isDirectory() === true;
  }

  /** With plain line ends. Undefined unless it is an ordinary file of at most this size, which can be read. */
  textOf(path: string, mostBytes: number): string | undefined {
    const bytes = readSmallFile(this.native(path), mostBytes);
    return bytes && new TextDecoder().decode(bytes).replaceAll('\r\n', '\n');
  }

  native(path: string): string {
    return this.machine.platform === 'win32' ? path.replace(/^\/([a-z])(?:\/|$)/, '$1:/') : path;
  }

  /** A project that is the home, or holds it, gives no licence over all that is there. */
  isInProject(path: string): boolean {
    return isWithin(this.project, path) && !isWithin(this.project, this.home);
  }

  /** Below a temp folder, and not in a home or project that lies there too. */
  isTemporary(path: string): boolean {
    const isShielded = (temp: string): boolean =>
      [this.home, this.project, this.hub].some(
        (folder) => isWithin(temp, folder) && (isWithin(folder, path) || mayHold(path, folder)),
      );
    return [...TEMP_FOLDERS, this.real(this.temp)].some(
      (temp) => temp !== '/' && path !== temp && isWithin(temp, path) && !isShielded(temp),
    );
  }

  /** Memory browsing answers for these. It goes by the spelling, so a link into that folder or out of it is ours to judge. */
  isInMemory(spelled: string): boolean {
    if (!spelled.includes('/memory')) return false;
    const hubs = [this.paths.root, `${this.machine.home}/${DEFAULT_HUB_FOLDER}`].map((hub) => this.locate(hub, '/'));
    const isInOne = (path: string): boolean =>
      hubs.some((hub) => isWithin(`${hub}/memory`, path) || isWithin(`${this.real(hub)}/memory`, path));
    return isInOne(spelled) && isInOne(this.real(spelled));
  }

  /** Short, and the same in each checkout of the project. */
  shown(path: string): string {
    if (path !== this.project && this.isInProject(path)) return path.slice(this.project.length + 1);
    return isWithin(this.home, path) ? `~${path.slice(this.home.length)}` : path;
  }

  private homeOf(user: string): string {
    if (user === posix.basename(this.home)) return this.home;
    return user === 'root' ? '/root' : `/home/${user}`;
  }
}

export function isWithin(folder: string, path: string): boolean {
  return folder === '/' || (path.startsWith(folder) && (path.length === folder.length || path[folder.length] === '/'));
}

/** Whether a path, which may have globs, can name `inner` or a folder above it. */
export function mayHold(path: string, inner: string): boolean {
  if (!isGlob(path)) return isWithin(path, inner);
  const names = inner.split('/');
  return path
    .split('/')
    .every((glob, at) => at < names.length && (glob === names[at] || mayMatch(glob, names[at] ?? '')));
}

/** Whether it can name `folder` or something in it. */
export function mayBeIn(folder: string, path: string): boolean {
  const depth = folder.split('/').length;
  const names = path.split('/');
  return names.length >= depth && mayHold(names.slice(0, depth).join('/'), folder);
}

export function isGlob(path: string): boolean {
  return /[*?[]/.test(path);
}
