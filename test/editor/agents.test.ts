// A user watches their agents and answers what the guard asks. The steps share an editor and build on each other.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test, vi } from 'vitest';
import { clientOf, sessionIn } from '../support/hooks';
import { Sandbox } from '../support/sandbox';
import { addCompanion } from './companion';
import { useEditor } from './useEditor';
import type { Workbench } from './workbench';

const REASON = 'This leaves a marker file behind.';
const RULES = [
  { id: 'ask-marker', command: 'touch marker*', verdict: 'ask', reason: REASON },
  { id: 'no-flag', command: 'touch flag*', verdict: 'deny', reason: 'Flags are set by people.' },
];
const sandbox = new Sandbox();
const [shop, tickets] = [sandbox.folder('home/shop'), sandbox.folder('home/tickets')];
const heard = join(sandbox.root, 'heard.jsonl');
const claude = sessionIn(sandbox, { id: 'c-1', cwd: shop });
const codex = sessionIn(sandbox, { harness: 'codex', id: 'x-1', cwd: shop });
const elsewhere = sessionIn(sandbox, { harness: 'codex', id: 'x-2', cwd: tickets });
const editor = useEditor(sandbox);
let window: Workbench;

/** Another extension, which answers the calls that name it. Its first two listeners are as rude as can be. */
const COMPANION = `exports.activate = () => {
  const hub = require('vscode').extensions.getExtension('harness-hub.harness-hub').exports;
  const note = (entry) => require('node:fs').appendFileSync(${JSON.stringify(heard)}, JSON.stringify(entry) + '\\n');
  hub.onEvent((event) => { event.kind = 'spoiled'; throw new Error('rude'); });
  hub.onEvent(() => Promise.reject(new Error('rude, later')));
  hub.onDecision(note);
  hub.onEvent(async ({ kind, id, text }) => {
    if (kind !== 'approval' || !text.includes('companion')) return;
    const wrong = await hub.sendDecision(id, 'yes').catch((error) => error.message);
    note({ sent: [wrong, await hub.sendDecision(id, 'deny'), await hub.sendDecision(id, 'once')] });
  });
};`;

beforeAll(async () => {
  sandbox.write(sandbox.paths.settings, JSON.stringify({ guard: { custom: RULES, answerPermissionRequests: true } }));
  addCompanion(sandbox, COMPANION);
  window = await editor.open(shop);
  await window.widenSideBar(460);
  await window.toggleView('Harnesses');
  await window.toggleView('Agents');
  await vi.waitUntil(() => existsSync(join(sandbox.paths.bin, 'hook')), { timeout: 40_000 });
});

const bash = (command) => ({ tool_name: 'Bash', tool_input: { command }, tool_use_id: crypto.randomUUID() });
/** Resolves to what the harness is told, which is nothing when the call may run. */
const attempt = (command, session = codex) => session.print('PreToolUse', bash(command));
const expectSession = (harness, state) =>
  expect.poll(() => window.rows()).toContainEqual(expect.stringMatching(`^\\S+ ${state}.* · ${harness}$`));
const badge = () =>
  window.page.locator('.activitybar [aria-label^="Harness Hub"] .badge-content:visible').allInnerTexts();
const check = async (command) => {
  await window.run('Harness Hub: Check a Command with the Guard');
  await window.answer('It is not run', command);
};

