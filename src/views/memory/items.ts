import * as vscode from 'vscode';
import type { MemoryRecord, RecordKind } from '../../core/records';
import { uriAmong } from '../ui/commands';
import { harnessName } from '../ui/harnessNames';

/** Whose memory: that of an open folder, or of another project that a search from there found. */
export interface Place {
  readonly folder: string;
  readonly projectKey?: string;
}

/** Something in memory that can be opened. A session, and what was injected into it, go by any record's id. */
export interface Item extends Place {
  readonly kind: RecordKind | 'session' | 'injected';
  readonly id: string;
}

export const READ_SCHEME = 'harness-hub-memory';
export const EDIT_SCHEME = 'harness-hub-note';

export const KIND_ICONS: Record<RecordKind, vscode.ThemeIcon> = {
  prompt: new vscode.ThemeIcon('comment'),
  answer: new vscode.ThemeIcon('hubot'),
  tool: new vscode.ThemeIcon('tools'),
  note: new vscode.ThemeIcon('note'),
};

/**
 * The address of an item's document, which is also how rows and menus name it to a command. It holds no stored text,
 * since the editor keeps addresses in its history. In package.json, the menus go by the name's first word, and the
 * folder selects a language that is plain text with wrapped lines and no links.
 */
export function uriOf({ folder, projectKey, kind, id }: Item, scheme = READ_SCHEME): vscode.Uri {
  const name = `${kind.charAt(0).toUpperCase()}${kind.slice(1)} ${id.replace(/\W/g, '').slice(0, 8)}`;
  return vscode.Uri.from({
    scheme,
    path: `/Harness Hub Memory/${name}`,
    query: JSON.stringify({ folder, projectKey, kind, id }),
  });
}

export function itemAt(uri: vscode.Uri): Item {
  return JSON.parse(uri.query);
}

/** The item that a command is about: its subject, else the one in the active editor. */
export function itemAmong(subjects: readonly string[]): Item {
  const uri = uriAmong(subjects, READ_SCHEME);
  if (!uri) throw new Error('Choose a note, record or session in the Memory view first.');
  return itemAt(uri);
}

export async function openItem(item: Item, scheme?: string): Promise<void> {
  await vscode.commands.executeCommand('vscode.open', uriOf(item, scheme));
}

/** Who wrote a record: a teammate, a harness or the user. */
export function writerOf({ author, harness }: MemoryRecord): string {
  return author ?? harnessName(harness);
}
