// Looking at a repository. Its config is not trusted, so nothing that it names may run.
import { runProgram } from '../../core/processes/programs';
import { isKnown } from '../../core/shell/value';
import type { Inspection } from '../inspection';
import { hasTaken } from './precautions';

/** By a status entry's two letters: changed anywhere, and changed since it was staged. A deleted file loses nothing. */
export const CHANGED = /^(?!\?\?| D|D )/;
export const UNSTAGED = /^.[MTA](?<!AA|UA)/;

/** What git prints, or undefined if it fails. */
export async function askGit(
  folder: string,
  args: readonly string[],
  inspection: Inspection,
): Promise<string | undefined> {
  const { places } = inspection;
  if (!isKnown(folder) || !args.every(isKnown)) return undefined;
  const { PATH, SystemRoot, XDG_CONFIG_HOME } = places.machine.env;
  const env = {
    PATH,
    SystemRoot,
    XDG_CONFIG_HOME,
    HOME: places.machine.home,
    GIT_ALLOW_PROTOCOL: 'none',
    GIT_NO_LAZY_FETCH: '1',
  };
  const safely = ['-C', places.native(folder), '--no-optional-locks', '-c', 'core.fsmonitor=', ...args];
  const { stdout, failure } = await runProgram('git', safely, {
    env,
    cwd: places.machine.home,
    seconds: inspection.secondsLeft(),
  });
  inspection.secondsLeft();
  return failure === undefined ? stdout : undefined;
}

/** The entries of `git status --porcelain`, such as ` M src/a.ts`. */
export async function statusOf(
  folder: string,
  paths: readonly string[],
  inspection: Inspection,
): Promise<string[] | undefined> {
  // Comparing a file runs the filters that the config names, unless each is blanked.
  const keys = (await askGit(folder, ['config', '--list', '--name-only', '-z'], inspection))?.split('\0');
  const filters = keys?.filter((key) => key.startsWith('filter.'));
  if (!filters || filters.some((key) => key.includes('='))) return undefined;
  const status = [
    'status',
    '--porcelain',
    '-z',
    '--no-renames',
    '--ignore-submodules=all',
    '--untracked-files=normal',
    '--',
    ...paths,
  ];
  return (await askGit(folder, [...filters.flatMap((key) => ['-c', `${key}=`]), ...status], inspection))
    ?.split('\0')
    .filter(Boolean);
}

/** A folder that git knows nothing of is taken for scratch. One that it tracks must hold no uncommitted work. */
export function checkDeletedFolder(folder: string, inspection: Inspection): void {
  const { places } = inspection;
  if (!inspection.heeds('discard-changes') || hasTaken('all', { inspection, cwd: places.project })) return;
  inspection.later(`delete ${folder}`, async () => {
    const relative = folder.slice(places.project.length + 1);
    const entries = (await statusOf(places.project, [`:(literal)${relative}`], inspection)) ?? [];
    const isWork = (entry: string): boolean => !/^(?: D|D )/.test(entry) && !`?? ${relative}/`.startsWith(entry);
    if (entries.some(isWork)) inspection.flag('discard-changes', `deleting ${places.shown(folder)}`);
  });
}

/** Writing a commit's version over a file of the project is a checkout by another name. */
export function checkRevertedFile(file: string, inspection: Inspection): void {
  const { places } = inspection;
  if (!inspection.heeds('discard-changes') || hasTaken('tracked', { inspection, cwd: places.project })) return;
  inspection.later(`revert ${file}`, async () => {
    const entries = await statusOf(places.project, [`:(literal)${places.shown(file)}`], inspection);
    if (entries?.some((entry) => UNSTAGED.test(entry)))
      inspection.flag('discard-changes', `overwriting ${places.shown(file)}`);
  });
}
