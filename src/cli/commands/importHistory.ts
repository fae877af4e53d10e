import { createInterface } from 'node:readline/promises';
import { thisMachine } from '../../core/machine';
import { projectOf } from '../../core/project';
import { oneLine, plural } from '../../core/text/text';
import { HistoryImport, type PastProject } from '../../hookServer/errands/historyImport';
import {
  describeGaps,
  describeProgress,
  describeProject,
  describeResult,
  sessionsIn,
} from '../../hookServer/errands/historyWords';
import { thisCaller, thisHub } from '../thisHub';

interface Options {
  readonly allProjects?: boolean;
  readonly dryRun?: boolean;
  readonly includeForgotten?: boolean;
  readonly json?: boolean;
}

const INTERRUPTED = 130;

export async function importHistory(options: Options): Promise<void> {
  const history = new HistoryImport(thisMachine(), thisHub(), thisCaller().variables, options.includeForgotten);
  const found = await history.find();
  const projects = await choose(found, options);
  if (!options.dryRun) await runWithProgress(history, projects, options);

  const { report } = history;
  if (options.json) console.log(JSON.stringify({ projects, ...report }));
  else if (projects.length === 0) console.log(nothingChosen(found));
  else if (options.dryRun) console.log(['Would import:', ...projects.map((each) => `  ${lineFor(each)}`)].join('\n'));
  else console.log(describeResult(report));
  for (const gap of describeGaps(report)) console.error(gap);
  if (report.cancelled) process.exitCode = INTERRUPTED;
  else if (report.rejected > 0) throw new Error(`${plural(report.rejected, 'line')} could not be read.`);
}

async function choose(found: PastProject[], { allProjects, json }: Options): Promise<PastProject[]> {
  if (allProjects || found.length === 0) return found;
  const { key } = projectOf(process.cwd());
  const here = found.filter((project) => project.key === key);
  return process.stdin.isTTY && process.stdout.isTTY && !json ? ask(found, here) : here;
}

async function ask(found: PastProject[], here: PastProject[]): Promise<PastProject[]> {
  for (const [index, project] of found.entries()) console.log(`${`${index + 1}`.padStart(3)}  ${lineFor(project)}`);
  const usual = here[0] ? `${found.indexOf(here[0]) + 1}` : 'none';
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  terminal.setPrompt(`Import which? Numbers, "all" or "none" [${usual}]: `);
  terminal.prompt();
  try {
    for await (const typed of terminal) {
      const answer = typed.trim().toLowerCase() || usual;
      if (answer === 'all' || answer === 'none') return answer === 'all' ? found : [];
      const picked = answer.split(/[\s,]+/).map((word) => found[Number(word) - 1]);
      if (picked.every(Boolean)) return found.filter((project) => picked.includes(project));
      console.log(`Give numbers from 1 to ${found.length}.`);
      terminal.prompt();
    }
    return [];
  } finally {
    terminal.close();
  }
}

async function runWithProgress(
  history: HistoryImport,
  projects: readonly PastProject[],
  { allProjects }: Options,
): Promise<void> {
  const cancel = new AbortController();
  // A second Ctrl+C finds no listener, and ends the process at once.
  process.once('SIGINT', () => cancel.abort());
  const show = (text: string): unknown => process.stderr.isTTY && process.stderr.write(`\r\x1b[K${text}`);
  const total = sessionsIn(projects);
  const keys = allProjects ? 'all' : projects.map(({ key }) => key);
  try {
    await history.run(keys, { signal: cancel.signal, onProgress: (report) => show(describeProgress(report, total)) });
  } finally {
    show('');
  }
}

function lineFor(project: PastProject): string {
  return `${oneLine(project.folder)}  ${describeProject(project)}`;
}

function nothingChosen(found: readonly PastProject[]): string {
  if (found.length === 0) return 'No history was found.';
  return `Nothing was imported. There is history for ${plural(found.length, 'project')}; --all-projects takes it all.`;
}
