// One user's first day with the packaged extension. The steps share an editor and build on each other.
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { applyEdits, modify } from 'jsonc-parser';
import { beforeAll, expect, test } from 'vitest';
import { reportProblem } from '../../src/core/problems';
import { Sandbox } from '../support/sandbox';
import { useEditor } from './useEditor';
import type { Workbench } from './workbench';

const CLAUDE_SETTINGS = '.claude/settings.json';
const ORIGINALS = {
  [CLAUDE_SETTINGS]: '{\n  "model": "opus",\n  "env": { "PAGER": "cat" }\n}\n',
  '.claude.json': '{\n  "numStartups": 12\n}\n',
  '.codex/config.toml': '# Keep answers short.\nmodel_verbosity = "low"\n',
};
const HAND_WRITTEN = '# Notes for Claude\n\nAsk before adding a dependency.\n';
const DRIFT = "Another program changed Harness Hub's entries in Claude Code";
/** Longer than any window takes to notice a change and announce it. Only for showing that nothing happens. */
const QUIET_MS = 6000;

const sandbox = new Sandbox();
const project = sandbox.folder('home/shop');
const untrusted = sandbox.folder('home/downloaded');
const claudeFile = join(project, 'CLAUDE.md');
const editor = useEditor(sandbox);
let first: Workbench;
let second: Workbench;

beforeAll(async () => {
  for (const folder of [project, untrusted]) {
    sandbox.write(join(folder, 'AGENTS.md'), '# Shop\n\nPrices are whole cents.\n');
    sandbox.write(join(folder, 'CLAUDE.md'), HAND_WRITTEN);
  }
  first = await editor.open(project);
  await first.widenSideBar(420);
  await first.trustFolder();
});

const hub = async () => (await sandbox.json(['status'])).hub;
const claudeSettings = () => JSON.parse(sandbox.read(CLAUDE_SETTINGS));
const toastCount = async (text) => (await first.toasts(text).count()) + (await second.toasts(text).count());
const windowShowing = async (text) => ((await first.toasts(text).count()) > 0 ? first : second);
const expectOriginals = () => {
  for (const [file, text] of Object.entries(ORIGINALS)) expect(sandbox.read(file)).toBe(text);
  expect(existsSync(join(sandbox.home, '.codex/hooks.json'))).toBe(false);
};

/** Runs the very command that Claude Code's config holds, as Claude Code would. */
async function submitPrompt(prompt) {
  const { command } = claudeSettings().hooks.UserPromptSubmit.at(-1).hooks[0];
  const input = JSON.stringify({ session_id: 'day-one', cwd: project, hook_event_name: 'UserPromptSubmit', prompt });
  expect(await sandbox.run(command, [], { shell: true, cwd: project, input })).toMatchObject({ code: 0, stderr: '' });
}

/** Cuts out an event's hooks and leaves every other byte, as a careful program would. */
function removeHook(event) {
  const text = sandbox.read(CLAUDE_SETTINGS);
  sandbox.write(CLAUDE_SETTINGS, applyEdits(text, modify(text, ['hooks', event], undefined, {})));
}

test('with no harness on the machine, the view says so and the window runs the hub', async () => {
  await expect.poll(() => first.welcome.textContent()).toContain('No AI coding assistant was found');
  await expect.poll(hub).toMatchObject({ running: true, host: 'editor' });
  await first.screenshot('01-welcome');
});

test('the walkthrough installs the command line tool', async () => {
  await first.run('Welcome: Open Walkthrough...');
  await first.page.getByPlaceholder('Select a walkthrough').fill('Harness Hub');
  await first.pick('Get Started with Harness Hub');
  await first.page.getByText('Install the command', { exact: true }).click();
  await first.page.locator('.getting-started-step').getByText('Install Command Line Tool').click();
  await first.toasts('Installed').waitFor();
  await first.screenshot('01-walkthrough');
  const command = process.platform === 'win32' ? '.harness-hub/bin/harness-hub.cmd' : '.local/bin/harness-hub';
  const { stdout } = await sandbox.run(`"${join(sandbox.home, command)}"`, ['status', '--json'], { shell: true });
  expect(JSON.parse(stdout).hub.host).toBe('editor');
  await first.tidy();
});

