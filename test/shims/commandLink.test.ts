import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { installCommandLink, removeCommandLink } from '../../src/shims/commandLink';
import { installRuntime } from '../../src/shims/install';
import { runtimeFolder } from '../support/sandbox';
import { useSandbox } from '../support/useSandbox';

const onPosix = test.skipIf(process.platform === 'win32');

onPosix('the link runs the command, and goes with the folders that were made for it', async () => {
  const box = useSandbox();
  installRuntime(box.machine, { folder: runtimeFolder, host: 'cli' });
  const { path, advice } = installCommandLink(box.machine);
  expect(advice).toContain('is not on your PATH');
  expect((await box.run(path, ['--version'])).stdout).toMatch(/^\d+\.\d+/);
  expect(installCommandLink({ ...box.machine, env: { PATH: `/bin:${box.home}/.local/bin/` } })).toEqual({ path });
  removeCommandLink(box.machine);
  expect(existsSync(join(box.home, '.local'))).toBe(false);
});

onPosix("another program's file of that name is neither replaced nor removed", () => {
  const box = useSandbox();
  box.write('.local/bin/harness-hub', 'theirs');
  expect(() => installCommandLink(box.machine)).toThrow('already exists');
  removeCommandLink(box.machine);
  expect(box.read('.local/bin/harness-hub')).toBe('theirs');
});

onPosix('a folder that was there before stays', () => {
  const box = useSandbox();
  box.folder('home/.local');
  installCommandLink(box.machine);
  removeCommandLink(box.machine);
  expect(readdirSync(join(box.home, '.local'))).toEqual([]);
});

test("on Windows nothing is linked, and the launcher's own folder is named", () => {
  expect(installCommandLink({ platform: 'win32', home: 'C:\\Users\\a', env: { Path: 'C:\\Windows' } })).toEqual({
    path: 'C:\\Users\\a\\.harness-hub\\bin\\harness-hub.cmd',
    advice: expect.stringContaining('C:\\Users\\a\\.harness-hub\\bin is not on your PATH'),
  });
});
