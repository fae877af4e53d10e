import type { LiveSession } from '../../core/activity';
import { isInside, projectOf } from '../../core/project';
import { openPaths, trustedRoots } from '../ui/folders';

/** Tells what belongs to the folders that are open now. An untrusted one goes by its path alone, as it is not read. */
export function inThisWindow(): (entry: Pick<LiveSession, 'cwd' | 'project'>) => boolean {
  const folders = openPaths();
  const keys = trustedRoots().map((root) => projectOf(root).key);
  // Thousands of events share a few folders.
  const answers = new Map<string, boolean>();
  return ({ cwd, project }) => {
    if (keys.includes(project)) return true;
    const answer = answers.get(cwd) ?? folders.some((folder) => isInside(folder, cwd));
    answers.set(cwd, answer);
    return answer;
  };
}
