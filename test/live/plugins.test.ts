// What the shared scenario cannot show of the harnesses that load a plugin.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { scriptedHub } from '../support/scriptedHub';
import type { Launch } from './driver';
import { cline } from './harnesses/cline';
import { kilo } from './harnesses/kilo';
import { openclaw } from './harnesses/openclaw';
import { opencode } from './harnesses/opencode';
import { pi } from './harnesses/pi';
import { isChosen, useRig } from './rig';

const PATIENCE = { timeout: 400_000, interval: 250 };
const PROMPT = 'Count the crates.';
const NOTE = 'Invoices are rounded half to even.';
/** The suite has a network of its own and runs one test at a time, so the port is free. */
const PORT = '47311';

/** Starts a harness as a server, and gives a way to post to it. */
async function served({ program, cwd, env }: Launch, args: string[], readyPath: string) {
  const server = spawn(program, [...args, '--port', PORT], { cwd, env, stdio: 'ignore', detached: true });
  const ended = once(server, 'exit');
  onTestFinished(async () => {
    process.kill(-server.pid, 'SIGKILL');
    await ended;
  });
  const url = `http://127.0.0.1:${PORT}`;
  const isReady = async () => (await fetch(url + readyPath, { signal: AbortSignal.timeout(5000) })).ok;
  await expect.poll(isReady, PATIENCE).toBe(true);
  return async (path: string, body: object) => {
    const headers = { 'content-type': 'application/json', authorization: 'Bearer made-up' };
    return (await fetch(url + path, { method: 'POST', headers, body: JSON.stringify(body) })).json();
  };
}

describe.for([opencode, kilo])('$id', (driver) => {
  test.runIf(isChosen(driver))('holds a stop under `serve`, as the same agent, and that is no prompt', async () => {
    const rig = await useRig([driver]);
    await rig.connect();
    const hub = await scriptedHub(rig.sandbox, ({ kind, held }) => (kind === 'stop' && !held ? { hold: NOTE } : {}));
    onTestFinished(hub.close);
    const requests = rig.script(PROMPT, ['There are 42.']);
    const post = await served(rig.launchOf(driver), ['serve'], '/global/health');

    const { id } = await post('/session', {});
    await post(`/session/${id}/message`, { agent: 'plan', parts: [{ type: 'text', text: PROMPT }] });

    const of = (kind) => hub.events.filter((event) => event.kind === kind);
    await expect.poll(() => of('stop').map(({ held }) => held), PATIENCE).toEqual([false, true]);
    expect(requests.at(-1).text).toContain(NOTE);
    expect(of('prompt').flatMap(({ text }) => text || [])).toEqual([PROMPT]);
    const messages = await (await fetch(`http://127.0.0.1:${PORT}/session/${id}/message`)).json();
    expect(new Set(messages.map(({ info }) => info.agent))).toEqual(new Set(['plan']));
  });
});

test.runIf(isChosen(kilo))('Kilo does not loosen its permissions when it first starts after connecting', async () => {
  const rig = await useRig([kilo]);
  const root = join(rig.sandbox.home, '.config/kilo');
  rmSync(join(root, 'kilo.json'));
  await rig.connect();

  const launch = rig.launchOf(kilo);
  const { stdout } = await rig.sandbox.run(launch.program, ['debug', 'config'], launch);

  expect(readdirSync(root)).toContain('.bash-permission-migrated');
  expect(JSON.parse(stdout).permission?.bash).toBeUndefined();
});

test.runIf(isChosen(cline))("a note goes to its session's project, not that of Cline's first session", async () => {
  const staying = { ...cline, stop: undefined };
  const rig = await useRig([staying]);
  onTestFinished(() => cline.stop(rig.launchOf(staying)));
  await rig.connect();
  const second = rig.sandbox.folder('second');

  await rig.converse(staying, 'Say hello.', ['Hello.']);
  await rig.converse(staying, 'Keep this.', [cline.mcpCall('memory_store', { text: NOTE }), 'Kept.'], second);

  expect((await rig.sandbox.records()).map(({ text }) => text)).toEqual(['Say hello.', 'Hello.']);
  expect((await rig.sandbox.records(second)).map(({ text }) => text)).toEqual(['Keep this.', NOTE, 'Kept.']);
});

test.runIf(isChosen(openclaw))("OpenClaw's Gateway captures each thing once, in the agent's workspace", async () => {
  const rig = await useRig([openclaw]);
  const auth = { mode: 'token', token: 'made-up' };
  const gateway = {
    mode: 'local',
    bind: 'loopback',
    auth,
    http: { endpoints: { chatCompletions: { enabled: true } } },
  };
  const config = '.openclaw/openclaw.json';
  rig.sandbox.write(config, JSON.stringify({ ...JSON.parse(rig.sandbox.read(config)), gateway }));
  await rig.connect();
  rig.script(PROMPT, [openclaw.shellCall('echo 42'), openclaw.mcpCall('memory_store', { text: NOTE }), 'Counted.']);
  const post = await served(rig.launchOf(openclaw, rig.sandbox.home), ['gateway', 'run'], '/readyz');

  await post('/v1/chat/completions', { model: 'openclaw', messages: [{ role: 'user', content: PROMPT }] });

  expect((await rig.sandbox.records()).map(({ text }) => text)).toEqual([PROMPT, 'exec echo 42\n42', NOTE, 'Counted.']);
});

const trustingPi = { ...pi, promptArgs: (prompt) => ['--approve', ...pi.promptArgs(prompt)] };

describe.for([opencode, kilo, trustingPi, cline])('$id', (driver) => {
  test.runIf(isChosen(driver))(
    "a project's plugin counts once beside the user's, and is idle with no hub",
    async () => {
      const rig = await useRig([driver]);
      const converse = (prompt) => rig.converse(driver, prompt, [driver.shellCall('echo $((6*7))'), 'Done.']);
      await rig.hub('connect', driver.id, '--project');
      await converse('Only the project.');
      await rig.hub('connect', driver.id);
      await converse('Both copies.');

      const kinds = (await rig.sandbox.records()).map(({ kind }) => kind);
      expect(kinds).toEqual(['prompt', 'tool', 'answer', 'prompt', 'tool', 'answer']);

      await rig.hub('uninstall');
      await rig.hub('stop');
      rmSync(rig.sandbox.paths.root, { recursive: true });
      expect((await converse('No hub here.')).toolResults[0]).toContain('42');
    },
  );
});
