import { realpathSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { unlessRefused } from './errors';
import { readSmallFile, statsOf } from './files/looking';

/** The project that a folder belongs to, and which checkout of it that is. */
export interface Project {
  /** The real path of the git common directory, else of the folder. Worktrees share it; namesakes do not. */
  readonly key: string;
  /** The top of this worktree, else the folder. */
  readonly root: string;
  readonly branch?: string;
}

/** In characters. Only Windows takes longer ones, and no session runs in such a folder there. */
export const LONGEST_PATH = 4096;
const LONGEST_GIT_FILE = 1 << 16;

/** Reads git's own files: starting git would cost more than the whole hook. It never fails, since the guard comes after. */
export function projectOf(folder: string): Project {
  const start = realPath(resolve(folder));
  for (let root = start; ; root = dirname(root)) {
    const gitDirectory = gitDirectoryAt(root);
    const head = gitDirectory && readLine(join(gitDirectory, 'HEAD'));
    if (gitDirectory && head) {
      const common = resolve(gitDirectory, readLine(join(gitDirectory, 'commondir')) ?? '.');
      // A repository that keeps its refs in a reftable leaves the branch `.invalid` in HEAD.
      return { key: realPath(common), root, branch: /^ref: refs\/heads\/([^.].*)$/.exec(head)?.[1] };
    }
    if (dirname(root) === root) return { key: start, root: start };
  }
}

/** Resolves links in as much of the path as can be reached, since a session's folder may have been deleted or closed. */
export function realPath(path: string): string {
  // Trying each parent of a longer one would take quadratic time.
  if (path.length > LONGEST_PATH) return path;
  for (let known = path; ; known = dirname(known)) {
    const real = unlessRefused(() => realpathSync.native(known));
    if (real !== undefined) return join(real, path.slice(known.length));
    if (dirname(known) === known) return path;
  }
}

/** Whether a project's key is that of the folder or repository at `path`, which need no longer exist. */
export function isKeyOf(key: string, path: string): boolean {
  return key === realPath(path) || key === realPath(join(path, '.git'));
}

/** Whether `path` is `folder` or lies below it. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

function gitDirectoryAt(folder: string): string | undefined {
  const dotGit = join(folder, '.git');
  const stats = statsOf(dotGit);
  if (!stats) return undefined;
  if (stats.isDirectory()) return dotGit;
  const target = /^gitdir: (.+)$/.exec(readLine(dotGit) ?? '')?.[1];
  return target && resolve(folder, target);
}

function readLine(file: string): string | undefined {
  return readSmallFile(file, LONGEST_GIT_FILE)?.toString().trim();
}
