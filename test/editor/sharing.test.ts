// A user who has many harnesses, and servers and skills of their own. The steps share an editor and build on each other.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { HARNESSES } from '../../src/connectors/registry';
import { Sandbox } from '../support/sandbox';
import { install, standIn } from '../support/standIns';
import { useEditor } from './useEditor';
import type { Workbench } from './workbench';

const SECRET = 'hunter2';
const CODEX = '.codex/config.toml';
const sandbox = new Sandbox();
const project = sandbox.folder('home/shop');
const editor = useEditor(sandbox, { settings: { 'chat.disableAIFeatures': false } });
let window: Workbench;

beforeAll(async () => {
  const write = (path, data) => sandbox.write(path, JSON.stringify(data, null, 2));
  const orders = { command: 'npx', args: ['orders-mcp'], env: { DB_PASSWORD: SECRET, REGION: '${REGION}' } };
  const docs = { type: 'http', url: `https://docs.example.com/mcp?key=${SECRET}` };
  write('.claude.json', { mcpServers: { orders: { ...orders, alwaysAllow: ['query'] }, docs } });
  write('.claude/settings.json', {
    hooks: { Stop: [{ hooks: [{ type: 'command', command: `chime --token ${SECRET}` }] }] },
  });
  write(join(project, '.mcp.json'), { mcpServers: { stock: { command: 'stock-mcp' } } });
  sandbox.write(CODEX, '[mcp_servers.docs]\nurl = "https://docs.example.com/v2/mcp"\n');
  sandbox.write('.claude/skills/release/SKILL.md', '---\nname: release\ndescription: Cuts a release.\n---\n');
  sandbox.write('.cursor/mcp.json', '{}');
  sandbox.git(['init'], project);
  standIn(sandbox, 'claude', 'console.log("2.1.7 (Claude Code)")');
  window = await editor.open(project);
  await window.widenSideBar(480);
});

/** To be polled: the list closes when anything else takes the focus. */
async function listedMcpServers() {
  await window.run('MCP: List Servers');
  await window.picks.filter({ hasText: 'Add Server' }).waitFor({ timeout: 5000 });
  const servers = await window.picks.allTextContents();
  await window.page.keyboard.press('Escape');
  return servers.filter((text) => /^hub/.test(text));
}

test('new harnesses are offered in one notification that says what is captured', async () => {
  const offer = window.toasts('Found Claude Code, Codex, and Cursor');
  expect(await offer.textContent()).toContain('Prompts, answers and tool calls');
  await window.screenshot('20-offer');
  await window.press(offer, 'Connect');
  await window.press(window.dialog, 'Connect');
  await window.expectRow('Claude Code connected');
  await window.tidy();
});

test('a harness shows its version, its abilities and the entries of others, which open at their line', async () => {
  await window.row('Claude Code').click();
  await window.row('version 2.1.7').click();
  await window.expectRow('Tested against the real program');
  await window.expectRow('A tool call can be denied');
  await window.row('Other entries').click();
  await window.row('chime --token [redacted]').click();
  await expect.poll(() => window.cursor()).toEqual({ tab: 'settings.json', line: 6 });
  await window.screenshot('21-details');
  await window.row('Claude Code').click();
  await window.row('until you approve').click();
  await window.press(window.toasts('until you approve'), 'OK');
  await window.tidy();
});

test("the Servers and Skills view shows no secret, and a project's servers only once it is trusted", async () => {
  await window.toggleView('Harnesses');
  await window.toggleView('Servers and Skills');
  await expect
    .poll(() => window.rows())
    .toEqual(['docs Claude Code, Codex; copies differ', 'orders Claude Code', expect.stringMatching(/^release skill/)]);
  await window.trustFolder();
  await window.expectRow('stock Claude Code');
  for (const name of ['docs', 'orders']) await window.row(name).click();
  await window.expectRow('Codex differs in url');
  await window.row('npx orders-mcp').hover();
  await window.page.getByText('Variables: DB_PASSWORD, REGION').waitFor();
  expect(await window.page.content()).not.toContain(SECRET);
  await window.screenshot('22-servers');
});

