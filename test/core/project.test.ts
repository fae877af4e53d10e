import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { projectOf } from '../../src/core/project';
import { useSandbox } from '../support/useSandbox';

describe('wrong project scope', () => {
  test('worktrees, subfolders and links share a project, as git sees it', () => {
    const sandbox = useSandbox();
    sandbox.git(['init']);
    sandbox.git(['commit', '--allow-empty', '-m', 'First']);
    const worktree = join(sandbox.root, 'feature');
    sandbox.git(['worktree', 'add', '-b', 'feat/login', worktree]);
    symlinkSync(sandbox.project, join(sandbox.root, 'link'), 'junction');

    const key = join(sandbox.project, '.git');
    const main = { key, root: sandbox.project, branch: 'main' };
    expect(projectOf(sandbox.folder('project/src/deep'))).toEqual(main);
    expect(projectOf(join(sandbox.root, 'link/deleted/since'))).toEqual(main);
    expect(projectOf(worktree)).toEqual({ key, root: worktree, branch: 'feat/login' });
  });

  test('namesake folders and nested repositories do not', () => {
    const sandbox = useSandbox();
    const [outer, inner] = [sandbox.folder('a/app'), sandbox.folder('a/app/vendor/app')];
    for (const folder of [outer, inner]) sandbox.git(['init'], folder);
    const keys = [outer, inner, sandbox.folder('b/app'), sandbox.folder('c/app')].map(
      (folder) => projectOf(folder).key,
    );
    expect(new Set(keys).size).toBe(4);
  });
});
