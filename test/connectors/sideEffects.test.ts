// Harnesses for which the mere presence of a file means something.
import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { launch } from '../support/hooks';
import { connectMcp } from '../support/mcp';
import { useHome } from './homes';

const CHAT = '.vscode-server/data/User/globalStorage/github.copilot-chat/state';
const COPILOT = '.copilot/config.json';

describe('Copilot CLI and VS Code share their files', () => {
  test.each([
    ['copilot', 'vscode'],
    ['vscode', 'copilot'],
  ])('uninstalling %s leaves %s whole, and the last one takes everything', (first, last) => {
    const home = useHome({ [CHAT]: '', [COPILOT]: {} });
    const before = home.snapshot();
    home.connectors.connect(first);
    const connected = home.snapshot();
    expect(home.status(last).state).toBe('detected');
    home.connectors.connect(last);
    expect(home.snapshot()).toEqual(connected);

    home.connectors.uninstall(first);
    expect(home.snapshot()).toEqual(connected);
    expect(home.status(first).state).toBe('detected');
    expect(home.status(last)).toMatchObject({ state: 'connected', drift: [], updateAvailable: false });

    home.connectors.uninstall(last);
    expect(home.snapshot()).toEqual(before);
  });

  test('connecting VS Code does not make Copilot CLI look installed, until it has run', () => {
    const home = useHome({ [CHAT]: '' });
    home.connectors.connect('vscode');
    expect(home.status('copilot').state).toBe('absent');
    home.write(COPILOT, '{}');
    expect(home.status('copilot').state).toBe('detected');
  });

  test('an editor whose agent has never run is not detected', () => {
    expect(useHome({ '.vscode-server/data/User/settings.json': {}, [COPILOT]: {} }).status('vscode').state).toBe(
      'absent',
    );
  });

  test("wrong project scope: a note from VS Code goes to its session's project, wherever the server runs", async () => {
    const home = useHome({ [CHAT]: '' });
    await home.cli(['connect', 'vscode']);
    const note = { text: 'Ship on Mondays.' };
    const call = { session_id: 's', timestamp: '2027-01-02', cwd: home.project, tool_name: 'mcp_hub_memory_store' };
    await launch(home, 'copilot', 'preToolUse', JSON.stringify({ ...call, tool_input: note }));

    const client = await connectMcp(home, { harness: 'copilot', cwd: home.home });
    await client.callTool({ name: 'memory_store', arguments: note });
    await client.close();

    expect(await home.records()).toMatchObject([{ harness: 'vscode', session: 's', ...note }]);
  });
});

test.each(['.codebuddy/mcp.json', '.codebuddy.json'])(
  "CodeBuddy's servers in %s are not hidden by a new file",
  (file) => {
    const home = useHome({ '.codebuddy/settings.json': {}, [file]: { mcpServers: { mine: { command: 'mine' } } } });
    home.connectors.connect('codebuddy');
    expect(Object.keys(home.data(file).mcpServers)).toEqual(['mine', 'hub']);
    expect(existsSync(home.at('.codebuddy/.mcp.json'))).toBe(false);
  },
);

describe("Continue's config.yaml", () => {
  test('is made with the keys that Continue requires', () => {
    const home = useHome({ '.continue/index/state': '' });
    home.connectors.connect('continue');
    expect(Object.keys(parse(home.read('.continue/config.yaml')))).toEqual(['name', 'version', 'schema', 'mcpServers']);
  });

  test.each(['config.json', '.onboarding_complete'])('is not made beside %s, whose models it would hide', (name) => {
    const home = useHome({ [`.continue/${name}`]: {} });
    home.connectors.connect('continue');
    expect(existsSync(home.at('.continue/config.yaml'))).toBe(false);
    expect(home.data('.continue/mcpServers/mcp.json').mcpServers).toHaveProperty('hub');
  });
});

test.each([
  ['copilot', '.copilot/settings.json', { disableAllHooks: true }],
  ['codebuddy', '.codebuddy/settings.json', { disableAllHooks: true }],
  ['qwen', '.qwen/settings.json', { disableAllHooks: true }],
  ['gemini', '.gemini/settings.json', { hooksConfig: { enabled: false } }],
  ['gemini', '.gemini/settings.json', { hooksConfig: { disabled: ['harness-hub'] } }],
  ['vscode', '.vscode-server/data/User/settings.json', { 'chat.useHooks': false }],
])('connected in name only: %s reports hooks that %s turns off with %j', (id, file, settings) => {
  const home = useHome({ [CHAT]: '', [file]: settings });
  home.connectors.connect(id);
  expect(home.status(id).switchedOff).toMatch(/off/);
});
