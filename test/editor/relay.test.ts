// A user talks to their agents, hands work over and watches the timeline. The steps share an editor.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test, vi } from 'vitest';
import { clientOf, sessionIn } from '../support/hooks';
import { Sandbox } from '../support/sandbox';
import { standIn } from '../support/standIns';
import { pastEvents } from './pastEvents';
import { TimelinePage } from './timelinePage';
import { useEditor } from './useEditor';
import type { Workbench } from './workbench';

const MARKUP = 'Fix <img src=x onerror=alert(1)> and $(touch pwned) in refunds';
const sandbox = new Sandbox();
const shop = sandbox.folder('home/shop');
const refund = sandbox.write(join(shop, 'refund.py'), 'share = total / parts\n');
const launches = join(sandbox.root, 'launches.jsonl');
const claude = sessionIn(sandbox, { id: 'c-1', cwd: shop });
const codex = sessionIn(sandbox, { harness: 'codex', id: 'x-1', cwd: shop });
const successor = sessionIn(sandbox, { harness: 'codex', id: 'x-2', cwd: shop });
const caller = { kind: 'user', folder: shop };
const editor = useEditor(sandbox);
let window: Workbench;
let timeline: TimelinePage;

/** Notes how it was started. As a worker it stays until it is ended, and it fails when its prompt says so. */
const RECORDER = `const args = process.argv.slice(2);
if (args[0] !== '--version') {
  const fs = require('node:fs');
  const file = /in the file (.+\\.md) and/.exec(args.at(-1))?.[1];
  const prompt = file ? fs.readFileSync(file, 'utf8') : args.at(-1);
  fs.appendFileSync(${JSON.stringify(launches)}, JSON.stringify({ args, prompt, cwd: process.cwd() }) + '\\n');
  setTimeout(() => process.exit(prompt.startsWith('Crash') ? 3 : 0), process.stdin.isTTY ? 300 : 60000);
}`;

beforeAll(async () => {
  const custom = [{ id: 'no-flag', command: 'touch flag*', verdict: 'deny', reason: 'Flags are set by people.' }];
  sandbox.write(sandbox.paths.settings, JSON.stringify({ guard: { custom } }));
  sandbox.write(join(sandbox.paths.state, 'activity.jsonl'), pastEvents(10_000, '/old'));
  for (const program of ['claude', 'codex']) standIn(sandbox, program, RECORDER);
  sandbox.folder('home/.cursor');
  window = await editor.open(shop);
  timeline = new TimelinePage(window.page);
  await window.widenSideBar(380);
  await window.toggleView('Harnesses');
  await window.toggleView('Agents');
  await vi.waitUntil(() => existsSync(join(sandbox.paths.bin, 'hook')), { timeout: 40_000 });
});

const hub = (method, params = {}) => clientOf(sandbox).call(method, { caller, ...params });
const nameOf = async (id) => (await hub('liveSessions')).find(({ session }) => session === id).name;
const launched = () => (existsSync(launches) ? sandbox.read(launches).trim().split('\n').map(JSON.parse) : []);
const handoffs = async () => (await hub('events', { kind: 'handoff', limit: 20 })).map(({ state }) => state);
/** Runs the command as it would run in the shell of the Codex session. */
const asCodex = async (...args) => {
  const { code, stderr } = await sandbox.cli(args, { cwd: shop, env: { CODEX_THREAD_ID: 'x-1' } });
  expect([code, stderr]).toEqual([0, '']);
};

test('the timeline starts empty, and nothing is launched in Restricted Mode', async () => {
  await window.run('Harness Hub: Continue in…');
  await window.toasts('starts no harness in Restricted Mode').waitFor();
  await window.trustFolder();
  await window.run('Harness Hub: Open Timeline');
  await timeline.part('#notice').getByText('Nothing has happened').waitFor();
  expect([await timeline.lanes(), launched()]).toEqual([[], []]);
  await window.screenshot('60-timeline-empty');
});

test('a message is queued and then delivered, and one to the user gets a reply', async () => {
  await hub('remember', { text: 'Refunds are split in whole cents.', pinned: true });
  await claude.start();
  await claude.prompt(MARKUP);
  await codex.prompt('Review the invoices');
  await claude.fire('PostToolUse', { tool_name: 'Edit', tool_input: { file_path: refund }, tool_response: {} });
  await codex.print('PreToolUse', { tool_name: 'Bash', tool_input: { command: 'touch flag' } });
  const [first, second] = [await nameOf('c-1'), await nameOf('x-1')];
  await window.expectRow('touch flag no-flag');
  await window.clickInline(first, 'Send Message…');
  await window.answer(`Message to ${first}`, 'Keep the API');
  await window.expectRow(`Keep the API queued · you → ${first}`);
  expect(await claude.shell('pytest')).toContain('Keep the API');
  await window.expectRow('Keep the API delivered');

  await asCodex('send', first, 'Invoices round up');
  await asCodex('send', 'user', 'Ship it?');
  await window.expectRow(`Ship it? unread · ${second} → you`);
  await window.press(window.toasts(`${second} says: “Ship it?”`), 'Reply');
  await window.answer(`Reply to ${second}`, 'Not yet');
  await window.expectRow('Ship it? answered');
  expect(await codex.shell('git diff')).toContain('Not yet');
  expect(await claude.shell('git status')).toContain('Invoices round up');
  await claude.answer('Refunds now add up.');
});

