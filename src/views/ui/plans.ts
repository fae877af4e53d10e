import * as vscode from 'vscode';
import type { Plan } from '../../connectors/report';
import type { HubPaths } from '../../core/paths';
import { isInside } from '../../core/project';
import type { Context } from '../context';
import { literal } from './literal';
import { inform } from './messages';
import { withTilde } from './words';

export interface Question {
  readonly question: string;
  /** What saying yes means. */
  readonly detail: string;
  /** The button that says yes. */
  readonly verb: string;
}

const PREVIEW = 'Preview Changes';
const MOST_FILES_NAMED = 10;

/** Asks before a plan is applied, naming its files and notes, with the diff one click away. */
export async function confirmPlan(
  context: Context,
  plan: Plan,
  { question, detail, verb }: Question,
): Promise<boolean> {
  const sections = [[detail], plan.notes, changeLines(plan, context.paths)].filter((lines) => lines.length > 0);
  const text = sections.map((lines) => lines.map(withTilde).map(literal).join('\n')).join('\n\n');
  const options = { modal: true, detail: text };
  const buttons = plan.changes.length > 0 ? [verb, PREVIEW] : [verb];
  const answer = await vscode.window.showInformationMessage(literal(question), options, ...buttons);
  if (answer !== PREVIEW) return answer === verb;
  await showPlan(context, plan, verb);
  // A second dialog would cover the diff.
  return (await vscode.window.showInformationMessage(literal(question), verb, 'Cancel')) === verb;
}

/** Opens the diff editor, with the disk on the left and the plan's result on the right. */
export async function showPlan({ documents }: Context, plan: Plan, title: string): Promise<void> {
  const diffs = plan.changes.map(({ kind, path, before, after }) => [
    vscode.Uri.file(path),
    // With a side missing, the editor marks the file as added or deleted.
    ...[before, after].map((text) =>
      text === undefined ? undefined : documents.add(path, kind === 'link' ? `A link to ${text}` : text),
    ),
  ]);
  if (diffs.length === 0) inform('There is nothing to change.');
  else await vscode.commands.executeCommand('vscode.changes', literal(`Preview: ${title}`), diffs);
}

/** Harnesses share some files, such as the skill, and each of their plans has the same change to those. */
export function mergePlans(plans: readonly Plan[]): Plan {
  const changes = new Map(plans.flatMap((plan) => plan.changes).map((change) => [change.path, change]));
  return { changes: [...changes.values()], notes: [...new Set(plans.flatMap(({ notes }) => notes))] };
}

/** The user's own files among those that change, or their number if a dialog cannot hold them. */
function changeLines({ changes }: Plan, paths: HubPaths): string[] {
  const files = changes.map(({ path }) => path).filter((path) => !isInside(paths.root, path));
  if (files.length > MOST_FILES_NAMED) return [`This changes ${files.length} files. ${PREVIEW} shows them.`];
  return files.length > 0 ? ['This changes:', ...files] : [];
}
