import { textOf } from '../dialect';

/** The session's folder, for a harness that lists an editor window's roots: the one that holds `cwd`, else the first. */
export function workspaceRoot(roots: unknown, cwd?: unknown): string {
  // On Windows a root can come as the path of a URI, as in `/c:/work`.
  const folders = [roots]
    .flat()
    .map((root) => textOf(root).replace(/^\/(?=[a-z]:)/i, ''))
    .filter(Boolean);
  const holds = (root: string): boolean =>
    textOf(cwd).startsWith(root) && /^$|^[\\/]/.test(textOf(cwd).slice(root.length));
  return folders.find(holds) ?? folders[0] ?? textOf(cwd);
}
