import { randomUUID } from 'node:crypto';
import { relative, sep } from 'node:path';
import * as vscode from 'vscode';
import type { Way } from '../../connectors/running/opening';
import { isInside } from '../../core/project';
import type { HandoffBrief } from '../../relay/handoff/handoff';
import type { Agents } from '../agents/agents';
import { askForText } from '../agents/messageCommands';
import type { Context } from '../context';
import { itemAt, READ_SCHEME } from '../memory/items';
import type { MemoryLink } from '../memory/memoryLink';
import { type Commands, uriAmong } from '../ui/commands';
import { chooseRootOf, mayLaunch } from '../ui/folders';
import { harnessName } from '../ui/harnessNames';
import { literal } from '../ui/literal';
import { inform } from '../ui/messages';
import { pickOne } from '../ui/picks';
import { facts, linesOf, projectName } from '../ui/words';
import { handOver } from './handOver';

interface Source {
  readonly folder: string;
  brief(to: string): Promise<HandoffBrief>;
}

export function handoffCommands(context: Context, agents: Agents, memory: MemoryLink): Commands {
  const openWith = async (file: vscode.Uri | undefined, editor?: vscode.TextEditor): Promise<void> => {
    if (!mayLaunch()) return;
    if (file?.scheme !== 'file') return inform('Open a file that is on disk first.');
    const folder = await chooseRootOf(file);
    if (!folder) return;
    const path = isInside(folder, file.fsPath) ? relative(folder, file.fsPath).replaceAll(sep, '/') : file.fsPath;
    const place = editor ? `${path}:${linesOf(editor.selection)}` : path || 'this project';
    const quote = editor ? `\n\n${fenced(editor.document.getText(editor.selection))}` : '';
    const target = await chooseTarget(context, folder, `Open ${place} with`);
    const request = target && (await askForText(`Open with ${target.name}`, `What should it do with ${place}?`));
    if (!target || !request) return;
    const handoff = { id: randomUUID(), to: target.id, folder };
    await handOver(context, agents, { handoff, prompt: `${request}\n\nThis is about ${place}${quote}` }, target.way);
  };
  return {
    continueIn: async (subjects) => {
      const source = mayLaunch() && (await chooseSource(agents, memory, subjects));
      const target = source && (await chooseTarget(context, source.folder, 'Continue in'));
      if (target) await handOver(context, agents, await source.brief(target.id), target.way);
    },
    openWithAi: (subjects) => openWith(uriAmong(subjects, 'file')),
    openSelectionWithAi: () => {
      const editor = vscode.window.activeTextEditor;
      return editor && !editor.selection.isEmpty
        ? openWith(editor.document.uri, editor)
        : inform('Select some text first.');
    },
  };
}

/** A session of the Memory view or the open document, else a live one: a row's, or the user's pick. */
async function chooseSource(
  agents: Agents,
  memory: MemoryLink,
  subjects: readonly string[],
): Promise<Source | undefined> {
  const named = agents.sessions.filter(({ name }) => subjects.includes(name));
  const uri = uriAmong(subjects, READ_SCHEME);
  const item = uri && itemAt(uri);
  if (item && item.kind !== 'note')
    return { folder: item.folder, brief: (to) => memory.read(item, 'handoffBrief', { from: item.id, to }) };
  const choices = subjects.length > 0 ? named : agents.sessions;
  if (choices.length === 0) inform('There is no such live session. The Memory view can continue past ones.');
  const live = await pickOne('Choose a session to continue', choices, ({ name, harness, project }) => [
    name,
    facts(harnessName(harness), projectName(project)),
  ]);
  return live && { folder: live.cwd, brief: (to) => agents.call(live, 'handoffBrief', { from: live.name, to }) };
}

/** Asks even if there is only one, since the answer starts a program. */
async function chooseTarget(
  { wiring, monitor }: Context,
  folder: string,
  title: string,
): Promise<{ id: string; name: string; way: Way } | undefined> {
  const isFound = (id: string): boolean => monitor.survey?.harnesses.some((harness) => harness.id === id) ?? false;
  const items = (await wiring.call('waysToOpen', folder))
    .filter(({ id, way }) => way === 'terminal' || isFound(id))
    .map((target) => ({
      label: target.name,
      description: target.way === 'terminal' ? 'in a terminal' : 'in its editor, by a link',
      target,
    }));
  if (items.length === 0) throw new Error("No harness that opens with a prompt is on the editor's PATH.");
  return (await vscode.window.showQuickPick(items, { title: literal(title), placeHolder: 'Choose a harness' }))?.target;
}

/** The fence is longer than any in the text. */
function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text}\n${fence}`;
}