test('sessions show their status, tool and subagents, also in Restricted Mode, and a badge counts those waiting', async () => {
  await window.page.getByText('No agent is running').waitFor();
  await window.screenshot('50-agents-empty');
  await claude.start();
  await expectSession('Claude Code', 'idle · shop');
  await window.row('Claude Code').click();
  await claude.prompt('Fix the $(bug) in refunds');
  await claude.fire('SubagentStart', { agent_id: 'a7', agent_type: 'Explore' });
  await attempt('npm test', claude);
  await elsewhere.start();
  await codex.prompt('Tidy the invoices');
  await expect
    .poll(async () => (await window.rows()).map((row) => row.replaceAll('\u200b', '')))
    .toEqual([
      expect.stringMatching(/^codex-\S+ working · shop · Codex$/),
      expect.stringMatching(/^claude-\S+ working · Bash · 1 subagent · shop · Claude Code$/),
      expect.stringMatching(/^claude-\S+\/\S+ subagent, working$/),
      'Bash npm test',
      'Subagent started',
      'Prompt Fix the $(bug) in refunds',
      'Started',
      'Other Projects 1',
      expect.stringMatching(/^codex-\S+ idle · tickets · Codex$/),
    ]);

  await claude.fire('Notification', { notification_type: 'permission_prompt', message: 'May I?' });
  await expectSession('Claude Code', 'waiting for you');
  await expect.poll(badge).toEqual(['1']);
  await window.statusItem.getByText('1 waiting').waitFor();
  await window.screenshot('51-agents');
  await claude.fire('SessionEnd');
  await expectSession('Claude Code', 'done');
  await expect.poll(badge).toEqual([]);
  await window.row('Claude Code').click();
});

test('a command can be checked, and a session opens from memory once the folder is trusted', async () => {
  await check('touch flag');
  await window.expectText('Rule no-flag (deny): Flags are set by people.');
  await window.expectText('as if in an empty project');
  await window.trustFolder();
  await check('ls');
  await window.toasts('lets this command pass').waitFor();
  await window.clickInline('Claude Code', 'Open Session');
  await window.expectText('in refunds');
  await window.tidy();
});

test('an approval is answered both ways from its notification', async () => {
  const allowed = attempt('touch marker-1');
  const toast = window.toasts('touch marker-1');
  expect(await toast.innerText()).toContain(`Codex asks to make this call in shop: “touch marker-1”. ${REASON}`);
  await expectSession('Codex', 'waiting for you');
  await window.row('Claude Code').click();
  await window.expectRow('Ended');
  await window.row('touch marker-1').hover();
  await window.screenshot('52-approval');
  await window.row('Claude Code').click();
  await window.press(toast, 'Allow Once');
  expect(await allowed).toBe('');

  const denied = attempt('touch marker-1');
  await window.press(toast, 'Deny');
  expect(JSON.parse(await denied).hookSpecificOutput).toMatchObject({
    permissionDecision: 'deny',
    permissionDecisionReason: expect.stringContaining('The user denied this'),
  });
});

test('Always, from the row, covers that subject alone, and a late click says that it is late', async () => {
  const first = attempt('touch marker-2');
  await window.toasts('touch marker-2').waitFor();
  await window.clickInline('touch marker-2', 'Always for This Project');
  expect(await first).toBe('');
  await window.press(window.toasts('touch marker-2'), 'Deny');
  await window.toasts('came too late').waitFor();
  expect(await attempt('touch marker-2')).toBe('');

  const other = attempt('touch marker-3');
  await window.expectRow('touch marker-3');
  await window.run('Harness Hub: Answer a Waiting Call…');
  await window.picks.filter({ hasText: 'Allow Once' }).waitFor();
  await window.page.keyboard.press('Enter');
  expect(await other).toContain('The user denied this');
  await window.tidy();
});

test('a question outlasts the hub that took it, with the same notification', async () => {
  const call = attempt('touch marker-moved');
  await window.toasts('touch marker-moved').waitFor();
  await sandbox.cli(['stop']);
  await expect.poll(() => clientOf(sandbox).running()).toMatchObject({ host: 'editor' });
  await expect.poll(() => clientOf(sandbox).call('questions', {})).toHaveLength(1);
  await window.expectRow('touch marker-moved');
  await window.press(window.toasts('touch marker-moved'), 'Allow Once');
  expect(await call).toBe('');
  await expectSession('Codex', 'working');
});

