import * as vscode from 'vscode';
import { literal } from './literal';

/** Asks only when there is a choice. Undefined when there is none to make, or the user backs out. */
export async function pickOne<T>(
  placeHolder: string,
  choices: readonly T[],
  wordsFor: (choice: T) => readonly [label: string, description?: string],
): Promise<T | undefined> {
  if (choices.length <= 1) return choices[0];
  const items = choices.map((choice) => {
    const [label, description = ''] = wordsFor(choice);
    return { label: literal(label), description: literal(description), choice };
  });
  return (await vscode.window.showQuickPick(items, { placeHolder }))?.choice;
}
