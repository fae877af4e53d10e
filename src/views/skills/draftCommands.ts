import { dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { SKILL_FILE } from '../../connectors/skills/folders';
import { isInside } from '../../core/project';
import type { SkillDraft } from '../../memory/experience/drafts';
import { pickWorkerHarness } from '../agents/workerCommands';
import type { Context } from '../context';
import { type Commands, uriAmong } from '../ui/commands';
import { openAt } from '../ui/documents';
import { chooseRoot, mayLaunch } from '../ui/folders';
import { literal } from '../ui/literal';
import { confirm, inform, withProgress } from '../ui/messages';
import { pickOne } from '../ui/picks';

export function draftCommands(context: Context): Commands {
  const onDraft =
    (act: (context: Context, draft: SkillDraft) => Promise<void>): Commands[string] =>
    async (subjects) => {
      const draft = await chooseDraft(context, subjects);
      if (draft) await act(context, draft).finally(() => context.monitor.refreshSoon());
    };
  return { polishDraft: onDraft(polish), installDraft: onDraft(install), discardDraft: onDraft(discard) };
}

/** The draft that a command is about, with any edits saved, so that it acts on what the user sees. */
export async function chooseDraft({ wiring }: Context, subjects: readonly string[]): Promise<SkillDraft | undefined> {
  const drafts = await wiring.call('drafts');
  const path = uriAmong(subjects, 'file')?.fsPath;
  const named = drafts.find(({ file }) => path && isInside(dirname(file), path));
  // A draft that is gone must not be taken for the only other one.
  const choices = named ? [named] : subjects.length > 0 ? [] : drafts;
  if (choices.length === 0) inform('There is no such draft. Run Draft Skill first.');
  const draft = await pickOne('Choose a draft', choices, ({ name }) => [name]);
  const document = vscode.workspace.textDocuments.find(({ uri }) => draft && isFile(uri, draft.file));
  if (document?.isDirty && !(await document.save())) throw new Error('The draft could not be saved.');
  return draft;
}

/** Checks the draft. If the user has renamed it, its folder and its tab follow. */
export async function settleDraft({ wiring }: Context, draft: SkillDraft): Promise<SkillDraft> {
  const settled = await wiring.call('settleDraft', draft.name);
  if (settled.file !== draft.file && (await closeTabsOf(draft.file))) await openAt(settled.file);
  return settled;
}

async function polish({ wiring, documents }: Context, { name }: SkillDraft): Promise<void> {
  const folder = mayLaunch() && (await chooseRoot([]));
  const harness = folder && (await pickWorkerHarness(wiring, folder));
  if (!folder || !harness) return;
  const order = { caller: { kind: 'user', folder } as const, harness: harness.id, name };
  const { file, before, after } = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: `${harness.label} is polishing a draft` },
    () => wiring.call('polishDraft', order),
  );
  const sides = [before, after].map((text) => documents.addPlainFile(SKILL_FILE, text));
  await vscode.commands.executeCommand('vscode.diff', ...sides, literal(`${name}: polished by ${harness.label}`));
  const question = literal(`Take ${harness.label}'s version of the draft “${name}”?`);
  if ((await vscode.window.showInformationMessage(question, 'Take It', 'Keep Mine')) !== 'Take It') return;
  const editor = await vscode.window.showTextDocument(vscode.Uri.file(file));
  const { document } = editor;
  const wasEdited = document.getText().trim() !== before.trim();
  if (wasEdited && !(await confirm('Replace your newer edits too?', ['Undo brings them back.'], 'Replace'))) return;
  await editor.edit((edit) => edit.replace(new vscode.Range(0, 0, document.lineCount, 0), after));
  await document.save();
}

async function install(context: Context, draft: SkillDraft): Promise<void> {
  const { name, file } = await settleDraft(context, draft);
  await openAt(file);
  const effect = 'Every harness on this machine gets it, and its agents will follow what it says. It is not published.';
  if (!(await confirm(`Install the skill “${name}”?`, [effect], 'Install'))) return;
  const { notes } = await withProgress('Installing', () => context.wiring.call('installDraft', name));
  await closeTabsOf(file);
  await openAt(join(context.paths.ownSkills, name, SKILL_FILE));
  inform([`Installed “${name}”.`, ...notes].join(' '));
}

async function discard(_: Context, { name, file }: SkillDraft): Promise<void> {
  if (!(await confirm(`Discard the draft “${name}”?`, ['Its folder is deleted.'], 'Discard'))) return;
  await closeTabsOf(file);
  await vscode.workspace.fs.delete(vscode.Uri.file(dirname(file)), { recursive: true });
}

/** False if it had none. */
async function closeTabsOf(file: string): Promise<boolean> {
  const { tabGroups } = vscode.window;
  const tabs = tabGroups.all
    .flatMap((group) => group.tabs)
    .filter(({ input }) => input instanceof vscode.TabInputText && isFile(input.uri, file));
  return tabs.length > 0 && tabGroups.close(tabs);
}

function isFile(uri: vscode.Uri, file: string): boolean {
  return uri.toString() === vscode.Uri.file(file).toString();
}