test("a harness's own permission request has no Always", async () => {
  const request = claude.print('PermissionRequest', bash('npm publish'));
  const toast = window.toasts('npm publish');
  await toast.waitFor();
  expect(await toast.locator('.monaco-button').allInnerTexts()).toEqual(['Allow Once', 'Deny']);
  await window.press(toast, 'Allow Once');
  expect(JSON.parse(await request).hookSpecificOutput.decision.behavior).toBe('allow');
});

test('a long call opens whole, with its hidden characters spelled out and its markup left as text', async () => {
  const call = attempt(`touch marker-4 # \u202e [run](command:x) [\n${'echo filler\n'.repeat(14)}echo the end`);
  const toast = window.toasts('⟨U+202E⟩');
  await toast.waitFor();
  expect(await toast.locator('.notification-list-item-message a').allInnerTexts()).toEqual([
    'this call (cut short here)',
  ]);
  await toast.getByText('cut short here').click();
  await window.expectText('echo the end');
  await window.expectText('touch marker-4 # ⟨U+202E⟩');
  await window.screenshot('53-whole-call');
  await window.press(toast, 'Deny');
  expect(await call).toContain('The user denied this');
  await window.tidy();
});

test('a denial by rule is listed with no notification, and the audit log says who decided', async () => {
  expect(await attempt('touch flag')).toContain('Flags are set by people');
  await window.expectRow('touch flag no-flag · Codex · shop');
  expect(await window.toasts('touch flag').count()).toBe(0);
  await window.run('Harness Hub: Open Audit Log');
  await window.expectText('Denied by a rule · no-flag Bash: touch flag');
  await window.expectText('Allowed by you · ask-marker Bash: touch marker-2');
  await window.expectText('· Codex · shop');
  await window.screenshot('54-audit-log');
  await window.tidy();
});

test('many questions at once are all listed, and their notifications come in turn', async () => {
  const calls = [...'abcdef'].map((letter) => attempt(`touch marker-many-${letter}`));
  await window.toasts('More calls wait').waitFor();
  await expect.poll(async () => (await window.rows()).filter((row) => row.includes('marker-many')).length).toBe(6);
  expect(await window.toasts('marker-many').count()).toBe(2);
  await window.screenshot('55-many');
  for (const _ of calls) {
    const [command] = /marker-many-\w/.exec(await window.toasts('marker-many').first().innerText());
    await window.press(window.toasts(command), 'Allow Once');
    await window.toasts(command).waitFor({ state: 'hidden' });
  }
  expect(await Promise.all(calls)).toEqual(calls.map(() => ''));
  await window.tidy();
});

test('another extension hears events and answers an approval, whatever its other listeners do', async () => {
  expect(await attempt('touch marker-companion')).toContain('The user denied this');
  const entries = () =>
    sandbox
      .read(heard)
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  await expect.poll(entries).toContainEqual({ sent: [expect.stringContaining('once, always, deny'), true, false] });
  expect(entries()).toContainEqual(
    expect.objectContaining({ kind: 'decision', verdict: 'deny', by: 'user', text: 'touch marker-companion' }),
  );
  expect(sandbox.read(sandbox.paths.log).match(/rude/g)).toHaveLength(2);
});

test('of two windows, the one with the project asks, and both list the question', async () => {
  const second = await editor.open(tickets);
  await second.run('Harness Hub: Focus on Agents View');
  await second.expectRow('Other Projects 2');
  const call = attempt('touch marker-5', elsewhere);
  await second.toasts('touch marker-5').waitFor();
  for (const each of [window, second]) await each.expectRow('touch marker-5');
  // Past the last turn at which a window could claim it.
  await window.page.waitForTimeout(2500);
  expect(await window.toasts('touch marker-5').count()).toBe(0);
  await window.chooseFromMenu(window.row('touch marker-5'), 'Allow Once');
  expect(await call).toBe('');
});
