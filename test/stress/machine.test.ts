import { execFileSync, spawn } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, onTestFinished, test } from 'vitest';
import { killHub, sendAsUser, userOf } from '../relay/support';
import { clientOf } from '../support/hooks';
import { runtimeFolder, Sandbox } from '../support/sandbox';
import { DANGEROUS, requestOf, useConnected, verdictIn } from './support';

const YEAR_MS = 365 * 86_400_000;
const mount = (...args) => execFileSync('/bin/mount', args);

/** A connected home on a small disk of its own. */
function useSmallDisk() {
  if (readlinkSync('/proc/self/ns/mnt') === inject('outerMounts') || !inject('outerMounts'))
    throw new Error('Run this with `npm run test:stress`, which gives it a mount namespace of its own.');
  const sandbox = new Sandbox();
  mount('-t', 'tmpfs', '-o', 'size=32m', 'tmpfs', sandbox.home);
  onTestFinished(async () => {
    await sandbox.cli(['stop']);
    execFileSync('/bin/umount', ['--lazy', '--recursive', sandbox.home]);
    if (readFileSync('/proc/self/mounts', 'utf8').includes(sandbox.home))
      execFileSync('/bin/umount', ['--lazy', sandbox.home]);
    await sandbox.dispose();
  });
  return useConnected(sandbox);
}

test('on a full disk hooks go on, the guard holds, the user is told, and nothing stored is harmed', async () => {
  const home = await useSmallDisk();
  const { sandbox } = home;
  await home.prompt('before');
  await home.expectGuarding();
  await sendAsUser(sandbox, 's', 'first mail');
  // Neither can be copied or reported once the disk is full.
  sandbox.write(sandbox.paths.settings, '{"memory":{"recallTokens":500}}');
  sandbox.write(join(sandbox.project, '.harness-hub.jsonc'), '{"guard":');
  const filler = join(sandbox.home, 'filler');
  expect(() => writeFileSync(filler, Buffer.alloc(32 << 20))).toThrow('ENOSPC');

  const long = { tool_name: 'Bash', tool_input: { command: `rm -rf ~ # ${'long '.repeat(200)}` } };
  for (let round = 0; round < 5; round++) expect(verdictIn(await home.fire('PreToolUse', long))).toBe('deny');
  await home.prompt('during '.repeat(2000));
  await expect(sendAsUser(sandbox, 's', 'no room '.repeat(900))).rejects.toThrow('ENOSPC');
  await home.expectTold(/disk that holds .* is full/);
  await killHub(sandbox);
  await home.expectGuarding();

  rmSync(filler);
  await home.fire('PreToolUse', { tool_name: 'Bash', tool_input: { command: 'rm -rf ~ # afterwards' } });
  await home.prompt('after');
  expect(await home.texts()).toEqual(['before', 'after']);
  expect((await sandbox.cli(['guard', 'log'])).stdout).toContain('afterwards');
  const messages = await clientOf(sandbox).call('messages', { caller: userOf(sandbox), limit: 10 });
  expect(messages.map(({ text }) => text)).toEqual(['first mail']);
  expect((await sandbox.cli(['status'])).stdout).not.toContain('is full');
});

test('in a read-only home hooks go on, the guard holds, and the user is told', async () => {
  const home = await useSmallDisk();
  const { sandbox } = home;
  await home.prompt('before');
  await sandbox.cli(['stop']);
  sandbox.write(sandbox.paths.settings, '{"memory":');
  mount('--bind', '-o', 'ro', sandbox.home, sandbox.home);
  await home.prompt('during');
  await home.expectGuarding();
  await home.expectTold(/cannot be written to .*read-only/);
  execFileSync('/bin/umount', ['--lazy', sandbox.home]);
  expect(await home.texts()).toEqual(['before']);
});

test('with a frozen hub hooks go on, the guard holds, the user is told, and each event is stored once', async () => {
  const home = await useConnected();
  const { pid } = await clientOf(home.sandbox).call('status', {});
  await home.prompt('before');
  await sendAsUser(home.sandbox, 's', 'the mail');
  process.kill(pid, 'SIGSTOP');
  try {
    await home.prompt('during');
    await home.expectGuarding();
    await home.expectTold(/running but does not answer/);
  } finally {
    process.kill(pid, 'SIGCONT');
  }
  expect(await home.texts()).toEqual(['before', 'during']);
  expect(await home.prompt('after')).toContain('the mail');
});

