import * as vscode from 'vscode';
import type { Change, Plan } from '../../connectors/report';
import type { Context } from '../context';
import { literal } from './literal';
import { inform } from './messages';
import { shortPath } from './words';

export interface Question {
  readonly question: string;
  /** What saying yes means. */
  readonly detail: string;
  /** The button that says yes. */
  readonly verb: string;
}

const PREVIEW = 'Preview Changes';

/** Asks before a plan is applied, naming its files and notes, with the diff one click away. */
export async function confirmPlan(
  context: Context,
  plan: Plan,
  { question, detail, verb }: Question,
): Promise<boolean> {
  const files = plan.changes.map(({ path }) => shortPath(path, context.machine.home));
  const paragraphs = [detail, ...plan.notes, ...(files.length > 0 ? [`Changes ${files.join(', ')}.`] : [])];
  const options = { modal: true, detail: paragraphs.map(literal).join('\n\n') };
  const buttons = files.length > 0 ? [verb, PREVIEW] : [verb];
  const answer = await vscode.window.showInformationMessage(literal(question), options, ...buttons);
  if (answer !== PREVIEW) return answer === verb;
  await showPlan(context, plan, verb);
  // A second dialog would cover the diff.
  return (await vscode.window.showInformationMessage(literal(question), verb, 'Cancel')) === verb;
}

/** Opens the diff editor, with the disk on the left and the plan's result on the right. */
export async function showPlan({ documents }: Context, plan: Plan, title: string): Promise<void> {
  const diffs = plan.changes.map((change) => [
    vscode.Uri.file(change.path),
    documents.add(change.path, textOf(change, change.before)),
    documents.add(change.path, textOf(change, change.after)),
  ]);
  if (diffs.length === 0) inform('There is nothing to change.');
  else await vscode.commands.executeCommand('vscode.changes', literal(`Preview: ${title}`), diffs);
}

export function mergePlans(plans: readonly Plan[]): Plan {
  return { changes: plans.flatMap(({ changes }) => changes), notes: [...new Set(plans.flatMap(({ notes }) => notes))] };
}

function textOf({ kind }: Change, content: string | undefined): string {
  if (content === undefined) return '';
  return kind === 'link' ? `A link to ${content}` : content;
}
