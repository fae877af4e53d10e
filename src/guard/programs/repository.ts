// Looking at a repository. Its config is not trusted, so nothing that it names may run.
import { runProgram } from '../../core/processes/programs';
import { isKnown } from '../../core/shell/value';
import type { Inspection } from '../inspection';
import { hasTaken, type Precaution } from './precautions';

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
  const isWork = (entry: string, relative: string): boolean =>
    !/^(?: D|D )/.test(entry) && !`?? ${relative}/`.startsWith(entry);
  checkLoss(folder, { deed: 'deleting', excusedBy: 'all', isWork }, inspection);
}

/** Writing a commit's version over a file of the project is a checkout by another name. */
export function checkRevertedFile(file: string, inspection: Inspection): void {
  checkLoss(file, { deed: 'overwriting', excusedBy: 'tracked', isWork: (entry) => UNSTAGED.test(entry) }, inspection);
}

interface Loss {
  readonly deed: string;
  readonly excusedBy: Precaution;
  /** Whether an entry of the status at that path is work that would go. */
  isWork(entry: string, relative: string): boolean;
}

function checkLoss(path: string, { deed, excusedBy, isWork }: Loss, inspection: Inspection): void {
  const { places } = inspection;
  if (!inspection.heeds('discard-changes') || hasTaken(excusedBy, { inspection, cwd: places.project })) return;
  inspection.later(`${deed} ${path}`, async () => {
    const relative = path.slice(places.project.length + 1);
    const entries = await statusOf(places.project, [`:(literal)${relative}`], inspection);
    if (entries?.some((entry) => isWork(entry, relative)))
      inspection.flag('discard-changes', `${deed} ${places.shown(path)}`);
  });
}
