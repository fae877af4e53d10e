import * as vscode from 'vscode';
import { realPath } from '../../core/project';
import { literal } from './literal';
import { inform } from './messages';

/** The open folders that we may read from and write into: none in Restricted Mode. */
export function trustedRoots(): string[] {
  return vscode.workspace.isTrusted ? openFolders() : [];
}

/** The open folders in Restricted Mode. */
export function restrictedRoots(): string[] {
  return vscode.workspace.isTrusted ? [] : openPaths();
}

/** Each open folder, trusted or not, as it was opened and with its links resolved. */
export function openPaths(): string[] {
  return openFolders().flatMap((folder) => [folder, realPath(folder)]);
}

/** The trusted folder that a command is about: its subject, the only one, or the user's pick. Says why there is none. */
export async function chooseRoot(subjects: readonly string[]): Promise<string | undefined> {
  const roots = trustedRoots();
  const named = roots.find((root) => subjects.includes(root));
  if (named) return named;
  if (roots.length > 1) {
    const items = roots.map((root) => ({ label: literal(vscode.workspace.asRelativePath(root)), root }));
    return (await vscode.window.showQuickPick(items, { placeHolder: 'Choose a folder' }))?.root;
  }
  if (roots.length === 0) explainNoRoot();
  return roots[0];
}

/** The same for a command on a document, which is about the folder that holds it. */
export function chooseRootOf(uri: vscode.Uri): Promise<string | undefined> {
  return chooseRoot([vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath ?? '']);
}

export function explainNoRoot(): void {
  const { isTrusted } = vscode.workspace;
  inform(
    isTrusted ? 'Open a project folder first.' : 'Harness Hub does not read or change a folder until you trust it.',
  );
}

/** A harness runs what a folder's own config says, so none is started in Restricted Mode. Says so. */
export function mayLaunch(): boolean {
  if (!vscode.workspace.isTrusted) inform('Harness Hub starts no harness in Restricted Mode.');
  return vscode.workspace.isTrusted;
}

function openFolders(): string[] {
  return (vscode.workspace.workspaceFolders ?? []).flatMap(({ uri }) => (uri.scheme === 'file' ? uri.fsPath : []));
}
