import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { repository } from '../support/sandbox';
import { useSandbox } from '../support/useSandbox';

test("with no editor, the demo prints commands that show its sessions, and leaves the user's folders alone", async () => {
  const sandbox = useSandbox();
  const [temporary, own] = [sandbox.folder('tmp'), sandbox.folder('own')];
  const env = {
    PATH: sandbox.folder('empty'),
    TMPDIR: temporary,
    TEMP: temporary,
    HARNESS_HUB_HOME: own,
    CODEX_HOME: own,
  };
  const demo = await sandbox.run(process.execPath, [join(repository, 'scripts/demo/main.mjs')], { env });
  expect(demo).toMatchObject({ code: 0, stderr: '' });

  const tour = [...demo.stdout.matchAll(/^ {2}node "(.+)" (.+)$/gm)];
  const run = async (words) => (await sandbox.run(process.execPath, [tour[0][1], ...words.split(' ')], { env })).stdout;
  const printed = {};
  for (const [, , words] of tour) printed[words] = await run(words);
  await run('stop');
  expect(printed).toEqual({
    status: expect.stringContaining('Qwen Code'),
    sessions: expect.stringContaining('Release 1.2.0'),
    'search refund cents': expect.stringContaining('leftover cents'),
    'skills suggest': expect.stringContaining('npm run bundle'),
    'inbox --history': expect.stringContaining('Invoices round up'),
    'guard log': expect.stringContaining('deny'),
  });
  expect([readdirSync(sandbox.home), readdirSync(own)]).toEqual([[], []]);
});
