import * as vscode from 'vscode';
import { messageOf } from '../../core/errors';
import type { MemoryRecord } from '../../core/records';
import { age, clip } from '../../core/text';
import { HubClient } from '../../hookServer/client';
import type { Context } from '../context';
import type { Commands } from '../ui/commands';
import { chooseRoot } from '../ui/folders';
import { literal } from '../ui/literal';

interface Hit extends vscode.QuickPickItem {
  readonly record?: MemoryRecord;
}

const MOST_HITS = 30;
const LONGEST_LABEL = 200;
const KIND_ICONS: Record<MemoryRecord['kind'], string> = {
  prompt: 'comment',
  answer: 'hubot',
  tool: 'tools',
  note: 'note',
};

export function memoryCommands(context: Context): Commands {
  const client = new HubClient(context.machine, context.runtimeFolder);
  return {
    searchMemory: async () => {
      const folder = await chooseRoot([]);
      if (!folder) return;
      const caller = { kind: 'user', folder } as const;
      const record = await pickRecord((query) => client.call('search', { caller, query, limit: MOST_HITS }));
      if (!record) return;
      // As plain text, so that nothing in a record is rendered or fetched.
      await vscode.window.showTextDocument(context.documents.add(`${record.kind}.txt`, documentOf(record)));
    },
  };
}

function pickRecord(search: (query: string) => Promise<MemoryRecord[]>): Promise<MemoryRecord | undefined> {
  const picker = vscode.window.createQuickPick<Hit>();
  picker.placeholder = "Search this project's prompts, answers, tool calls and notes";
  // The hub's ranking must stand. The editor has this switch, though its typings do not.
  Object.assign(picker, { sortByLabel: false });
  picker.onDidChangeValue(async (query) => {
    picker.busy = true;
    const hits = query.trim() ? await search(query).then(hitsOf, (error) => [remark(messageOf(error))]) : [];
    if (picker.value !== query) return;
    picker.items = hits;
    picker.busy = false;
  });
  picker.show();
  return new Promise<MemoryRecord | undefined>((resolve) => {
    picker.onDidAccept(() => picker.selectedItems[0]?.record && resolve(picker.selectedItems[0].record));
    picker.onDidHide(() => resolve(undefined));
  }).finally(() => picker.dispose());
}

function hitsOf(records: readonly MemoryRecord[]): Hit[] {
  if (records.length === 0) return [remark('Nothing found')];
  return records.map((record) => ({
    record,
    label: literal(clip(record.text.trim(), LONGEST_LABEL)),
    detail: literal([record.kind, record.harness, age(record.time), record.branch].filter(Boolean).join(' · ')),
    iconPath: new vscode.ThemeIcon(KIND_ICONS[record.kind]),
    alwaysShow: true,
  }));
}

function remark(text: string): Hit {
  return { label: literal(text), alwaysShow: true };
}

function documentOf({ id, kind, harness, session, time, branch, text }: MemoryRecord): string {
  const facts = Object.entries({ id, kind, harness, session, time, branch }).filter(([, value]) => value);
  return `${facts.map(([name, value]) => `${name.padEnd(9)}${value}`).join('\n')}\n\n${text}\n`;
}
