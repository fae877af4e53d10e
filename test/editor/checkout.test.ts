// The checkout as F5 loads it: a folder, with nothing installed.
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { repository, Sandbox } from '../support/sandbox';
import { useEditor } from './useEditor';

const sandbox = new Sandbox({ homeName: 'own/.scratch/home' });
const editor = useEditor(sandbox, { isInstalled: false });

function openCheckout(name) {
  const checkout = sandbox.folder(name);
  for (const part of ['package.json', 'dist', 'media'])
    cpSync(join(repository, part), join(checkout, part), { recursive: true });
  return editor.openBare(sandbox.project, checkout);
}

test('a checkout does not start, and writes nothing, in a home that is not its scratch one', async () => {
  const window = await openCheckout('other');
  await window.toasts('run from a checkout').first().waitFor({ timeout: 120_000 });
  await editor.close(window);
  expect(existsSync(sandbox.paths.root)).toBe(false);
});

test('in its scratch home it starts, and runs the hub', async () => {
  const window = await openCheckout('own');
  await window.statusItem.waitFor({ timeout: 120_000 });
  await expect.poll(async () => (await sandbox.json(['status'])).hub).toMatchObject({ host: 'editor' });
});
