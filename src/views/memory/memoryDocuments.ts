import * as vscode from 'vscode';
import { messageOf } from '../../core/errors';
import { printable } from '../../core/text/text';
import { injectedText, recordText, sessionText } from './documentText';
import { type Item, itemAt, READ_SCHEME, writerOf } from './items';
import type { MemoryLink } from './memoryLink';

/** Of a longer session, the start and the end are shown. */
const TURNS = { first: 100, last: 200 };

/** Read-only documents that follow the store, so that text which is forgotten anywhere also leaves the screen. */
export function provideMemoryDocuments(memory: MemoryLink): vscode.Disposable {
  const changed = new vscode.EventEmitter<vscode.Uri>();
  return vscode.Disposable.from(
    changed,
    vscode.workspace.registerTextDocumentContentProvider(READ_SCHEME, {
      onDidChange: changed.event,
      // A failure must replace the text too: the editor would otherwise keep the old one.
      provideTextDocumentContent: async (uri) => printable(await textOf(memory, itemAt(uri)).catch(messageOf)),
    }),
    memory.onDidChange(() => {
      for (const { uri } of vscode.workspace.textDocuments) if (uri.scheme === READ_SCHEME) changed.fire(uri);
    }),
  );
}

async function textOf(memory: MemoryLink, item: Item): Promise<string> {
  const { id, kind } = item;
  const record = await memory.recordOf(item);
  if (!record) return 'This is no longer in memory.';
  const author = writerOf(record);
  if (kind === 'injected') return injectedText(await memory.read(item, 'session', { id, limit: 0 }), author);
  if (kind !== 'session') return recordText(record, author);
  const start = await memory.read(item, 'session', { id, limit: TURNS.first });
  const offset = Math.max(TURNS.first, start.summary.records - TURNS.last);
  const end = await memory.read(item, 'session', { id, offset, limit: TURNS.last });
  return sessionText(start, { skipped: offset - TURNS.first, turns: end.turns }, author);
}
