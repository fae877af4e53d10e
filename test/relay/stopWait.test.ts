import { expect, test } from 'vitest';
import { Activity } from '../../src/activity/activity';
import { SettingsFile } from '../../src/core/settings/settingsFile';
import { Relay } from '../../src/relay/relay';
import { clientOf, sessionIn, useInstalled } from '../support/hooks';
import { agentIn, killHub, sendAsUser, userOf } from './support';

test("a parent's stop waits for the next message while a worker runs, however often the hub moves", async () => {
  const sandbox = useInstalled();
  const parent = await agentIn(sandbox, { id: 'one' });
  await sandbox.cli(['stop']);
  const activity = new Activity(sandbox.paths, console.error);
  const { party } = activity.sessions.find({ harness: 'claude-code', session: 'one' });
  const { workers } = new Relay(sandbox.paths, activity.sessions, new SettingsFile(sandbox.machine), () => {});
  const { name } = workers.reserve({ id: 'w', harness: 'codex', cwd: sandbox.project, parent: party });

  await sendAsUser(sandbox, name, 'a steer');
  const env = { HARNESS_HUB_WORKER: 'w' };
  expect(await sessionIn(sandbox, { id: 'two', harness: 'codex', env }).prompt('go')).toMatch(`(${name})`);
  expect(await sessionIn(sandbox, { id: 'one', env: { HARNESS_HUB_PUSH_WAIT: '0' } }).print('Stop')).toBe('');

  const stopping = parent.stop();
  const stops = () => clientOf(sandbox).call('events', { caller: userOf(sandbox), kind: 'stop', limit: 9 });
  await expect.poll(stops).toHaveLength(2);
  for (let move = 0; move < 2; move++) {
    await killHub(sandbox);
    await expect.poll(() => clientOf(sandbox).running()).toBeDefined();
  }
  await sendAsUser(sandbox, parent.name, 'news');
  expect(await stopping).toContain('> news');
});
