import * as vscode from 'vscode';
import { type Filters, RECORD_KINDS } from '../../core/records';
import type { Context } from '../context';

export type FilterName = 'harness' | 'kind' | 'since' | 'file';

export const FILTER_BUTTONS: readonly (vscode.QuickInputButton & { readonly name: FilterName })[] = [
  { name: 'harness', tooltip: 'Filter by Harness', iconPath: new vscode.ThemeIcon('hubot') },
  { name: 'kind', tooltip: 'Filter by Kind', iconPath: new vscode.ThemeIcon('filter') },
  { name: 'since', tooltip: 'Filter by Time', iconPath: new vscode.ThemeIcon('calendar') },
  { name: 'file', tooltip: 'Filter by File', iconPath: new vscode.ThemeIcon('file') },
];

/** Asks for one filter's value. Backing out leaves the filters as they were. */
export async function askFilter({ monitor }: Context, name: FilterName, filters: Filters): Promise<Filters> {
  const type = async (prompt: string): Promise<string | undefined> =>
    (await vscode.window.showInputBox({ prompt: `${prompt} Leave it empty for any.`, value: filters[name] }))?.trim();
  const questions: Record<FilterName, () => Promise<string | undefined>> = {
    harness: () =>
      choose('Harness', monitor.survey?.harnesses.map(({ id, name }) => ({ label: name, value: id })) ?? []),
    kind: () =>
      choose(
        'Kind',
        RECORD_KINDS.map((kind) => ({ label: kind, value: kind })),
      ),
    since: () => type('Since when? Such as "yesterday", "last week" or 2027-01-31.'),
    file: () => type("Which file? Give its path from the project's root."),
  };
  const answer = await questions[name]();
  return answer === undefined ? filters : { ...filters, [name]: answer || undefined };
}

async function choose(placeHolder: string, choices: { label: string; value: string }[]): Promise<string | undefined> {
  return (await vscode.window.showQuickPick([{ label: 'Any', value: '' }, ...choices], { placeHolder }))?.value;
}
