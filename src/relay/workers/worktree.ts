import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { unlessMissing } from '../../core/errors';
import type { Environment } from '../../core/machine';
import { runProgram } from '../../core/processes/programs';
import { projectOf, realPath } from '../../core/project';
import type { Worker, Worktree } from './worker';

/** Inside the project, because harnesses extend their trust in a folder to what is below it. */
const FOLDER = '.worktrees';
const IGNORE_ALL = '# managed-by=harness-hub\n*\n';
/** Any other ignored file may be the worker's result, or the worktree of one of its own workers. */
const IGNORED_CACHE = /^!! (?:.*\/)?(?:node_modules|__pycache__|\.venv|\.gradle|\.\w*_?cache)\/$/gm;
const GIT_SECONDS = 300;

export interface Git {
  readonly program: string;
  readonly env: Environment;
}

/** A checkout of the requester's last commit, on a new branch, for one worker. */
export class OwnWorktree {
  private constructor(
    readonly place: Worktree,
    /** The worker's folder: as deep in the worktree as the requester's is in its own. */
    readonly folder: string,
    private readonly origin: { readonly git: Git; readonly root: string; readonly commit: string },
  ) {}

  static async create(git: Git, { id, name, folder }: Worker): Promise<OwnWorktree> {
    const { root } = projectOf(folder);
    const commit = await run(git, root, 'rev-parse', '--verify', 'HEAD').catch((cause) => {
      throw new Error(`A worktree needs a git repository with a commit, and ${root} is none.`, { cause });
    });
    const label = `${name.replace(/\W+/g, '-')}-${id.slice(0, 6)}`;
    const place = { path: join(root, FOLDER, label), branch: `worker/${label}` };
    if (mkdirSync(join(root, FOLDER), { recursive: true })) writeFileSync(join(root, FOLDER, '.gitignore'), IGNORE_ALL);
    try {
      await run(git, root, 'worktree', 'add', '--quiet', '-b', place.branch, place.path, commit);
    } catch (error) {
      // Git keeps the branch when the checkout fails, and the folder too when a hook does.
      await run(git, root, 'worktree', 'remove', '--force', place.path).catch(() => {});
      await run(git, root, 'update-ref', '-d', `refs/heads/${place.branch}`, commit).catch(() => {});
      removeIfOnlyOurs(dirname(place.path));
      throw error;
    }
    const inside = join(place.path, relative(root, realPath(folder)));
    return new OwnWorktree(place, existsSync(inside) ? inside : place.path, { git, root, commit });
  }

  /** Removes it, with its branch, only if git confirms that nothing would be lost. Gives what is kept. */
  async release(): Promise<Worktree | undefined> {
    const { git, root, commit } = this.origin;
    const { path, branch } = this.place;
    try {
      const tips = await run(git, path, 'rev-parse', 'HEAD', `refs/heads/${branch}`);
      const changes = await run(git, path, 'status', '--porcelain', '--untracked-files=normal', '--ignored');
      if (changes.replace(IGNORED_CACHE, '').trim() || tips.split(/\s+/).some((tip) => tip !== commit))
        return this.place;
      await run(git, root, 'worktree', 'remove', path);
      await run(git, root, 'update-ref', '-d', `refs/heads/${branch}`, commit);
      removeIfOnlyOurs(dirname(path));
    } catch {
      // Whatever is still there is named in the result.
    }
    return existsSync(path) ? this.place : undefined;
  }
}

function removeIfOnlyOurs(folder: string): void {
  const isOurs = unlessMissing(() => readFileSync(join(folder, '.gitignore'), 'utf8')) === IGNORE_ALL;
  if (isOurs && readdirSync(folder).length === 1) rmSync(folder, { recursive: true });
}

async function run({ program, env }: Git, cwd: string, ...args: string[]): Promise<string> {
  const { stdout, failure } = await runProgram(program, args, { env, cwd, seconds: GIT_SECONDS });
  if (failure) throw new Error(`git ${args[0]} failed: ${failure}`);
  return stdout.trim();
}
