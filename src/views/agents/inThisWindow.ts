import * as vscode from 'vscode';
import type { LiveSession } from '../../core/activity';
import { isInside, projectOf, realPath } from '../../core/project';
import { trustedRoots } from '../ui/folders';

/** Tells what belongs to the folders that are open now. An untrusted one goes by its path alone, as it is not read. */
export function inThisWindow(): (entry: Pick<LiveSession, 'cwd' | 'project'>) => boolean {
  const folders = (vscode.workspace.workspaceFolders ?? [])
    .filter(({ uri }) => uri.scheme === 'file')
    .flatMap(({ uri }) => [uri.fsPath, realPath(uri.fsPath)]);
  const keys = trustedRoots().map((root) => projectOf(root).key);
  // Thousands of events share a few folders.
  const answers = new Map<string, boolean>();
  return ({ cwd, project }) => {
    if (keys.includes(project)) return true;
    if (!answers.has(cwd))
      answers.set(
        cwd,
        folders.some((folder) => isInside(folder, cwd)),
      );
    return answers.get(cwd) === true;
  };
}
