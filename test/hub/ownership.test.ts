import { statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Heartbeat } from '../../src/hookServer/ownership/heartbeat';
import { openWindow } from '../support/editorWindow';
import { clientOf, sessionIn, useInstalled } from '../support/hooks';
import { newerRuntime } from '../support/newerRuntime';

const servings = (sandbox) => sandbox.read(sandbox.paths.log).match(/is serving/g);

describe('port and lock conflicts', () => {
  test('twenty starts at once make one hub', async () => {
    const sandbox = useInstalled();
    const texts = Array.from({ length: 20 }, (_, number) => `note ${number}`);
    const results = await Promise.all(texts.map((text) => sandbox.cli(['remember', text])));
    expect(results.map(({ code, stderr }) => [code, stderr])).toEqual(texts.map(() => [0, '']));
    expect((await sandbox.records()).map(({ text }) => text).sort()).toEqual(texts.sort());
    expect(servings(sandbox)).toHaveLength(1);
  });

  test('a lock whose process id now belongs to another process is replaced', async () => {
    const sandbox = useInstalled();
    sandbox.write(join(sandbox.paths.run, 'lock.7'), `${process.pid} an earlier boot`);
    expect(await sandbox.json(['search', 'anything'])).toEqual([]);
  });

  test("another machine's lock holds while its heart beats, and a hook meanwhile loses nothing", async () => {
    const sandbox = useInstalled();
    const holder = '4242 a boot of another machine';
    sandbox.write(join(sandbox.paths.run, 'lock.7'), holder);
    const heartbeat = sandbox.write(new Heartbeat(sandbox.paths.run, holder).file, 'elsewhere');
    await sessionIn(sandbox).prompt('on the second machine');
    await expect.poll(async () => (await sandbox.cli(['status'])).stdout).toContain('Another machine or container');
    expect(await clientOf(sandbox).running()).toBeUndefined();

    const minuteAgo = new Date(Date.now() - 60_000);
    utimesSync(heartbeat, minuteAgo, minuteAgo);
    expect(await sandbox.records()).toMatchObject([{ text: 'on the second machine' }]);
    expect((await sandbox.json(['status'])).problems).toEqual([]);
  });

  test('an editor takes over from a headless hub, and a second window from the first', async () => {
    const sandbox = useInstalled();
    const hub = clientOf(sandbox);
    await sessionIn(sandbox).prompt('before any editor');
    expect(await hub.running()).toMatchObject({ host: 'headless' });

    const first = openWindow(sandbox);
    await expect.poll(() => hub.running()).toMatchObject({ host: 'editor', pid: first.pid });
    const second = openWindow(sandbox);
    await sessionIn(sandbox).prompt('with two windows');
    expect(await hub.running()).toMatchObject({ pid: first.pid });

    first.stdin.end();
    await sessionIn(sandbox).prompt('while one closes');
    await expect.poll(() => hub.running()).toMatchObject({ pid: second.pid });
    expect(await sandbox.records()).toHaveLength(3);
  });

  test('a newer version takes the hub from an editor, which does not take it back', async () => {
    const sandbox = useInstalled();
    openWindow(sandbox);
    await expect.poll(() => clientOf(sandbox).running()).toMatchObject({ host: 'editor' });
    const newer = await sandbox.run(process.execPath, [
      join(newerRuntime(sandbox), 'cli.mjs'),
      'remember',
      'from the future',
    ]);
    expect(newer.code).toBe(0);
    await sessionIn(sandbox).prompt('from an older launcher');
    expect(await clientOf(sandbox).running()).toMatchObject({ host: 'headless', version: '99.0.0' });
    expect(await sandbox.records()).toHaveLength(2);
  });

  test('stop returns once the hub has ended, and a second serve is refused', async () => {
    const sandbox = useInstalled();
    const serving = sandbox.cli(['serve']);
    await expect.poll(() => clientOf(sandbox).running()).toBeDefined();
    expect(await sandbox.cli(['serve'])).toMatchObject({ code: 1, stderr: expect.stringContaining('already running') });
    expect(await sandbox.json(['stop'])).toMatchObject({ stopped: { host: 'headless' } });
    expect(await clientOf(sandbox).running()).toBeUndefined();
    expect(await sandbox.json(['stop'])).toEqual({ stopped: null });
    expect((await serving).code).toBe(0);
  });
});

test.runIf(process.platform !== 'win32')("open local API: nothing in the hub's folder is open to others", async () => {
  const sandbox = useInstalled();
  await sessionIn(sandbox).prompt('hello');
  const folders = [sandbox.paths.root, sandbox.paths.run, sandbox.paths.store];
  const files = sandbox.hubFilesHolding('hello');
  expect([...folders, ...files].map((path) => statSync(path).mode & 0o077)).toEqual([0, 0, 0, 0]);
});

test('lost writes: six sessions store each event exactly once while the hub is killed again and again', async () => {
  const sandbox = useInstalled();
  const hub = clientOf(sandbox);
  const sent = [];
  let kills = 0;
  const sessions = Array.from({ length: 6 }, async (_, number) => {
    const session = sessionIn(sandbox, { id: `s${number}`, harness: number % 2 ? 'codex' : 'claude-code' });
    for (let step = 0; kills < 12; step++) {
      const text = `event ${step} of session ${number}`;
      await (step % 2 ? session.answer(text) : session.prompt(text));
      sent.push(text);
    }
  });
  for (; kills < 12; kills++) {
    const target = sent.length + 10 + ((kills * 7) % 20);
    await expect.poll(() => sent.length, { interval: 3 }).toBeGreaterThan(target);
    await expect.poll(() => hub.running()).toBeDefined();
    const { pid } = await hub.running();
    // Every third kill lands while a snapshot is being written.
    if (kills % 3 === 2) {
      void hub.stop().catch(() => {});
      await expect.poll(() => sent.length, { interval: 3 }).toBeGreaterThan(target + 3 * kills);
    }
    if ((await hub.running())?.pid === pid) process.kill(pid, 'SIGKILL');
  }
  await Promise.all(sessions);
  expect((await sandbox.records()).map(({ text }) => text).sort()).toEqual(sent.sort());
}, 180_000);
