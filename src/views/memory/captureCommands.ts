import { basename } from 'node:path';
import * as vscode from 'vscode';
import { projectOf } from '../../core/project';
import type { Context } from '../context';
import { type Commands, uriAmong } from '../ui/commands';
import { chooseRoot, trustedRoots } from '../ui/folders';
import { harnessName } from '../ui/harnessNames';
import { literal } from '../ui/literal';
import { inform } from '../ui/messages';
import { namesOf, withTilde } from '../ui/words';

/** With no folder, it is everywhere. */
type Scope = vscode.QuickPickItem & { readonly folder?: string };

const EVERYWHERE: Scope = { label: 'Everywhere' };

export function captureCommands(context: Context): Commands {
  const { wiring, monitor } = context;
  const pause = async (...folders: (string | undefined)[]): Promise<void> => {
    const exceptions = (await Promise.all(folders.map((folder) => wiring.call('pauseCapture', folder)))).flat();
    await monitor.refresh();
    const names = namesOf(
      exceptions.filter((each) => !folders.includes(each)).map((each) => ({ name: withTilde(each) })),
    );
    if (names) inform(`Capture is paused, except where a folder's own setting keeps it on: ${names}`);
  };
  const resume = async (...folders: (string | undefined)[]): Promise<void> => {
    for (const folder of folders) await wiring.call('resumeCapture', folder);
    await monitor.refresh();
  };
  return {
    pauseCapture: async () => {
      const scopes = [...trustedRoots().map(projectScope), EVERYWHERE];
      const placeHolder = 'Where should capture pause? What is already stored is still recalled';
      const scope = await vscode.window.showQuickPick(scopes, { placeHolder });
      if (scope) await pause(scope.folder && projectOf(scope.folder).root);
    },
    resumeCapture: async () => {
      const { isPausedEverywhere, projects } = (await monitor.refresh()).memory;
      const scopes = [
        ...(isPausedEverywhere ? [EVERYWHERE] : []),
        ...projects.flatMap(({ root, capture, pausedFolders }) =>
          capture ? pausedFolders.map(folderScope) : projectScope(root),
        ),
      ];
      if (scopes.length === 0) return inform('Capture is not paused here.');
      const scope = await vscode.window.showQuickPick(scopes, { placeHolder: 'Where should capture resume?' });
      if (!scope) return;
      const { folder } = scope;
      // An open folder may lie below its project's root, and either may hold the pause.
      await (folder && trustedRoots().includes(folder) ? resume(projectOf(folder).root, folder) : resume(folder));
    },
    pauseFolder: (subjects) => pause(...foldersAmong(subjects)),
    resumeFolder: (subjects) => resume(...foldersAmong(subjects)),
    limitHarnesses: (subjects) => limitHarnesses(context, subjects),
  };
}

function projectScope(root: string): Scope {
  return { label: 'In This Project', description: literal(basename(root)), folder: root };
}

function folderScope(folder: string): Scope {
  return { label: literal(`In ${basename(folder)}`), description: literal(withTilde(folder)), folder };
}

function foldersAmong(subjects: readonly string[]): string[] {
  const folders = [...new Set(subjects)].flatMap((subject) => uriAmong([subject], 'file')?.fsPath ?? []);
  if (folders.length === 0) throw new Error('Choose a folder in the explorer first.');
  if (!vscode.workspace.isTrusted) throw new Error('Trust the folder first.');
  return folders;
}

async function limitHarnesses({ wiring, monitor }: Context, subjects: readonly string[]): Promise<void> {
  const root = await chooseRoot(subjects);
  if (!root) return;
  const { harnesses, memory } = await monitor.refresh();
  const allowed = memory.projects.find((project) => project.root === root)?.harnesses ?? [];
  const ids = new Set([...allowed, ...harnesses.map(({ id }) => id)]);
  const items = [...ids].map((id) => ({ id, label: literal(harnessName(id)), picked: allowed.includes(id) }));
  const chosen = await vscode.window.showQuickPick(items, {
    title: literal(`Which harnesses may read and write the memory of ${basename(root)}?`),
    placeHolder: 'Choose none to lift the limit',
    canPickMany: true,
  });
  if (!chosen) return;
  const inForce = await wiring.call('limitHarnesses', root, chosen.length > 0 ? chosen.map(({ id }) => id) : undefined);
  await monitor.refresh();
  if (chosen.length === 0 && inForce) inform('Another entry in the settings still limits this project.');
}
