import * as vscode from 'vscode';
import { plural } from '../../core/text/text';
import type { Context } from '../context';
import { itemAmong, type Place, READ_SCHEME } from '../memory/items';
import type { MemoryLink } from '../memory/memoryLink';
import type { Commands } from '../ui/commands';
import { chooseRoot } from '../ui/folders';
import { harnessName } from '../ui/harnessNames';
import { literal } from '../ui/literal';
import { inform } from '../ui/messages';
import { SUGGESTION } from './skillRows';

type Source = Place & { readonly id: string };

const SESSIONS_OFFERED = 50;

export function suggestionCommands({ wiring, monitor }: Context, memory: MemoryLink): Commands {
  return {
    draftSkill: async (subjects) => {
      const source = await chooseSource(memory, subjects);
      if (!source) return;
      const { file } = await wiring.call('addDraft', await memory.read(source, 'skillFrom', { id: source.id }));
      monitor.refreshSoon();
      await vscode.window.showTextDocument(vscode.Uri.file(file), { preview: false });
    },
    dismissSuggestion: async (subjects) => {
      const source = await chooseSource(memory, subjects);
      if (source) await memory.change(source, 'dismissSuggestion', { id: source.id });
    },
  };
}

async function chooseSource(memory: MemoryLink, subjects: readonly string[]): Promise<Source | undefined> {
  if (subjects.some((subject) => subject.startsWith(READ_SCHEME))) return itemAmong(subjects);
  const folder = await chooseRoot(subjects);
  if (!folder) return undefined;
  const named = subjects.find((subject) => subject.startsWith(SUGGESTION));
  if (named) return { folder, id: named.slice(SUGGESTION.length) };
  const suggestions = await memory.read({ folder }, 'suggestions', {});
  const { sessions } = await memory.read({ folder }, 'sessions', { limit: SESSIONS_OFFERED });
  const items = [
    ...suggestions.map(({ id, title, sessions }) => ({
      id,
      label: literal(title),
      description: `recurs in ${plural(sessions.length, 'session')}`,
    })),
    ...sessions.map(({ id, goal, harness }) => ({
      id,
      label: literal(goal) || id,
      description: literal(`${harnessName(harness)} session`),
    })),
  ];
  if (items.length === 0) inform('This project has no session to draft a skill from.');
  const item =
    items.length > 0 && (await vscode.window.showQuickPick(items, { placeHolder: 'Choose what to draft from' }));
  return item ? { folder, id: item.id } : undefined;
}
