// Writes and processes that are cut short by a signal, or by a disk with room for only a part.
import { existsSync, lstatSync, readdirSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { clientOf, sessionIn, useInstalled } from '../support/hooks';
import { runtimeFolder } from '../support/sandbox';
import { useSandbox } from '../support/useSandbox';

describe.skipIf(process.platform === 'win32')('interruptions', () => {
  test('a file that fits only in part is left as it was, and the user is told', async () => {
    const sandbox = useSandbox();
    const settings = `${'// A long remark.\n'.repeat(1000)}{}\n`;
    sandbox.write(sandbox.paths.settings, settings);
    // Past this size a write is cut short, as it is on a disk that fills up.
    const limited = ['-c', 'ulimit -f 4; exec "$@"', 'sh', process.execPath, join(runtimeFolder, 'cli.mjs'), 'pause'];
    expect(await sandbox.run('/bin/sh', limited)).toMatchObject({ code: 1, stderr: expect.stringContaining('EFBIG') });
    expect(sandbox.read(sandbox.paths.settings)).toBe(settings);
    expect(readdirSync(sandbox.paths.root).filter((name) => name.startsWith('settings'))).toEqual(['settings.jsonc']);
  });

  test('settings that are a link stay one', async () => {
    const sandbox = useSandbox();
    const target = sandbox.write('dotfiles/hub.jsonc', '{}');
    sandbox.folder('home/.harness-hub');
    symlinkSync(target, sandbox.paths.settings);
    await sandbox.cli(['pause']);
    expect([lstatSync(sandbox.paths.settings).isSymbolicLink(), sandbox.read(target)]).toEqual([
      true,
      expect.stringContaining('capture'),
    ]);
  });

  test("a killed writer's draft is removed, and one that is being written is not", async () => {
    const sandbox = useInstalled();
    const [old, fresh, usersOwn] = ['a.jsonl.harness-hub-x1.draft', 'a.jsonl.harness-hub-x2.draft', 'a.draft'].map(
      (name) => sandbox.write(join(sandbox.paths.state, name), 'text'),
    );
    for (const file of [old, usersOwn]) utimesSync(file, 0, 0);
    await sessionIn(sandbox).start();
    await expect.poll(() => [old, fresh, usersOwn].map((file) => existsSync(file))).toEqual([false, true, true]);
  });

  test.each(['SIGINT', 'SIGTERM', 'SIGHUP'])("%s between two of a harness's files leaves it whole", async (signal) => {
    const sandbox = useSandbox();
    sandbox.folder('home/.claude');
    const sent = join(sandbox.root, 'sent');
    const trap = sandbox.write(
      'trap.cjs',
      `const fs = require('node:fs'), { renameSync } = fs;
      fs.renameSync = (from, to) => {
        renameSync(from, to);
        if (!to.endsWith('.claude/settings.json')) return;
        fs.writeFileSync(${JSON.stringify(sent)}, '');
        process.kill(process.pid, '${signal}');
      };`,
    );
    await sandbox.run(process.execPath, ['-r', trap, join(runtimeFolder, 'cli.mjs'), 'connect', 'claude-code']);
    expect(existsSync(sent)).toBe(true);
    const { harnesses } = await sandbox.json(['status']);
    expect(harnesses).toContainEqual(expect.objectContaining({ id: 'claude-code', state: 'connected' }));
  });

  test('a hub that is asked to end closes its store first', async () => {
    const sandbox = useInstalled();
    await sessionIn(sandbox).prompt('before the end');
    process.kill((await clientOf(sandbox).running()).pid, 'SIGTERM');
    await expect.poll(() => sandbox.read(sandbox.paths.log)).toContain('Stopped: its host is closing');
  });
});
