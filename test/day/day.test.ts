// Three real harnesses work in two projects, round after round, while a user follows them in two editor windows.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, onTestFinished, test } from 'vitest';
import { startEditor } from '../editor/editors';
import { Workbench } from '../editor/workbench';
import { useRig } from '../live/rig';
import { clientOf } from '../support/hooks';
import { ASKS_FIRST, CREW, sessionOf } from './work';

const CONFIGS = ['.claude/settings.json', '.codex/hooks.json'];

test('a day of work is captured once, asks and tells once, and outlasts a closed window', async () => {
  const rig = await useRig(CREW);
  const { sandbox } = rig;
  const projects = ['shop', 'tickets'].map((name) => createProject(sandbox, name));
  sandbox.write(sandbox.paths.settings, JSON.stringify({ guard: { custom: [ASKS_FIRST] } }));
  const editor = await startEditor(sandbox, { settings: { 'security.workspace.trust.enabled': false } });
  onTestFinished(() => editor.stop());
  const toasts = [];
  const open = (folder) => openWindow(editor, folder, toasts);
  const windows = [await open(projects[0]), await open(projects[1])];

  await windows[0].run('Harness Hub: Connect All Detected');
  await windows[0].press(windows[0].dialog, 'Connect');
  await windows[1].expectRow('Codex waiting for your approval');
  for (const driver of CREW) await driver.approve?.(rig.launchOf(driver));
  const configs = CONFIGS.map((file) => sandbox.read(file));

  const done = [];
  const rounds = inject('rounds');
  for (let round = 0; round < rounds; round++) {
    const sessions = CREW.map((driver, at) => ({
      // The others have a dialog of their own, so their questions never come to the editor.
      ...sessionOf(driver, done.length + at, {
        deploys: driver.id === 'codex' && round % 3 === 0,
        reports: round % 3 === at,
      }),
      place: (round + at) % 2,
    }));
    const work = sessions.map(({ driver, prompt, steps, place }) =>
      rig.converse(driver, prompt, steps, projects[place]),
    );
    // The first window runs the hub.
    if (round === 4 * Math.floor(rounds / 8)) {
      await expect.poll(() => rig.heard.some((text) => text.includes(sessions[0].commands[0]))).toBe(true);
      await editor.close(windows[0].page);
      windows[0] = await open(projects[0]);
    }
    for (const { ticket, place } of sessions.filter(({ deploys }) => deploys))
      await windows[place].press(windows[place].toasts(`deployed-${ticket}`), 'Allow Once');
    await Promise.all(work);
    done.push(...sessions);
    if (round < rounds - 1) for (const window of windows) await window.run('Notifications: Clear All Notifications');
  }

  await photograph(windows[0]);
  console.log([...toasts, sandbox.read(sandbox.paths.log)].join('\n'));
  const stored = await Promise.all(projects.map((folder) => sandbox.records(folder)));
  for (const { driver, ticket, prompt, commands, answer, report, deploys, place } of done) {
    const own = stored[place].filter(({ harness }) => harness === driver.id);
    const count = (kind, text) => own.filter((record) => record.kind === kind && record.text.includes(text)).length;
    const counts = [count('prompt', prompt), ...commands.map((each) => count('tool', each)), count('answer', answer)];
    expect.soft(counts, `${ticket} in ${driver.id}`).toEqual(counts.map(() => 1));
    expect.soft(stored[1 - place].filter(({ text }) => text.includes(ticket))).toEqual([]);
    expect.soft(existsSync(join(projects[place], `deployed-${ticket}`)), ticket).toBe(deploys);
    const told = toasts.filter((text) => text.includes(ticket));
    expect.soft(told, ticket).toHaveLength(Number(deploys) + Number(report !== undefined));
  }
  expect.soft(CONFIGS.map((file) => sandbox.read(file))).toEqual(configs);
  expect.soft((await sandbox.json(['status'])).problems).toEqual([]);
  expect(await clientOf(sandbox).running()).toMatchObject({ host: 'editor' });
});

function createProject(sandbox, name) {
  const folder = sandbox.folder(`home/${name}`);
  sandbox.write(join(folder, 'src/index.js'), '// refunds, invoices, search, login, export, emails and stock\n');
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Start']]) sandbox.git(args, folder);
  return folder;
}

/** Adds the text of each notification that the window ever shows to `toasts`. */
async function openWindow(editor, folder, toasts) {
  const window = new Workbench(await editor.open(folder));
  await window.page.exposeFunction('noteToast', (text) => toasts.push(text));
  await window.page.evaluate(() => {
    const seen = new WeakSet();
    new MutationObserver(() => {
      for (const toast of document.querySelectorAll('.notification-toast')) {
        const text = toast.querySelector('.notification-list-item-message')?.textContent;
        if (text && !seen.has(toast) && seen.add(toast)) globalThis.noteToast(text);
      }
    }).observe(document.body, { childList: true, subtree: true });
  });
  return window.showHarnessesOnly();
}

async function photograph(window) {
  await window.widenSideBar(480);
  for (const view of ['Agents', 'Memory']) await window.toggleView(view);
  await window.run('Harness Hub: Open Timeline');
  await window.page.waitForTimeout(5000);
  await window.screenshot('day');
}
