import { basename } from 'node:path';
import * as vscode from 'vscode';
import { messageOf } from '../../core/errors';
import type { Filters } from '../../core/records';
import { age } from '../../core/text/text';
import type { FoundRecord } from '../../memory/reading';
import type { Context } from '../context';
import { harnessName } from '../ui/harnessNames';
import { literal } from '../ui/literal';
import { oneAtATime } from '../ui/oneAtATime';
import { facts, projectName } from '../ui/words';
import { type Item, KIND_ICONS, openItem, writerOf } from './items';
import type { MemoryLink } from './memoryLink';
import { askFilter, FILTER_BUTTONS, type FilterName } from './searchFilters';

interface Search {
  query: string;
  filters: Filters;
  allProjects: boolean;
}

interface Hit extends vscode.QuickPickItem {
  readonly item?: Item;
}

const MOST_HITS = 50;
const EXCERPT_LENGTH = 110;
const ALL_PROJECTS = { iconPath: new vscode.ThemeIcon('globe'), tooltip: 'Search All Projects' };
const THIS_PROJECT = { iconPath: new vscode.ThemeIcon('root-folder'), tooltip: 'Search This Project Only' };
const OPEN_SESSION = { iconPath: new vscode.ThemeIcon('comment-discussion'), tooltip: 'Open Session' };

/** Searches as the user types, and opens what they choose. */
export async function searchMemory(
  context: Context,
  memory: MemoryLink,
  folder: string,
  filters: Filters,
): Promise<void> {
  const search: Search = { query: '', filters, allProjects: false };
  // The editor shows one list at a time, so the search gives way to a filter's question and then comes back.
  let choice = await pick(memory, folder, search);
  while (typeof choice === 'string') {
    search.filters = await askFilter(context, choice, search.filters);
    choice = await pick(memory, folder, search);
  }
  if (choice) await openItem(choice);
}

/** Keeps `search` up to date with what the user types and switches. */
function pick(memory: MemoryLink, folder: string, search: Search): Promise<Item | FilterName | undefined> {
  const picker = vscode.window.createQuickPick<Hit>();
  picker.value = search.query;
  // The hub's ranking must stand. The editor has this switch, though its typings do not.
  Object.assign(picker, { sortByLabel: false });
  const find = oneAtATime(async () => {
    picker.busy = true;
    picker.items = await hitsFor(memory, folder, search).catch((error) => [remark(messageOf(error))]);
    picker.busy = false;
  });
  const showScope = (): void => {
    const { allProjects, filters } = search;
    picker.title = literal(titleOf(allProjects ? 'all projects' : basename(folder), filters));
    picker.placeholder = `Search ${allProjects ? 'every' : 'this'} project's prompts, answers, tool calls and notes`;
    picker.buttons = [...FILTER_BUTTONS, allProjects ? THIS_PROJECT : ALL_PROJECTS];
    void find();
  };
  picker.onDidChangeValue((query) => {
    search.query = query;
    void find();
  });
  showScope();
  picker.show();
  return new Promise<Item | FilterName | undefined>((resolve) => {
    picker.onDidTriggerButton((button) => {
      const filter = FILTER_BUTTONS.find((each) => each === button);
      if (filter) return resolve(filter.name);
      search.allProjects = !search.allProjects;
      showScope();
    });
    picker.onDidTriggerItemButton(({ item: { item } }) => resolve(item && { ...item, kind: 'session' }));
    picker.onDidAccept(() => picker.selectedItems[0]?.item && resolve(picker.selectedItems[0].item));
    picker.onDidHide(() => resolve(undefined));
  }).finally(() => picker.dispose());
}

function titleOf(scope: string, { harness, kind, since, file }: Filters): string {
  const narrowed = [harness && harnessName(harness), kind && `${kind}s`, since && `since ${since}`];
  return facts(`Memory of ${scope}`, ...narrowed, file && `about ${vscode.workspace.asRelativePath(file)}`);
}

async function hitsFor(memory: MemoryLink, folder: string, search: Search): Promise<Hit[]> {
  if (!search.query.trim() && !Object.values(search.filters).some(Boolean)) return [];
  const records = await memory.read({ folder }, 'search', {
    ...search,
    limit: MOST_HITS,
    excerptLength: EXCERPT_LENGTH,
  });
  return records.length > 0 ? records.map((record) => hitOf(folder, record)) : [remark('Nothing found')];
}

function hitOf(folder: string, record: FoundRecord): Hit {
  const { id, kind, session, time, branch, personal, project, text } = record;
  const where = project && `in ${projectName(project)}`;
  return {
    item: { folder, projectKey: project, kind, id },
    label: literal(text),
    detail: literal(facts(personal ? 'personal note' : kind, writerOf(record), age(time), branch, where)),
    iconPath: KIND_ICONS[kind],
    buttons: session && !personal ? [OPEN_SESSION] : [],
    alwaysShow: true,
  };
}

function remark(text: string): Hit {
  return { label: literal(text), alwaysShow: true };
}
