import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openProblems } from '../../src/core/problems';
import { projectOf } from '../../src/core/project';
import { SettingsFile } from '../../src/core/settings/settingsFile';
import { useSandbox } from '../support/useSandbox';

const isOn = (sandbox, folder, disable?) =>
  new SettingsFile(sandbox.machine).inForce(folder, projectOf(folder), disable).memory.enabled;

test('memory can be turned off for the user, a folder, a repository with its worktrees, or one run', () => {
  const sandbox = useSandbox();
  sandbox.git(['init']);
  sandbox.git(['commit', '--allow-empty', '-m', 'First']);
  sandbox.git(['worktree', 'add', join(sandbox.root, 'feature')]);
  expect([isOn(sandbox, sandbox.project), isOn(sandbox, sandbox.project, 'relay,memory')]).toEqual([true, false]);

  const [off, on] = [{ memory: { enabled: false } }, { memory: { enabled: true } }];
  const projects = { '~/clients/open/': on, '~/clients': off, [join(sandbox.project, 'hr')]: off };
  sandbox.write(sandbox.paths.settings, JSON.stringify({ projects }));
  const folders = [
    'home/clients/a',
    'home/clients/open/b',
    'home/clients-old',
    'project/hr',
    'feature/hr/x',
    'feature',
  ];
  expect(folders.map((name) => isOn(sandbox, sandbox.folder(name)))).toEqual([false, true, true, false, false, true]);

  sandbox.write(sandbox.paths.settings, '\ufeff// Off.\r\n{"memory": {"enabled": false,},}\r\n');
  expect(isOn(sandbox, sandbox.project)).toBe(false);
});

test.each([
  ['{\n"memory": {"enabled": true}\n"x": 1}', /line 3: CommaExpected/],
  ['{\n"memory": {"enabled": "yes"}}', /line 2: memory.enabled: .*expected boolean/],
  ['{"memroy": {}}', /Unrecognized key: "memroy"/],
  ['{"projects": {"~/a": {}},\n"projects": {"~/b": {}}}', /line 2: duplicate key "projects"/],
  ['{"memory": {"enabled": false,\n\n"enabled": true}}', /line 3: duplicate key "enabled"/],
  ['{"projects": {"work": {}}}', /"work" is not an absolute path/],
])('an invalid file keeps the last good settings, and says why: %j', (text, cause) => {
  const sandbox = useSandbox();
  sandbox.write(sandbox.paths.settings, '{"memory": {"enabled": false}}');
  isOn(sandbox, sandbox.project);
  sandbox.write(sandbox.paths.settings, text);
  expect(isOn(sandbox, sandbox.project)).toBe(false);
  expect(openProblems(sandbox.paths)[0].message).toMatch(cause);

  sandbox.write(sandbox.paths.settings, '');
  expect(isOn(sandbox, sandbox.project)).toBe(true);
  expect(openProblems(sandbox.paths)).toEqual([]);
});