test('Continue in… starts the program itself with the brief, and the new session is known as its outcome', async () => {
  await window.clickInline(await nameOf('c-1'), 'Continue in…');
  await window.pick('Codex');
  await expect.poll(launched).toHaveLength(1);
  const [{ args, cwd }] = launched();
  expect([cwd, args.at(-1)]).toEqual([shop, expect.stringContaining('$(touch pwned)')]);
  expect(existsSync(join(shop, 'pwned'))).toBe(false);
  await successor.prompt(args.at(-1));
  await successor.shell('pytest');
  await expect.poll(handoffs).toEqual(['opened', 'arrived']);
  await window.page.locator('.part.panel').waitFor({ state: 'hidden' });
});

test('the timeline has followed, shows markup as text, works by keyboard and keeps its place when hidden', async () => {
  const [first, second, third] = await Promise.all(['c-1', 'x-1', 'x-2'].map(nameOf));
  await expect.poll(() => timeline.lanes()).toEqual([first, second, 'You', third]);
  await timeline.reach(first, MARKUP);
  expect(await timeline.part('img').count()).toBe(0);
  await timeline.reach(second, 'Denied by a rule');
  await timeline.reach(first, `Hand-off (arrived) to ${third}`);
  await timeline.press('j');
  expect(await timeline.details()).toContain(`${third} · Hand-off (arrived) from ${first}`);
  const themes = { light: 'Light Modern', 'high-contrast': 'Dark High Contrast', dark: 'Dark Modern' };
  for (const [kind, theme] of Object.entries(themes)) {
    await window.useTheme(theme);
    await timeline.part(`body[data-vscode-theme-kind="vscode-${kind}"]`).waitFor();
    await timeline.press('0');
    await window.screenshot(`61-timeline-${kind}`);
  }
  await window.openFile('refund.py');
  await window.run('Harness Hub: Open Timeline');
  await expect.poll(() => timeline.details()).toContain('Hand-off (arrived) from');
  await timeline.reach(first, MARKUP);
  await timeline.press('Enter');
  await expect.poll(() => window.editorText()).toContain('onerror');
});

test('a click opens a file, and All projects adds 10,000 events', async () => {
  await window.run('View: Close Editor');
  await timeline.part('#allProjects').check();
  await expect.poll(() => timeline.lanes()).toHaveLength(16);
  await window.screenshot('62-timeline-10000');
  await timeline.part('#allProjects').uncheck();
  await expect.poll(() => timeline.lanes()).toHaveLength(4);
  await timeline.clickMark(0, 'refund.py');
  await window.page.locator('.editor-group-container.active .tab.active').filter({ hasText: 'refund.py' }).waitFor();
});

test('a worker is started, steered and cancelled', async () => {
  await window.run('Harness Hub: Start Worker…');
  await window.pick('Claude Code');
  await window.pick('In This Folder');
  await window.answer('Task for', 'Count the refunds');
  await window.expectRow('worker, running · Count the refunds');
  await window.clickInline('worker, running', 'Steer…');
  await window.answer('Message to', 'Only this year');
  await window.expectRow('Only this year queued');
  await window.screenshot('63-worker');
  await window.clickInline('worker, running', 'Cancel Worker');
  await window.press(window.dialog, 'Cancel Worker');
  await window.expectRow('worker, cancelled');
});

test('the explorer marks a file until its session ends, and Open with AI tells of a failure and opens a link', async () => {
  await window.run('View: Show Explorer');
  const mark = window.row('refund.py').locator(`[aria-label*="Changed by ${await nameOf('c-1')} at"]`);
  await mark.waitFor();
  await window.screenshot('64-explorer');
  await claude.fire('SessionEnd');
  await mark.waitFor({ state: 'hidden' });

  await window.chooseFromMenu(window.row('refund.py'), 'Open with AI…');
  await window.pick('Codex');
  // The editor would make a link of the first, and fill in the second.
  await window.answer('Open with Codex', 'Crash on [this](command:x) in ${env:HOME}');
  await expect.poll(() => launched().at(-1).prompt).toMatch(/^Crash/);
  expect(launched().at(-1).prompt).toBe('Crash on [this] (command:x) in ${env:HOME}\n\nThis is about refund.py');
  await expect.poll(handoffs).toEqual(['opened', 'arrived', 'opened', 'failed']);

  await window.toasts('The terminal process').waitFor();
  await window.tidy();
  const links = await window.recordLinks();
  await window.openFile('refund.py');
  await window.page.keyboard.press('ControlOrMeta+a');
  await window.run('Harness Hub: Open Selection with AI…');
  await window.pick('Cursor');
  await window.answer('Open with Cursor', 'Explain a&b #1 + 50%');
  await expect.poll(() => links).toHaveLength(1);
  expect(new URL(links[0]).searchParams.get('text')).toBe(
    'Explain a&b #1 + 50%\n\nThis is about refund.py:1\n\n```\nshare = total / parts\n\n```',
  );
});
