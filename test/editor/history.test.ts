// A user whose harness already holds sessions.
import { beforeAll, expect, test } from 'vitest';
import { claudeSession, outline, says } from '../history/transcripts';
import { Sandbox } from '../support/sandbox';
import { useEditor } from './useEditor';
import type { Workbench } from './workbench';

const sandbox = new Sandbox();
const other = sandbox.folder('other');
const editor = useEditor(sandbox);
let window: Workbench;

beforeAll(async () => {
  claudeSession(sandbox, 'a', ['Count the crates', says('There are 42.')]);
  claudeSession(sandbox, 'b', ['Weigh the boxes'], { cwd: other });
  window = await editor.open(sandbox.project);
});

// The folder is not trusted, so the list starts with nothing picked.
async function importOnly(folder) {
  const list = window.page.locator('.quick-input-widget');
  await list.getByText('0 Selected').waitFor();
  await window.picks.filter({ hasText: folder }).click();
  await list.getByText('1 Selected').waitFor();
  // VS Code shows three toasts in 800 ms at most, and an import adds two: its progress and its result.
  await window.page.waitForTimeout(1000);
  await window.press(list, 'OK');
}

test('history is offered after the first connect, and Import History takes more of it later', async () => {
  await window.run('Harness Hub: Connect All Detected');
  await window.press(window.dialog, 'Connect');
  await window.press(window.toasts('2 earlier sessions in 2 projects'), 'Choose Projects');
  await importOnly(sandbox.project);
  await window.toasts('Added 2 records from 1 session').waitFor();
  expect((await sandbox.records()).map(outline)).toEqual(['prompt: Count the crates', 'answer: There are 42.']);
  expect(await sandbox.records(other)).toEqual([]);

  await window.run('Harness Hub: Import History');
  await importOnly(other);
  await window.toasts('Added 1 record from 1 session').waitFor();
  expect((await sandbox.records(other)).map(outline)).toEqual(['prompt: Weigh the boxes']);
});

test('Cancel ends an import part of the way, and importing again adds the rest once', async () => {
  const [long, total] = [sandbox.folder('long'), 60_000];
  claudeSession(
    sandbox,
    'c',
    Array.from({ length: total }, (_, index) => `step ${index}`),
    { cwd: long },
  );
  await window.run('Notifications: Clear All Notifications');

  await window.run('Harness Hub: Import History');
  await importOnly(long);
  await window.press(window.toasts('records added'), 'Cancel');
  const result = await window.toasts('Import again to go on').innerText();
  const added = Number(/Cancelled\. Added (\d+) records from 0 sessions/.exec(result)[1]);

  expect(added).toBeLessThan(total);
  expect(await sandbox.records(long)).toHaveLength(added);
  expect(await sandbox.json(['import'], { cwd: long })).toMatchObject({ added: total - added, duplicates: added });
});
