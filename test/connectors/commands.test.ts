import { cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { describe, expect, test } from 'vitest';
import { hookLaunches, inShell } from '../../src/connectors/launchers/launch';
import { markSeen } from '../../src/core/lastSeen';
import { installRuntime } from '../../src/shims/install';
import { runtimeFolder } from '../support/sandbox';
import { CONFIG, onWindows, SETTINGS, STATE, snapshot, useHome } from './homes';

const BOTH = { [SETTINGS]: { model: 'opus' }, [CONFIG]: 'model = "gpt"\n' };
const AWKWARD = onWindows ? "Zoë O'Neil $x" : `Zoë "O'Neil" $x`;

function runLine(home, line, options?) {
  const { command, args } = inShell(home.machine, line);
  return home.run(command, args, options);
}

const promptHook = (home) => home.data(SETTINGS).hooks.UserPromptSubmit[0].hooks[0].command;

describe('setup, connect and uninstall', () => {
  test('a dry run shows a diff and the widened permissions, and writes nothing', async () => {
    const home = useHome(BOTH);
    const before = snapshot(home.home);
    const { code, stdout } = await home.cli(['setup', '--dry-run']);
    expect(code).toBe(0);
    expect(stdout).toContain(`--- ${home.at(CONFIG)}\n+++ ${home.at(CONFIG)}\n@@`);
    expect(stdout).toContain('\n+[mcp_servers.hub]\n');
    expect(stdout).toMatch(/allows memory_search, .*memory_store, .* without asking/);
    expect(snapshot(home.home)).toEqual(before);
  });

  test('one refusal does not stop the others', async () => {
    const home = useHome({ ...BOTH, [SETTINGS]: '{' });
    const { code, stdout } = await home.cli(['setup', '--json']);
    expect(code).toBe(1);
    expect(JSON.parse(stdout).harnesses).toMatchObject([
      { id: 'claude-code', state: 'unreadable', error: { file: home.at(SETTINGS), line: 1 } },
      { id: 'codex', state: 'connected', notes: expect.arrayContaining([expect.stringContaining('/hooks')]) },
    ]);
  });

  test('setup leaves absent harnesses alone, and status starts no hub', async () => {
    const home = useHome({ [SETTINGS]: {} });
    await home.cli(['setup']);
    const { harnesses, ...rest } = await home.json(['status']);
    expect(rest).toMatchObject({ hub: { running: false, pid: null, host: null }, problems: [] });
    expect(harnesses.filter(({ state }) => state !== 'absent')).toMatchObject([
      { id: 'claude-code', state: 'connected', lastEvent: null },
    ]);
  });

  test('an incomplete disconnect: setup does not bring back a harness that the user took out', async () => {
    const home = useHome(BOTH);
    const states = () => ['claude-code', 'codex'].map((id) => home.status(id).state);
    await home.cli(['setup']);
    await home.cli(['uninstall', 'codex']);

    expect((await home.cli(['setup'])).stdout).toMatch(/Codex: left out.*`harness-hub connect codex`/);
    expect(await home.json(['setup'])).toMatchObject({ harnesses: [{ id: 'claude-code' }], leftOut: ['codex'] });
    expect(states()).toEqual(['connected', 'detected']);

    await home.cli(['uninstall']);
    await home.cli(['setup']);
    expect(states()).toEqual(['connected', 'connected']);
  });

  test('a dry run hides the keys that stand beside our entry', async () => {
    const key = `ghp_${'a1B2c3'.repeat(6)}`;
    const home = useHome({ ...BOTH, [STATE]: JSON.stringify({ mcpServers: { git: { env: { TOKEN: key } } } }) });
    for (const options of [[], ['--json']]) {
      const { stdout } = await home.cli(['setup', '--dry-run', ...options]);
      expect(stdout).toContain('TOKEN');
      expect(stdout).not.toContain(key);
    }
  });

  test("the settings that Antigravity's products share are no sign of Gemini CLI", () => {
    expect(useHome({ '.gemini/config/mcp_config.json': '{}', '.gemini/GEMINI.md': '' }).connectors.detected()).toEqual(
      [],
    );
  });

  test("Antigravity's folders in ~/.gemini are no sign of Gemini CLI, but a file of its own is", async () => {
    const home = useHome({ '.gemini/antigravity/state': '', '.gemini/GEMINI.md': '' });
    const setUp = async () => (await home.json(['setup'])).harnesses.map(({ id }) => id);
    expect(await setUp()).toEqual(['antigravity']);
    expect(home.status('gemini').state).toBe('absent');

    home.write('.gemini/projects.json', '{}');
    expect(await setUp()).toEqual(['gemini', 'antigravity']);
  });

  test('status never repeats an answer that has stopped being true', async () => {
    const home = useHome({ [SETTINGS]: {} });
    await home.cli(['setup']);
    const cache = join(home.paths.state, 'last-status.json');
    const changes = [
      () => markSeen(home.paths, 'claude-code'),
      () => home.write(SETTINGS, home.read(SETTINGS).replace('"timeout": 10', '"timeout": 11')),
      () => rmSync(home.at('.claude/skills'), { recursive: true }),
      () => home.write(CONFIG, ''),
      () => Object.assign(home.env, { CODEX_HOME: home.at('elsewhere') }),
      () => home.write(cache, '{'),
    ];
    for (const change of changes) {
      rmSync(cache, { force: true });
      await expect.poll(async () => (await home.cli(['status'])) && existsSync(cache)).toBe(true);
      change();
      expect((await home.json(['status'])).harnesses).toEqual(home.connectors.statuses());
    }
  });

  test.each([[['connect']], [['connect', 'nobody']], [['uninstall', 'nobody']]])('%j is bad usage', async (args) => {
    expect((await useHome().cli(args)).code).toBe(2);
  });
});

describe('quoting', () => {
  test.each([
    ['the usual place', () => undefined],
    ['an awkward folder in the home', (home) => home.at(AWKWARD)],
    ['an awkward folder outside it', (home) => join(home.root, `${AWKWARD}-hub`)],
  ])('the written hook and server run from an awkward home, with the hub in %s', async (_, hubHome) => {
    const home = useHome(BOTH, { homeName: AWKWARD });
    if (hubHome(home)) home.env.HARNESS_HUB_HOME = hubHome(home);
    await home.cli(['setup']);
    const input = JSON.stringify({ session_id: 's', cwd: home.project, prompt: 'the ferry leaves at nine' });
    expect(await runLine(home, promptHook(home), { input })).toEqual({ code: 0, stdout: '', stderr: '' });

    const client = new Client({ name: 'test', version: '1' });
    await client.connect(
      new StdioClientTransport({ ...home.data(STATE).mcpServers.hub, env: home.env, cwd: home.project }),
    );
    const found = await client.callTool({ name: 'memory_search', arguments: { query: 'ferry' } });
    await client.close();
    expect(found.structuredContent.results).toMatchObject([{ text: 'the ferry leaves at nine' }]);
    expect(home.status('claude-code').lastEvent).not.toBeNull();
  });
});

describe('a stale path', () => {
  test('cannot arise: configs name neither a version nor the folder that we run from', async () => {
    const home = useHome(BOTH);
    await home.cli(['setup']);
    expect([SETTINGS, STATE, CONFIG].map((file) => home.read(file)).join()).not.toMatch(/runtime|\d\.\d\.\d/);
  });

  test('is harmless: a leftover hook prints the neutral reply and succeeds', async () => {
    const home = useHome();
    const points = { Quiet: { reply: () => undefined }, Loud: { reply: () => ({ note: "it's \\ fine" }) } };
    const runs = hookLaunches(home.machine, 'x', { points }).map(({ command }) => runLine(home, command));
    expect((await Promise.all(runs)).map(({ code, stdout, stderr }) => [code, stdout.trim(), stderr])).toEqual([
      [0, '', ''],
      [0, JSON.stringify({ note: "it's \\ fine" }), ''],
    ]);
  });
});

describe('doctor', () => {
  const failures = async (home) => {
    const { code, stdout } = await home.cli(['doctor', '--json']);
    return {
      code,
      failed: JSON.parse(stdout)
        .checks.filter(({ ok }) => !ok)
        .map(({ message }) => message),
    };
  };

  test('passes on working hooks, and its probe counts as neither an event nor a record', async () => {
    const home = useHome({ [SETTINGS]: {} });
    await home.cli(['setup']);
    expect(await failures(home)).toEqual({ code: 0, failed: [] });
    expect([home.status('claude-code').lastEvent, await home.records()]).toEqual([null, []]);
  });

  test('names a missing runtime, drift and pending trust, each with its remedy', async () => {
    const home = useHome(BOTH);
    await home.cli(['setup']);
    rmSync(home.paths.bin, { recursive: true });
    home.rewrite(SETTINGS, ({ hooks }) => delete hooks.Stop);
    expect(await failures(home)).toEqual({
      code: 1,
      failed: [
        /launcher fails.*harness-hub setup/s,
        /Stop hook.*is missing.*connect claude-code/,
        /SessionStart hook.*settings.json:\d+.*does not reach the hub/,
        /MCP server.*does not list its tools.*connect claude-code/,
        /until you approve.*\/hooks/,
        /does not reach the hub.*connect codex/,
        /MCP server.*does not list its tools.*connect codex/,
      ].map((pattern) => expect.stringMatching(pattern)),
    });
  });
});

test("the extension's uninstall script disconnects only when no other copy remains, and keeps the memory", async () => {
  const home = useHome(BOTH);
  const before = home.snapshot();
  const copies = ['one', 'two'].map((name) => home.folder(name));
  for (const folder of copies) {
    cpSync(runtimeFolder, folder, { recursive: true });
    installRuntime(home.machine, { folder, host: 'editor' });
  }
  home.connectors.connect('claude-code');
  await home.run(process.execPath, [join(copies[0], 'cli.mjs'), 'remember', 'keep me']);

  await home.run(process.execPath, [join(copies[0], 'uninstall.mjs')]);
  expect(home.status('claude-code').state).toBe('connected');
  expect((await home.run(process.execPath, [join(copies[1], 'uninstall.mjs')])).code).toBe(0);
  expect(home.snapshot()).toEqual(before);
  expect(existsSync(home.paths.store)).toBe(true);
  expect(await home.records()).toMatchObject([{ text: 'keep me' }]);
});
