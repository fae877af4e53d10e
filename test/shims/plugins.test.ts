// Each test loads the installed loader file in a process of its own, and calls its hooks as the harness would.
import { rmSync } from 'node:fs';
import { join, sep } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { statesIn } from '../relay/support';
import { clientOf } from '../support/hooks';
import { runtimeFolder } from '../support/sandbox';
import { scriptedHub } from '../support/scriptedHub';
import { useSandbox } from '../support/useSandbox';

const LOADERS = {
  opencode: '.config/opencode/plugins/harness-hub.js',
  kilo: '.config/kilo/plugins/harness-hub.js',
  pi: '.pi/agent/extensions/harness-hub.js',
  openclaw: '.openclaw/extensions/harness-hub/index.js',
  cline: '.cline/plugins/harness-hub.js',
};

async function connected(id, options?) {
  const sandbox = useSandbox(options);
  expect((await sandbox.cli(['connect', id])).code).toBe(0);
  /** Gives what `use` returns. It is sent as source, so it can refer to nothing but its arguments. */
  async function withPlugin(use, env = {}) {
    const script = `${sandbox.read(LOADERS[id])}\nconsole.log(JSON.stringify(await (${use})(plugin, process.cwd())));`;
    const ran = await sandbox.run(process.execPath, ['--input-type=module'], { input: script, env });
    expect({ code: ran.code, stderr: ran.stderr }).toEqual({ code: 0, stderr: '' });
    return JSON.parse(ran.stdout);
  }
  async function withHub(script) {
    const hub = await scriptedHub(sandbox, script);
    onTestFinished(hub.close);
    return hub;
  }
  return { sandbox, withPlugin, withHub };
}

async function promptCline(plugin, cwd) {
  plugin.setup({}, { cwd, session: { sessionId: 's' } });
  const messages = [{ role: 'user', content: [{ type: 'text', text: 'Count the crates.' }] }];
  return plugin.hooks.beforeRun({ snapshot: { messages } });
}

test('with no hub running, the event starts one and is stored once', async () => {
  const { sandbox, withPlugin } = await connected('cline', { homeName: "Zoë's home" });
  await withPlugin(promptCline);
  expect(await sandbox.records()).toMatchObject([{ harness: 'cline', kind: 'prompt', text: 'Count the crates.' }]);
});

test.each(Object.keys(LOADERS))("the plugin for %s leaves the harness's signals and globals alone", async (id) => {
  const { sandbox } = await connected(id);
  const script = `const look = () => [process.eventNames(), Object.keys(globalThis)];
    const before = look();
    require(${JSON.stringify(join(sandbox.paths.bin, 'plugin.cjs'))}).load('${id}', []);
    console.log(JSON.stringify([before, look()]));`;
  const [before, after] = JSON.parse((await sandbox.run(process.execPath, ['-e', script])).stdout);
  expect(after).toEqual(before);
});

test('slow or blocking hook: a hub that keeps it waiting does not hold it for ever, and costs no event', async () => {
  const { sandbox, withPlugin, withHub } = await connected('cline');
  const hub = await withHub((_event, wait) => new Promise(() => wait(600)));
  expect(await withPlugin(promptCline)).toEqual({});
  hub.close();
  expect(await sandbox.records()).toMatchObject([{ text: 'Count the crates.' }]);
});

describe("a tool call under Cline's short limit", () => {
  async function touchMarker(plugin, cwd) {
    plugin.setup({}, { cwd, session: { sessionId: 's' } });
    return plugin.hooks.beforeTool({ snapshot: {}, toolCall: { toolName: 'run_commands', input: 'touch marker' } });
  }
  const RULE = { id: 'no-marker', command: 'touch marker', verdict: 'deny', reason: 'No markers.' };

  test.each(['cold', 'frozen'])('is still stopped when the hub is %s', async (state) => {
    const { sandbox, withPlugin, withHub } = await connected('cline');
    sandbox.write(sandbox.paths.settings, JSON.stringify({ guard: { custom: [RULE] } }));
    if (state === 'frozen') await withHub(() => new Promise(() => {}));
    expect(await withPlugin(touchMarker)).toMatchObject({ skip: true });
    // On a busy machine the deadline may come before the rule's verdict.
    await expect.poll(() => sandbox.read(sandbox.paths.audit)).toMatch(/no-marker|not-judged/);
  });

  test('is denied if no verdict comes in time, but never for a missing launcher', async () => {
    const { sandbox, withPlugin, withHub } = await connected('cline');
    const hub = await withHub((_event, wait) => new Promise(() => wait(600)));
    expect(await withPlugin(touchMarker)).toEqual({ skip: true, reason: expect.stringContaining('in time') });
    for (const name of ['hook', 'hook.cmd']) rmSync(`${sandbox.paths.bin}/${name}`, { force: true });
    expect(await withPlugin(touchMarker)).toEqual({});
    hub.close();
    expect(await withPlugin(touchMarker)).toEqual({});
  });
});

