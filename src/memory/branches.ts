import { execFile } from 'node:child_process';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Project } from '../core/project';
import type { Source } from './search/rank';
import type { Catalog } from './store/catalog';

const FRESH_MS = 2000;
const GIT_PATIENCE_MS = 3000;
const MOST_WORKTREES = 200;

interface Known {
  unmerged: ReadonlySet<string>;
  askedAt: number;
  answer?: Promise<void>;
}

/** Knows which branches a worktree has not merged. Git is asked in the background, since a hook cannot wait for it. */
export class Branches {
  private readonly known = new Map<string, Known>();

  /** As of git's last answer. A branch that is gone counts as merged. */
  standingIn(project: Project): Source['standingOf'] {
    const unmerged = this.known.get(keyOf(project))?.unmerged;
    return (branch) =>
      !branch || branch === project.branch ? 'current' : unmerged?.has(branch) ? 'unmerged' : 'other';
  }

  refresh(project: Project, catalog: Catalog): Promise<void> | undefined {
    if (project.key === project.root || !catalog.branches.some((branch) => branch && branch !== project.branch))
      return undefined;
    if (this.known.size > MOST_WORKTREES) this.known.clear();
    const known = this.known.get(keyOf(project)) ?? { unmerged: new Set(), askedAt: -Infinity };
    this.known.set(keyOf(project), known);
    if (performance.now() - known.askedAt < FRESH_MS) return known.answer;
    known.askedAt = performance.now();
    known.answer = unmergedIn(project.root).then((names) => {
      known.unmerged = new Set(names);
    });
    return known.answer;
  }
}

function keyOf({ root, branch }: Project): string {
  return `${root}\0${branch}`;
}

async function unmergedIn(root: string): Promise<string[]> {
  // Starting a process takes a moment, so the hook gets its reply first.
  await nextTurn();
  const args = ['-C', root, 'for-each-ref', '--no-merged=HEAD', '--format=%(refname:lstrip=2)', 'refs/heads'];
  return new Promise((done) => {
    execFile('git', args, { timeout: GIT_PATIENCE_MS, windowsHide: true }, (_error, names) => done(names.split('\n')));
  });
}
