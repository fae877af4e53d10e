import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectOf } from '../../src/core/project';
import { Passes } from '../../src/guard/passes';
import { useSandbox } from '../support/useSandbox';

test('a pass names its format, one from 0.2.0 still holds, and a newer one is neither used nor removed', () => {
  const sandbox = useSandbox();
  const [passes, project] = [new Passes(sandbox.paths), projectOf(sandbox.project)];
  passes.give(project, 'force-push');
  const folder = join(sandbox.paths.state, 'passes');
  const file = join(folder, readdirSync(folder)[0]);
  const { format, ...old } = JSON.parse(sandbox.read(file));
  expect(format).toBe(1);

  sandbox.write(file, JSON.stringify({ ...old, format: 2 }));
  expect([passes.use(project, 'force-push'), readdirSync(folder).length]).toEqual([false, 1]);
  sandbox.write(file, JSON.stringify(old));
  expect([passes.use(project, 'force-push'), passes.use(project, 'force-push')]).toEqual([true, false]);
});