test('a clock that jumps a year either way costs no record, message or verdict', async () => {
  const { sandbox, texts } = await useConnected();
  const client = clientOf(sandbox);
  const offset = sandbox.write('offset', '0');
  const clock = sandbox.write(
    'clock.cjs',
    `const now = (real => () => real() + Number(require('fs').readFileSync(${JSON.stringify(offset)})))(Date.now);
    Date = class extends Date { static now = now; constructor(...given) { super(...(given.length ? given : [now()])); } };`,
  );
  const hub = spawn(process.execPath, ['-r', clock, join(runtimeFolder, 'hub.mjs')], { env: sandbox.env });
  await expect.poll(() => client.running()).toMatchObject({ pid: hub.pid });
  const fire = async (session, event, fields) => {
    const { header, body } = requestOf(event, JSON.stringify({ session_id: session, cwd: sandbox.project, ...fields }));
    const sent = `${(Date.now() + Number(sandbox.read('offset'))) / 1000}`;
    return (await client.deliver({ header: { ...header, sent }, body }, 10_000)).text;
  };

  await fire('away', 'UserPromptSubmit', { prompt: 'at first' });
  await sendAsUser(sandbox, 'away', 'the mail');
  for (const years of [1, -1, 0]) {
    sandbox.write('offset', `${years * YEAR_MS}`);
    await fire('s', 'UserPromptSubmit', { prompt: `year ${years}` });
    expect(verdictIn(await fire('s', 'PreToolUse', DANGEROUS))).toBe('deny');
    // Enough for the mailboxes to be pruned.
    if (years === 1) for (let count = 0; count < 201; count++) await sendAsUser(sandbox, 's', 'chatter');
  }
  expect(await fire('away', 'UserPromptSubmit', { prompt: 'at last' })).toContain('the mail');
  expect(await client.running()).toMatchObject({ pid: hub.pid });
  expect((await texts()).sort()).toEqual(['at first', 'at last', 'year -1', 'year 0', 'year 1']);
});

function storeFile({ paths }, pattern) {
  return join(
    paths.store,
    readdirSync(paths.store, { recursive: true }).find((name) => pattern.test(name)),
  );
}

test('a truncated database is reported, and its records are recovered', async () => {
  const home = await useConnected();
  await home.prompt('before');
  await home.texts();
  await home.sandbox.cli(['stop']);
  const file = storeFile(home.sandbox, /\.db$/);
  truncateSync(file, statSync(file).size >> 1);
  await home.prompt('after');
  await home.expectGuarding();
  expect((await home.texts()).sort()).toEqual(['after', 'before']);
  await home.expectTold(/damaged/);
});

test('a truncated journal costs only the line that was cut', async () => {
  const home = await useConnected();
  await clientOf(home.sandbox).call('status', {});
  for (const text of ['whole', 'cut']) await home.prompt(text);
  await killHub(home.sandbox);
  const file = storeFile(home.sandbox, /journal/);
  truncateSync(file, statSync(file).size - 10);
  await home.prompt('after');
  expect(await home.texts()).toEqual(['whole', 'after']);
});

test('a store from a newer version is reported and left alone, and the guard holds', async () => {
  const home = await useConnected();
  await home.prompt('before');
  await home.texts();
  await home.sandbox.cli(['stop']);
  const file = storeFile(home.sandbox, /project\.json$/);
  const newer = JSON.stringify({ ...JSON.parse(home.sandbox.read(file)), format: 99 });
  home.sandbox.write(file, newer);
  await clientOf(home.sandbox).call('status', {});
  await home.prompt('during');
  await home.expectGuarding();
  await home.expectTold(/newer Harness Hub/);
  expect(home.sandbox.read(file)).toBe(newer);
  expect(readdirSync(home.sandbox.paths.spool)).toHaveLength(1);
});