test('HARNESS_HUB_DISABLE reaches the hub', async () => {
  const { sandbox, withPlugin } = await connected('cline');
  await withPlugin(promptCline, { HARNESS_HUB_DISABLE: 'memory' });
  expect(await sandbox.records()).toEqual([]);
});

test('no hook throws on arguments that it does not expect, and the log says what happened', async () => {
  const { sandbox, withPlugin, withHub } = await connected('opencode');
  await withHub(() => ({}));
  const called = await withPlugin(async (plugin) => {
    const hooks = await plugin.server({});
    for (const hook of Object.values(hooks)) await hook(null, null);
    return Object.keys(hooks);
  });
  expect(called).toContain('tool.execute.before');
  expect(sandbox.read(sandbox.paths.log)).toContain('opencode plugin');
});

test('pi runs a call that the hub puts to the user only if the user says yes', async () => {
  const { withPlugin, withHub } = await connected('pi');
  await withHub(() => ({ ask: 'Sure?' }));
  const results = await withPlugin(async (plugin, cwd) => {
    const handlers = {};
    // An older pi has no `registerMcpServer`.
    await plugin({ on: (name, handler) => Object.assign(handlers, { [name]: handler }) });
    const context = { cwd, hasUI: true, sessionManager: { getSessionId: () => 's' } };
    const call = (confirm) => handlers.tool_call({ toolName: 'bash', input: {} }, { ...context, ui: { confirm } });
    return Promise.all([() => true, () => false, () => Promise.reject(new Error('closed'))].map(call));
  });
  expect(results).toEqual([null, { block: true, reason: 'Sure?' }, { block: true, reason: 'Sure?' }]);
});

test('a plugin that waits to be woken lets its process end, with a hub or without', async () => {
  const { sandbox, withPlugin } = await connected('cline');
  async function listen(plugin, cwd) {
    plugin.setup({}, { cwd, session: { sessionId: 's' }, onDispose() {} });
    return 'listening';
  }
  expect(await withPlugin(listen)).toBe('listening');
  expect(await clientOf(sandbox).running()).toBeUndefined();
  await withPlugin(promptCline);
  expect(await withPlugin(listen)).toBe('listening');
});

test("wrong project scope: OpenClaw's tool hooks get their session's workspace, and never the Gateway's folder", async () => {
  const { withPlugin, withHub } = await connected('openclaw');
  const hub = await withHub(() => ({}));
  const workspace = await withPlugin(async (plugin, cwd) => {
    const hooks = {};
    const on = (name, handler) => Object.assign(hooks, { [name]: handler });
    plugin.register({ on, registerAgentToolResultMiddleware() {} });
    await hooks.before_prompt_build({ prompt: 'Hi.' }, { sessionId: 'known', workspaceDir: `${cwd}/agent` });
    for (const sessionId of ['known', 'unknown']) await hooks.before_tool_call({ toolName: 'exec' }, { sessionId });
    return `${cwd}/agent`;
  });
  expect(hub.events.map(({ kind, cwd }) => [kind, cwd])).toEqual([
    ['prompt', workspace],
    ['before-tool', workspace],
    // A call with no known folder is still judged, but in no project.
    ['before-tool', sep],
  ]);
});

describe.for(Object.keys(LOADERS))('%s', (id) => {
  test('doctor loads the plugin; with the hub gone it says so, and the loader still loads', async () => {
    const { sandbox, withPlugin } = await connected(id);
    const checks = async () => JSON.parse((await sandbox.cli(['doctor', '--json'])).stdout).checks;
    expect(await checks()).toContainEqual(expect.objectContaining({ message: '1 file ran and reached the hub.' }));

    rmSync(`${sandbox.paths.bin}/plugin.cjs`);
    const fault = { ok: false, message: expect.stringMatching(/The file .*\.js.* does not reach the hub/) };
    expect(await checks()).toContainEqual(expect.objectContaining(fault));
    expect(await withPlugin((plugin) => typeof plugin)).toBe(id === 'pi' ? 'function' : 'object');
  });
});

test('mail is queued again when OpenCode refuses the turn that was to carry it', async () => {
  const { sandbox, withPlugin } = await connected('opencode');
  const turn = async (plugin, directory) => {
    const offered = [];
    const promptAsync = async ({ body }) => offered.push(body.parts[0].text) && { error: 'refused' };
    const hooks = await plugin.server({ directory, client: { session: { get: async () => ({}), promptAsync } } });
    await hooks['chat.message']({ sessionID: 's' }, { message: { id: 'm' }, parts: [] });
    const { execFileSync } = process.getBuiltinModule('node:child_process');
    execFileSync(process.execPath, [process.env.CLI, 'send', 's', 'news', '--as', 'peer']);
    await hooks.event({ event: { type: 'session.idle', properties: { sessionID: 's' } } });
    return offered;
  };
  await clientOf(sandbox).call('questions', {});
  expect(await withPlugin(turn, { CLI: join(runtimeFolder, 'cli.mjs') })).toEqual([expect.stringContaining('> news')]);
  await expect.poll(() => statesIn(sandbox)).toEqual(['queued']);
});
