import * as vscode from 'vscode';
import { projectOf } from '../../core/project';
import { spawnWorker } from '../../hookServer/errands/spawnWorker';
import type { Context } from '../context';
import type { Commands } from '../ui/commands';
import { chooseRoot, mayLaunch } from '../ui/folders';
import { harnessName } from '../ui/harnessNames';
import { confirm, inform, withProgress } from '../ui/messages';
import { pickOne } from '../ui/picks';
import type { Agents } from './agents';
import { askForText } from './messageCommands';

const IN_WORKTREE = { label: 'In Its Own Git Worktree', description: 'on a new branch', worktree: true };
const IN_FOLDER = { label: 'In This Folder', description: 'it changes your files', worktree: false };

export function workerCommands(context: Context, agents: Agents): Commands {
  return {
    startWorker: async () => {
      const folder = mayLaunch() && (await chooseRoot([]));
      if (folder) await startWorker(context, folder);
    },
    cancelWorker: async ([name]) => {
      const running = agents.workers.filter((each) => each.status === 'running' && (!name || each.name === name));
      if (running.length === 0) return inform(name ? `${name} has ended.` : 'No worker is running.');
      const worker = await pickOne('Choose a worker', running, (each) => [each.name, each.task]);
      const effect = 'It ends with all that it started. The files that it changed stay as they are.';
      if (!worker || !(await confirm(`Cancel ${worker.name}?`, [effect], 'Cancel Worker'))) return;
      await agents.call({ cwd: worker.folder, project: worker.project }, 'cancelWorker', { name: worker.id });
    },
  };
}

export async function pickWorkerHarness(
  wiring: Context['wiring'],
  folder: string,
): Promise<{ id: string; label: string } | undefined> {
  const items = (await wiring.call('workerHarnesses', folder)).map((id) => ({ label: harnessName(id), id }));
  if (items.length === 0) throw new Error("No harness that can be a worker is on the editor's PATH.");
  return vscode.window.showQuickPick(items, { placeHolder: 'Choose a harness for the worker' });
}

async function startWorker({ machine, runtimeFolder, wiring }: Context, folder: string): Promise<void> {
  const harness = await pickWorkerHarness(wiring, folder);
  const { key, root } = projectOf(folder);
  const places = key === root ? [IN_FOLDER] : [IN_WORKTREE, IN_FOLDER];
  const place = harness && (await vscode.window.showQuickPick(places, { placeHolder: 'Where should it work?' }));
  const task = place && (await askForText(`Task for ${harness.label}`, 'Its result comes to you as a message.'));
  if (!task) return;
  const order = { caller: { kind: 'user', folder } as const, harness: harness.id, task, worktree: place.worktree };
  const spawned = await withProgress('Starting a worker', () => spawnWorker(machine, runtimeFolder, order));
  spawned.leave();
}
