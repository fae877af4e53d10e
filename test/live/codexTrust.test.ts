import { expect, test } from 'vitest';
import { codex } from './harnesses/codex';
import { listHooks, trustHooks } from './harnesses/codexAppServer';
import { isChosen, useRig } from './rig';

const codexTest = test.runIf(isChosen(codex));
const FOREIGN = { hooks: [{ type: 'command', command: 'true' }] };
const isOurs = (hook) => hook.command.includes('--managed-by=harness-hub');

/** How many of our hooks wait for approval, once Codex and `status` have been seen to agree on it. */
async function pendingHooks(rig) {
  const { hooks } = await listHooks(rig.launchOf(codex));
  const { entries, pendingTrust = '0' } = await rig.statusOf(codex);
  const ours = hooks.filter(isOurs);
  const pending = ours.filter(({ trustStatus }) => trustStatus !== 'trusted').length;
  expect(ours).toHaveLength(entries.filter(({ kind }) => kind === 'hook').length);
  expect(Number(/\d+/.exec(pendingTrust)[0])).toBe(pending);
  return pending;
}

codexTest(
  'status agrees with Codex on pending trust before, during and after approval, and when a hook moves',
  async () => {
    const rig = await useRig([codex]);
    const launch = rig.launchOf(codex);
    await rig.hub('setup');
    const all = await pendingHooks(rig);
    expect(all).toBeGreaterThan(1);

    await trustHooks(launch, ({ eventName }) => eventName === 'stop');
    expect(await pendingHooks(rig)).toBe(all - 1);

    await trustHooks(launch);
    await rig.hub('setup');
    expect(await pendingHooks(rig)).toBe(0);

    const config = JSON.parse(rig.sandbox.read('.codex/hooks.json'));
    config.hooks.Stop.unshift(FOREIGN);
    rig.sandbox.write('.codex/hooks.json', JSON.stringify(config));
    expect(await pendingHooks(rig)).toBe(1);
  },
);

codexTest("connecting and uninstalling leave the user's own hook trusted", async () => {
  const rig = await useRig([codex]);
  const launch = rig.launchOf(codex);
  rig.sandbox.write('.codex/hooks.json', JSON.stringify({ hooks: { Stop: [FOREIGN] } }));
  await trustHooks(launch);

  for (const command of ['setup', 'uninstall']) {
    await rig.hub(command);
    const { hooks } = await listHooks(launch);
    expect(hooks.filter((hook) => !isOurs(hook))).toMatchObject([{ trustStatus: 'trusted' }]);
  }
});

codexTest("before approval no hook runs, and an MCP call's own metadata names its project and session", async () => {
  const rig = await useRig([codex]);
  await rig.hub('setup');
  const subfolder = rig.sandbox.folder('project/src');

  await rig.converse(
    codex,
    'Keep this.',
    [codex.mcpCall('memory_store', { text: 'Ship on Mondays.' }), 'Kept.'],
    subfolder,
  );

  expect(await rig.sandbox.records()).toMatchObject([
    { kind: 'note', harness: 'codex', session: expect.stringMatching(/^[\da-f-]{36}$/), text: 'Ship on Mondays.' },
  ]);
});

test.runIf(isChosen(codex))("`run` trusts only our hooks, and keeps the user's own hooks and servers", async () => {
  const rig = await useRig([codex]);
  const own = { SessionStart: [{ hooks: [{ type: 'command', command: 'true' }] }] };
  rig.sandbox.write('.codex/hooks.json', JSON.stringify({ hooks: own }));
  const config = `${rig.sandbox.read('.codex/config.toml')}\n[mcp_servers.theirs]\ncommand = "true"\n`;
  rig.sandbox.write('.codex/config.toml', config);
  const underRun = rig.underRun(codex);
  const launch = rig.launchOf(underRun);
  const [node, ...args] = underRun.launcher;

  const { hooks } = await listHooks({ ...launch, program: node, args });
  const { stdout } = await rig.sandbox.run(node, [...args, 'mcp', 'list', '--json'], launch);

  expect(hooks.filter(({ trustStatus }) => trustStatus !== 'trusted').map(({ command }) => command)).toEqual(['true']);
  expect(hooks.length).toBeGreaterThan(1);
  expect(JSON.parse(stdout).map(({ name }) => name)).toEqual(['hub', 'theirs']);
  expect(rig.sandbox.read('.codex/config.toml')).toBe(config);
});
