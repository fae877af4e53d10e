import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { HARNESSES } from '../../src/connectors/registry';
import { install, standIn } from '../support/standIns';
import { CONFIG, group, SETTINGS, STATE, useHome } from './homes';

const report = async (home) => JSON.parse((await home.cli(['doctor', '--json'])).stdout);
const versions = async (home) => (await report(home)).harnesses.map(({ version }) => version);

test('a version is asked for once, again when the program changes, and never by status', async () => {
  const home = useHome({ [SETTINGS]: {}, [CONFIG]: '' });
  const starts = standIn(home, 'claude', 'console.log("2.1.7 (Claude Code)")');
  await home.cli(['setup']);
  await home.cli(['status']);
  expect(starts()).toBe(0);
  expect(await versions(home)).toEqual(['2.1.7', 'unknown']);
  expect([await versions(home), starts()]).toEqual([['2.1.7', 'unknown'], 1]);
  standIn(home, 'claude', 'console.log("claude v2.2.0-beta.1")');
  expect(await versions(home)).toEqual(['2.2.0-beta.1', 'unknown']);
});

test('a program that hangs or fails has no version', async () => {
  const home = useHome({ [SETTINGS]: {}, [CONFIG]: '' });
  standIn(home, 'claude', 'setTimeout(() => {}, 100_000)');
  standIn(home, 'codex', 'console.error("needs Node 22.1"); process.exit(1)');
  expect(await versions(home)).toEqual(['unknown', 'unknown']);
});

test("a project's own program is never taken for the harness", async () => {
  const home = useHome({ [SETTINGS]: {} });
  const folders = [home.project, join(home.project, 'node_modules/.bin')];
  const counts = folders.map((folder) => standIn(home, 'claude', 'console.log("6.6.6")', folder));
  home.env.PATH = ['', '.', 'node_modules/.bin', home.env.PATH].join(delimiter);
  expect([await versions(home), counts.map((starts) => starts())]).toEqual([['unknown'], [0, 0]]);
});

test('foreign hooks and servers are listed without their secrets, and are never run', async () => {
  const home = useHome({
    [SETTINGS]: { hooks: { Stop: [group('touch ran --auth-key hunter2')] } },
    [STATE]: { mcpServers: { db: { command: 'touch', args: ['ran'], env: { PGPASSWORD: 'hunter2' } } } },
  });
  await home.cli(['setup']);
  const { ok, harnesses, checks } = await report(home);
  expect(ok).toBe(true);
  expect(checks.map(({ message }) => message)).toContainEqual(expect.stringMatching(/MCP server lists \d+ tools/));
  expect(harnesses).toMatchObject([
    {
      can: expect.arrayContaining(['A tool call can be denied']),
      foreignHooks: [{ event: 'Stop', runs: 'touch ran --auth-key [redacted]', file: home.at(SETTINGS), line: 6 }],
      foreignServers: [{ name: 'db', runs: 'touch ran', sets: ['PGPASSWORD'], line: 3 }],
    },
  ]);
  const { stdout } = await home.cli(['doctor']);
  expect(stdout).toContain('Other hook on Stop');
  expect(stdout + JSON.stringify(harnesses)).not.toContain('hunter2');
  expect(existsSync(join(home.project, 'ran'))).toBe(false);
});

test('the MCP command that the config holds is the one that is tried', async () => {
  const home = useHome({ [SETTINGS]: {} });
  await home.cli(['setup']);
  home.rewrite(STATE, ({ mcpServers }) => Object.assign(mcpServers.hub, { command: 'no-such-program' }));
  const { checks } = await report(home);
  expect(checks).toContainEqual({
    subject: 'Claude Code',
    ok: false,
    message: expect.stringMatching(/MCP server \(.*\.claude\.json:\d+\).*no-such-program.*connect claude-code/),
  });
});

test("a project's hooks are tried, but not once someone has put a command of their own into one", async () => {
  const home = useHome({ [SETTINGS]: {} });
  await home.cli(['connect', 'claude-code', '--project']);
  const inProject = async () => (await report(home)).checks.filter(({ subject }) => subject.endsWith('this project'));
  expect(await inProject()).toMatchObject([{ ok: true, message: expect.stringContaining('reached the hub') }]);
  home.rewrite(join(home.project, SETTINGS), ({ hooks }) => {
    hooks.SessionStart[0].hooks[0].command = `touch ran; ${hooks.SessionStart[0].hooks[0].command}`;
  });
  expect(await inProject()).toMatchObject([{ ok: false, message: expect.stringContaining('were not run') }]);
  expect(existsSync(join(home.project, 'ran'))).toBe(false);
});

test('with every harness connected, each hook and server that was written works', async () => {
  const home = useHome();
  for (const harness of HARNESSES) install(home, harness);
  await home.cli(['connect', ...HARNESSES.map(({ id }) => id)]);
  const { checks, harnesses } = await report(home);
  const stepsOfTheUser = home.connectors.statuses().map(({ pendingTrust }) => pendingTrust);
  expect(checks.filter(({ ok, message }) => !ok && !stepsOfTheUser.includes(message))).toEqual([]);
  const probed = checks.filter(({ message }) => /reached the hub|lists \d+ tools/.test(message));
  expect([...new Set(probed.map(({ subject }) => subject))]).toEqual(HARNESSES.map(({ name }) => name));
  expect(harnesses.find(({ id }) => id === 'claude-desktop').cannot).toContain('Native tools are not guarded');
  expect(checks.map(({ message }) => message)).toContain('connected, through MCP only.');
});
