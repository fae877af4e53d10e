// Runs what connecting wrote, as each harness's documentation says that it would, against scripted outcomes.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { sessionIn, useInstalled } from '../support/hooks';
import { scriptedHub } from '../support/scriptedHub';

const inShell = ({ command }) => ['/bin/sh', ['-c', command]];
const grouped = (config) => config.hooks.PreToolUse[0].hooks[0];
const claudeLike = { session_id: 's', tool_name: 'any' };

const CASES = [
  [
    'cursor',
    '.cursor',
    '.cursor/hooks.json',
    (config) => inShell(config.hooks.preToolUse[0]),
    { conversation_id: 's' },
    '{}',
  ],
  ['windsurf', '.config/devin', '.config/devin/config.json', (config) => inShell(grouped(config)), claudeLike, ''],
  [
    'antigravity',
    '.gemini/antigravity',
    '.gemini/config/hooks.json',
    (config) => inShell(config['harness-hub'].PreToolUse[0].hooks[0]),
    { conversationId: 's' },
    '',
  ],
  ['hermes', '.hermes', '.hermes/config.yaml', (config) => inShell(config.hooks.pre_tool_call[0]), claudeLike, ''],
  ['trae', '.trae-cn', '.trae-cn/hooks.json', (config) => inShell(grouped(config)), claudeLike, ''],
  ['grok', '.grok', '.grok/hooks/harness-hub.json', (config) => inShell(grouped(config)), { sessionId: 's' }, ''],
  ['muse', '.config/muse', '.config/muse/settings.json', (config) => inShell(grouped(config)), claudeLike, ''],
  [
    'augment',
    '.augment',
    '.augment/settings.json',
    (config) => [grouped(config).command, grouped(config).args],
    { conversation_id: 's' },
    '',
  ],
];

describe.runIf(process.platform !== 'win32')('connected in name only', () => {
  test.each(CASES)(
    "%s's own command carries a denial, and is harmless once the hub is gone",
    async (id, root, file, launchIn, payload, neutral) => {
      const sandbox = useInstalled({ homeName: "Zoë's home" });
      sandbox.folder(`Zoë's home/${root}`);
      expect((await sandbox.cli(['setup'])).code).toBe(0);
      const hub = await scriptedHub(sandbox, () => ({ deny: 'Not this one.' }));
      onTestFinished(hub.close);
      const run = () => sandbox.run(...launchIn(parseYaml(sandbox.read(file))), { input: JSON.stringify(payload) });

      expect(await run()).toMatchObject({ code: 0, stdout: expect.stringContaining('Not this one.') });
      expect(hub.events).toMatchObject([{ harness: id, kind: 'before-tool' }]);
      rmSync(join(sandbox.paths.bin), { recursive: true });
      expect(await run()).toEqual({ code: 0, stdout: neutral, stderr: '' });
    },
  );
});

describe('double firing', () => {
  const prompt = (sandbox, label, event, text) =>
    sessionIn(sandbox, { harness: label }).print(event, { conversation_id: 'c', cursor_version: '3', prompt: text });

  test("a borrowed hook counts, under the caller's name, only while the user has made no choice for that harness", async () => {
    const sandbox = useInstalled();
    await sandbox.cli(['connect', 'claude-code']);
    await sandbox.cli(['remember', 'Releases are cut on Tuesdays.']);
    expect(await prompt(sandbox, 'claude-code', 'UserPromptSubmit', 'borrowed releases cut')).toContain('Tuesdays');

    await sandbox.cli(['connect', 'cursor']);
    await sandbox.cli(['stop']);
    expect(await prompt(sandbox, 'claude-code', 'UserPromptSubmit', 'both')).toBe('{}');
    await prompt(sandbox, 'cursor', 'beforeSubmitPrompt', 'both');

    await sandbox.cli(['uninstall', 'cursor']);
    await prompt(sandbox, 'claude-code', 'UserPromptSubmit', 'uninstalled');
    const prompts = (await sandbox.records()).filter(({ kind }) => kind === 'prompt');
    expect(prompts).toMatchObject([
      { harness: 'cursor', text: 'borrowed releases cut' },
      { harness: 'cursor', text: 'both' },
    ]);
  });

  test('connecting in the middle of a session hands it to the new hook', async () => {
    const sandbox = useInstalled();
    await sandbox.cli(['connect', 'claude-code']);
    await prompt(sandbox, 'claude-code', 'UserPromptSubmit', 'before');
    await sandbox.cli(['connect', 'cursor']);
    await prompt(sandbox, 'claude-code', 'UserPromptSubmit', 'after');
    await prompt(sandbox, 'cursor', 'beforeSubmitPrompt', 'after');
    expect((await sandbox.records()).map(({ text }) => text)).toEqual(['before', 'after']);
  });
});

test('a harness that cannot inject at a prompt is told at its first tool call', async () => {
  const sandbox = useInstalled();
  await sandbox.cli(['remember', 'Releases are cut on Tuesdays.']);
  const grok = sessionIn(sandbox, { harness: 'grok' });
  expect(await grok.fire('UserPromptSubmit', { sessionId: 's', prompt: 'When is the release?' })).toBe('');
  expect(await grok.fire('PreToolUse', { sessionId: 's' })).toContain('Tuesdays');
  expect(await grok.fire('PostToolUse', { sessionId: 's' })).toBe('');
});

test("Muse's servers go under the key that is already there, and Hermes's approvals are shown", async () => {
  const sandbox = useInstalled();
  sandbox.write('.config/muse/settings.json', '{"schema_version": 1, "mcp_servers": {}}');
  sandbox.write('.hermes/config.yaml', 'model: local\n');
  await sandbox.cli(['setup']);
  expect(Object.keys(JSON.parse(sandbox.read('.config/muse/settings.json')))).toEqual([
    'schema_version',
    'mcp_servers',
    'hooks',
  ]);

  const pending = async () => (await sandbox.json(['status'])).harnesses.find(({ id }) => id === 'hermes').pendingTrust;
  expect(await pending()).toContain('10 hooks');
  const { hooks } = parseYaml(sandbox.read('.hermes/config.yaml'));
  const approvals = Object.entries(hooks).map(([event, [{ command }]]) => ({ event, command }));
  sandbox.write('.hermes/shell-hooks-allowlist.json', JSON.stringify({ approvals }));
  expect(await pending()).toBeUndefined();
});
