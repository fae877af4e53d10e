import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { guardedFiles } from '../../src/connectors/guardedFiles';
import { onWindows, useHome } from './homes';

test.skipIf(onWindows)("a pipe or a folder in place of a project's config neither hangs nor fails the guard", () => {
  const home = useHome();
  const pipe = join(home.folder('project/.claude'), 'settings.json');
  execFileSync('mkfifo', [pipe]);
  const folder = home.folder('project/.codex/hooks.json');
  const files = guardedFiles(home.machine).around(home.project);

  for (const path of [folder, pipe]) {
    expect(files.find((file) => file.path === path).isHarmedBy({ kind: 'content', text: '{"a": 1}' })).toBe(false);
  }
});