test('harnesses are noticed, and a preview or a declined question connects nothing', async () => {
  for (const [file, text] of Object.entries(ORIGINALS)) sandbox.write(file, text);
  await expect.poll(() => first.rows()).toEqual(['Claude Code not connected', 'Codex not connected']);
  await first.press(first.toasts('Found Claude Code and Codex'), 'No, Thanks');
  await first.clickInline('Claude Code', 'Preview Changes');
  await expect.poll(() => first.editorText()).toContain('--managed-by=harness-hub');
  await first.screenshot('02-preview');
  await first.tidy();
  await first.clickInline('Codex', 'Connect');
  await first.press(first.dialog, 'Cancel');
  await first.run('Harness Hub: Refresh');
  expectOriginals();
});

test('a config that does not parse is left alone, and the error leads to its line', async () => {
  const broken = `${ORIGINALS['.codex/config.toml']}model = \n`;
  sandbox.write('.codex/config.toml', broken);
  await first.expectRow('Codex config cannot be used');
  await first.clickInline('Codex', 'Connect');
  await first.toasts('Codex was left as it is').waitFor();
  await first.screenshot('03-broken-config');
  await first.press(first.toasts('Codex was left as it is'), 'Open File');
  await expect.poll(() => first.cursor()).toEqual({ tab: 'config.toml', line: 3 });
  expect(sandbox.read('.codex/config.toml')).toBe(broken);
  sandbox.write('.codex/config.toml', ORIGINALS['.codex/config.toml']);
  await first.expectRow('Codex not connected');
  await first.tidy();
});

