// Fills a scratch home with sample sessions and opens it, for someone who has no harness yet.
import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { findEditor, openEditor } from './editor.mjs';
import { ScratchHome } from './scratchHome.mjs';
import { furnish, playSessions } from './sessions.mjs';

const TOUR = ['status', 'sessions', 'search refund cents', 'skills suggest', 'inbox --history', 'guard log'];

if (process.argv.length > 2) {
  console.error('Usage: npm run demo');
  process.exit(2);
}

const scratch = new ScratchHome(realpathSync.native(mkdtempSync(join(tmpdir(), 'hh-demo-'))));
console.log(`Playing sample sessions in ${scratch.root}…`);
try {
  furnish(scratch);
  const editor = findEditor();
  if (!editor) console.log('No editor that can run with a scratch profile was found on PATH.');
  const command = scratch.writeCommand();
  console.log(`\nTo look around from the command line:\n${TOUR.map((words) => `  ${command} ${words}`).join('\n')}`);
  console.log(
    `\nAll of the demo is in ${scratch.root}. To remove it, run the same command with "stop" and delete that folder.\n`,
  );
  // The sample sessions are live for as long as this process is, since it stands in for their harnesses.
  const closed = editor && openEditor(editor, scratch);
  // Events lose their text when the hub moves, so the sessions wait until the editor has taken it.
  if (closed) await untilEditorHasHub(closed);
  playSessions(scratch);
  await closed;
} finally {
  scratch.cli(['stop']);
}

async function untilEditorHasHub(closed) {
  const isClosed = () => Promise.race([closed.then(() => true), delay(1000, false)]);
  while (!(await isClosed())) if (JSON.parse(scratch.cli(['status', '--json'])).hub.host === 'editor') return;
}