test('Copy to… previews the entry with its values hidden, and then writes it in the shape of each target', async () => {
  await window.clickInline('orders', 'Copy');
  await window.pick('In Every Project');
  for (const name of ['Codex', 'Cursor']) await window.pick(name);
  await window.screenshot('23-copy-targets');
  await window.page.keyboard.press('Enter');
  expect(await window.dialog.textContent()).toContain('alwaysAllow');
  await window.screenshot('24-copy-question');
  await window.press(window.dialog, 'Preview Changes');
  await expect.poll(() => window.editorText()).toContain('${env:REGION}');
  expect(await window.editorText()).not.toContain(SECRET);
  await window.screenshot('25-copy-preview');
  expect(sandbox.read(CODEX)).not.toContain('orders');
  await window.press(window.toasts('Copy "orders"'), 'Copy');
  await window.expectRow('orders 3 harnesses');
  expect(sandbox.read(CODEX)).toContain('env_vars = ["REGION"]');
  expect(sandbox.read('.cursor/mcp.json')).not.toContain('alwaysAllow');
  await window.tidy();
});

test('Share with All Harnesses links a skill', async () => {
  await window.clickInline('release', 'Share with All Harnesses');
  await window.press(window.dialog, 'Share');
  await window.expectRow('release skill in all harnesses');
  expect(sandbox.read('.agents/skills/release/SKILL.md')).toContain('Cuts a release.');
  await window.toggleView('Servers and Skills');
  await window.toggleView('Harnesses');
});

test('a harness is connected in this project only, out of sight of git, and uninstalled from it again', async () => {
  const file = join(project, '.codex/hooks.json');
  await window.run('Harness Hub: Connect in This Project Only…');
  await window.pick('Codex');
  await window.pick('For Me Alone');
  await window.press(window.dialog, 'Connect');
  await window.expectRow('In shop');
  expect(sandbox.read(file)).toContain('--project');
  expect(sandbox.git(['status', '--porcelain'], project)).not.toContain('.codex');
  await window.screenshot('26-project');
  await window.clickInline('In shop', 'Uninstall from This Project');
  await window.press(window.dialog, 'Uninstall');
  await expect.poll(() => existsSync(file)).toBe(false);
});

test("the editor's agent has our MCP server, once, and only while it is connected", async () => {
  install(
    sandbox,
    HARNESSES.find(({ id }) => id === 'vscode'),
  );
  const offer = window.toasts('Found VS Code');
  await offer.waitFor();
  await expect.poll(listedMcpServers).toEqual([]);
  await window.press(offer, 'Connect');
  await window.press(window.dialog, 'Connect');
  await expect.poll(listedMcpServers).toHaveLength(1);
  await window.run('MCP: List Servers');
  await window.pick('hub');
  await window.pick('Start Server');
  await window.page.getByText(/Discovered\s\d+\stools/).waitFor();
  await window.screenshot('27-mcp-provider');
  await window.run('View: Toggle Panel Visibility');
  await sandbox.cli(['uninstall', 'vscode']);
  await expect.poll(listedMcpServers).toEqual([]);
  await window.tidy();
});

test('with every harness there, each takes one row, and the uninstalled one stays so', async () => {
  for (const harness of HARNESSES) install(sandbox, harness);
  sandbox.write('.copilot/config.json', '{}');
  sandbox.write('.gemini/settings.json', '{}');
  await expect.poll(async () => (await window.rows()).length).toBe(HARNESSES.length);
  await window.run('Harness Hub: Connect All Detected');
  await window.dialog.waitFor();
  await window.screenshot('28-all-question');
  await window.press(window.dialog, 'Connect');
  await window.expectRow('Claude Desktop connected through MCP only');
  await window.toasts('from the next session on').waitFor();
  await window.screenshot('29-all');
  const unconnected = async () => (await window.rows()).filter((row) => row.endsWith('not connected'));
  await expect.poll(unconnected).toEqual([expect.stringContaining('VS Code')]);
});