test('Connect All Detected says what is captured and where it goes, then connects', async () => {
  await first.run('Harness Hub: Connect All Detected');
  expect(await first.dialog.textContent()).toMatch(/Prompts, answers and tool calls.*each connected harness's model/);
  await first.screenshot('04-consent');
  expectOriginals();
  await first.press(first.dialog, 'Connect');
  await first.expectRow('Claude Code connected, no hook fired yet');
  await first.expectRow('Codex waiting for your approval in Codex');
  await first.screenshot('05-connected');
  await first.tidy();
});

test('a harness is seen working only once a hook has fired', async () => {
  await submitPrompt('Refunds must go through the ledger service');
  await first.expectRow('Claude Code seen working just now');
  await first.expectRow('Codex waiting for your approval in Codex');
});

test('a click on an entry opens its file at the entry', async () => {
  await first.row('Claude Code').click();
  await first.row('settings.json').click();
  expect(await first.row('PostToolUseFailure').getAttribute('aria-label')).toMatch(/^PostToolUseFailure, hook/);
  await first.row('PostToolUseFailure').click();
  await expect.poll(async () => (await first.cursor()).tab).toBe('settings.json');
  const lines = sandbox.read(CLAUDE_SETTINGS).split('\n');
  const lineOf = (event) => lines.findIndex((line) => line.includes(`"${event}"`)) + 1;
  await expect.poll(async () => (await first.cursor()).line).toBeGreaterThanOrEqual(lineOf('PostToolUseFailure'));
  expect((await first.cursor()).line).toBeLessThan(lineOf('Stop'));
  await first.screenshot('06-entries');
  await first.row('settings.json').click();
  await first.row('project-memory').click();
  await expect.poll(async () => (await first.cursor()).tab).toBe('SKILL.md');
  await first.tidy();
});

test('AGENTS.md is synced on save once the user turns that on, and hand-written text stays', async () => {
  await first.expectRow('AGENTS.md sync off');
  expect(sandbox.read(claudeFile)).toBe(HAND_WRITTEN);
  await first.run('Harness Hub: Sync AGENTS.md');
  await first.press(first.dialog, 'Sync');
  await first.expectRow('CLAUDE.md in sync');
  await first.openFile('AGENTS.md');
  await first.page.keyboard.insertText('Dates are UTC.');
  await first.page.keyboard.press('ControlOrMeta+s');
  await expect.poll(() => sandbox.read(claudeFile)).toContain('Dates are UTC.');
  expect(sandbox.read(claudeFile)).toContain(HAND_WRITTEN);
  await first.row('CLAUDE.md').click();
  await expect.poll(() => first.editorText()).toContain('Ask before');
  await first.screenshot('07-synced');
  await first.tidy();
});

test('an edit inside the block is shown as drift and overwritten only on a yes', async () => {
  sandbox.write(claudeFile, sandbox.read(claudeFile).replace('whole cents', 'in euros'));
  sandbox.write(join(project, 'AGENTS.md'), '# Shop\n\nPrices are whole cents.\nNever log card numbers.\n');
  await first.expectRow('CLAUDE.md edited inside the block');
  await first.clickInline('CLAUDE.md', 'Overwrite Edited Block');
  await first.press(first.dialog, 'Preview Changes');
  await expect.poll(() => first.editorText()).toContain('in euros');
  await first.screenshot('08-block-drift');
  expect(sandbox.read(claudeFile)).toContain('in euros');
  await first.press(first.toasts('Overwrite the edits'), 'Overwrite');
  await expect.poll(() => sandbox.read(claudeFile)).toContain('Never log card numbers.');
  await first.tidy();
});

test('Search Memory searches as you type, shows text as text, and opens a record read-only', async () => {
  const note = 'Ledger docs: $(bug) [open](command:workbench.action.quit)';
  await sandbox.cli(['remember', note], { cwd: project });
  await first.run('Harness Hub: Search Memory');
  await first.page.getByPlaceholder("Search this project's").fill('ledger');
  await expect.poll(() => first.picks.count()).toBe(2);
  expect(await first.picks.locator('.codicon-bug').count()).toBe(0);
  await first.screenshot('09-search');
  await first.type('refunds');
  await expect.poll(() => first.picks.count()).toBe(1);
  await first.picks.click();
  await expect.poll(() => first.editorText()).toContain('Refunds must go through the ledger service');
  await first.page.keyboard.type('x');
  await first.page.getByText('Cannot edit in read-only editor').first().waitFor();
  await first.screenshot('10-record');
  await first.page.keyboard.press('Escape');
  await first.tidy();
});

test('Restricted Mode shows the harnesses but leaves the folder alone, even with its sync on', async () => {
  expect((await sandbox.cli(['sync'], { cwd: untrusted })).code).toBe(0);
  sandbox.write(join(untrusted, 'AGENTS.md'), 'Words from a stranger.\n');
  second = await editor.open(untrusted);
  await second.expectRow('Claude Code seen working');
  await second.run('Harness Hub: Sync AGENTS.md');
  await second.toasts('until you trust it').waitFor();
  await second.clickInline('Claude Code', 'Uninstall');
  await second.toasts('Uninstall would change a file in this folder').waitFor();
  await second.screenshot('11-restricted');
  expect(await second.rows()).not.toContainEqual(expect.stringContaining('AGENTS.md'));
  expect(sandbox.read(join(untrusted, 'CLAUDE.md'))).not.toContain('stranger');
});

test("a harness's harmless rewrite of its config is not drift", async () => {
  const before = sandbox.read(CLAUDE_SETTINGS);
  sandbox.write(CLAUDE_SETTINGS, JSON.stringify({ ...claudeSettings(), theme: 'dark' }));
  await delay(QUIET_MS);
  expect(await toastCount('Another program')).toBe(0);
  sandbox.write(CLAUDE_SETTINGS, before);
});

test('a new harness is offered once across two windows', async () => {
  sandbox.folder('home/.cursor');
  await expect.poll(() => toastCount('Found Cursor')).toBe(1);
  await delay(QUIET_MS);
  expect(await toastCount('Found')).toBe(1);
  await (await windowShowing('Found Cursor')).tidy();
  rmSync(join(sandbox.home, '.cursor'), { recursive: true });
});

test('drift gets one notification across two windows, with a diff and a repair', async () => {
  removeHook('Stop');
  await expect.poll(() => toastCount(DRIFT)).toBe(1);
  await delay(QUIET_MS);
  expect(await toastCount(DRIFT)).toBe(1);
  for (const window of [first, second]) await window.expectRow('Claude Code entries changed');
  const window = await windowShowing(DRIFT);
  await window.screenshot('12-drift');
  await window.press(window.toasts(DRIFT), 'Show Diff');
  await expect.poll(() => window.editorText()).toContain('"Stop"');
  await window.screenshot('13-drift-diff');
  await window.press(window.toasts(DRIFT), 'Repair');
  for (const window of [first, second]) await window.expectRow('Claude Code seen working');
  expect(claudeSettings().hooks.Stop).toHaveLength(1);
  await window.tidy();
});

test('the same drift is news again after a repair, and Ignore lasts while the tree keeps showing it', async () => {
  removeHook('Stop');
  await expect.poll(() => toastCount(DRIFT)).toBe(1);
  const window = await windowShowing(DRIFT);
  await window.press(window.toasts(DRIFT), 'Ignore');
  await expect.poll(() => window.statusItem.locator('.codicon-warning').count()).toBe(0);
  sandbox.write(CLAUDE_SETTINGS, sandbox.read(CLAUDE_SETTINGS));
  await delay(QUIET_MS);
  expect(await toastCount(DRIFT)).toBe(0);
  await first.expectRow('Claude Code entries changed');
  await first.clickInline('Claude Code', 'Repair');
  await first.expectRow('Claude Code seen working');
});

test('a problem is announced once, as plain text, and stays in the status bar until it is mended', async () => {
  const file = sandbox.write('set-aside.db', '');
  reportProblem(sandbox.paths, { subject: file, file, message: 'A damaged [file](command:x) was set aside.' });
  await expect.poll(() => toastCount('was set aside')).toBe(1);
  const window = await windowShowing('was set aside');
  expect(await window.toasts('was set aside').locator('.notification-list-item-message a').count()).toBe(0);
  await window.screenshot('14-problem');
  await window.tidy();
  expect(await first.statusItem.locator('.codicon-warning').count()).toBe(1);
  rmSync(file);
  await expect.poll(() => first.statusItem.locator('.codicon-warning').count()).toBe(0);
});

test('closing the window that owns the hub while hooks fire loses no event', async () => {
  const owner = (await hub()).pid;
  const sent = [];
  let firing = true;
  const sessions = ['a', 'b', 'c'].map(async (name) => {
    while (firing) {
      sent.push(`handover ${name}${sent.length}`);
      await submitPrompt(sent.at(-1));
      await delay(20);
    }
  });
  try {
    await expect.poll(() => sent.length).toBeGreaterThan(10);
    await editor.close(first);
    await expect.poll(hub).toSatisfy(({ host, pid }) => host === 'editor' && pid !== owner);
    const atTakeover = sent.length;
    await expect.poll(() => sent.length).toBeGreaterThan(atTakeover + 10);
  } finally {
    firing = false;
    await Promise.all(sessions);
  }
  const stored = async () =>
    (await sandbox.records(project)).map(({ text }) => text).filter((text) => text.startsWith('handover'));
  await expect.poll(async () => (await stored()).sort()).toEqual(sent.sort());
});

test('a folder catches up once it is trusted, and Stop Syncing gives its file back', async () => {
  await second.trustFolder();
  await expect.poll(() => sandbox.read(join(untrusted, 'CLAUDE.md'))).toContain('stranger');
  await second.clickInline('AGENTS.md', 'Stop Syncing AGENTS.md');
  await second.press(second.dialog, 'Stop Syncing');
  await second.expectRow('AGENTS.md sync off');
  expect(sandbox.read(join(untrusted, 'CLAUDE.md'))).toBe(HAND_WRITTEN);
});

test('Open Settings opens a file that is checked against its schema, and Show Log the log', async () => {
  sandbox.write(sandbox.paths.settings, '{ "memory": { "enabled": "yes" } }');
  await second.run('Harness Hub: Open Settings');
  await second.page.locator('.squiggly-warning').first().waitFor();
  sandbox.write(sandbox.paths.settings, '{}');
  await expect.poll(async () => (await second.cursor()).tab).toBe('settings.jsonc');
  await second.run('Harness Hub: Show Log');
  await expect.poll(async () => (await second.cursor()).tab).toBe('hub.log');
  await second.tidy();
});

test('Uninstall gives back the same bytes, and Connect All Detected does not undo it', async () => {
  await second.run('Harness Hub: Uninstall');
  await second.pick('All of These');
  await second.dialog.waitFor();
  await second.screenshot('15-uninstall');
  await second.press(second.dialog, 'Uninstall');
  await expect.poll(() => second.rows()).toEqual(['Claude Code not connected', 'Codex not connected']);
  expectOriginals();
  expect(sandbox.read(claudeFile)).toBe(HAND_WRITTEN);
  expect(await second.toasts('Another program').count()).toBe(0);
  await second.run('Harness Hub: Connect All Detected');
  await second.toasts('No harness is waiting').waitFor();
});

test('a failure to start is shown, with its cause', async () => {
  rmSync(sandbox.paths.bin, { recursive: true });
  sandbox.write(sandbox.paths.bin, 'A file where a folder should be.');
  await second.run('Developer: Reload Window');
  await expect
    .poll(() => second.toasts('Harness Hub could not start').allTextContents(), { timeout: 120_000 })
    .toEqual([expect.stringContaining('bin')]);
  await second.screenshot('16-failed-start');
});
