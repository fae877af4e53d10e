import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseSettings } from '../../src/core/settings/settingsFile';
import { MemorySwitches } from '../../src/hookServer/errands/memorySwitches';
import { useSandbox } from '../support/useSandbox';

function switchesWith(settings) {
  const sandbox = useSandbox();
  sandbox.write(sandbox.paths.settings, settings);
  return { sandbox, switches: new MemorySwitches(sandbox.machine), project: sandbox.folder('home/shop') };
}

test.each([
  '{ "memory": {\n  // Mine.\n  "capture": false,\n} }',
  '{ "memory": {\n  "enabled": true, // Mine.\n  "capture": false\n} }',
  '{ "memory": {\n  "capture": false,\n  // Mine.\n  "enabled": true\n} }',
])('resuming keeps the comments of %j, and keeps it valid', (settings) => {
  const { sandbox, switches } = switchesWith(settings);
  switches.resume(undefined);
  const text = sandbox.read(sandbox.paths.settings);
  expect(text).toContain('// Mine.');
  expect(parseSettings(text).memory).not.toHaveProperty('capture');
});

test('a project resumes alone while all else is paused, and the next pause of everything names it', () => {
  const { switches, project } = switchesWith('');
  switches.pause(undefined);
  switches.resume(project);
  expect(switches.state([project])).toMatchObject({ isPausedEverywhere: true, projects: [{ capture: true }] });
  expect(switches.pause(undefined)).toEqual([project]);
});

test('a pause that was written with a tilde shows, and can be ended', () => {
  const { switches, project } = switchesWith('{ "projects": { "~/shop/vendor": { "memory": { "capture": false } } } }');
  expect(switches.state([project]).projects[0].pausedFolders).toEqual([join(project, 'vendor')]);
  switches.resume(join(project, 'vendor'));
  expect(switches.state([project]).projects[0].pausedFolders).toEqual([]);
});

test('a limit is lifted, also where there was none', () => {
  const { switches, project } = switchesWith('');
  expect(switches.limit(project, undefined)).toBeUndefined();
  expect(switches.limit(project, ['codex'])).toEqual(['codex']);
  expect(switches.limit(project, undefined)).toBeUndefined();
});
