import type { Context } from '../context';
import type { Commands } from '../ui/commands';
import { chooseRoot } from '../ui/folders';
import { inform, withProgress } from '../ui/messages';
import { confirmPlan, showPlan } from '../ui/plans';
import type { ProjectSurvey } from '../wiring/survey';
import { hasBlockDrift } from './instructionRows';

const OVERWRITE = { overwriteDrift: true };

export function instructionCommands(context: Context): Commands {
  const on = (run: (context: Context, project: ProjectSurvey) => Promise<void>) => async (roots: readonly string[]) => {
    const root = await chooseRoot(roots);
    const project = root && (await context.monitor.refresh()).projects.find((project) => project.root === root);
    if (!project) return;
    await run(context, project);
    await context.monitor.refresh();
  };
  return { sync: on(sync), stopSync: on(stopSync), showBlockDiff: on(showBlockDiff), overwrite: on(overwrite) };
}

async function sync(context: Context, project: ProjectSurvey): Promise<void> {
  const { root, hasSource, synced } = project;
  if (!hasSource) return inform('This folder has no AGENTS.md to sync.');
  if (hasBlockDrift(project) && synced) return overwrite(context, project);
  const question = {
    question: 'Keep AGENTS.md in sync in this folder?',
    detail:
      'Whenever it changes, it is copied into a marked block in the instruction file of each connected harness that ' +
      'would otherwise miss it. Your own text in those files stays.',
    verb: 'Sync',
  };
  if (!synced && !(await confirmPlan(context, await context.wiring.call('planSync', root), question))) return;
  const { notes } = await withProgress('Syncing AGENTS.md', () => context.wiring.call('sync', root));
  if (synced) inform(notes.join(' ') || 'AGENTS.md is in sync.');
}

async function stopSync(context: Context, { root, synced }: ProjectSurvey): Promise<void> {
  if (!synced) return inform('AGENTS.md is not being synced in this folder.');
  const plan = await context.wiring.call('planStopSync', root);
  const question = {
    question: 'Stop syncing AGENTS.md in this folder?',
    detail: 'The copies are removed. Your own text around them stays.',
    verb: 'Stop Syncing',
  };
  if (await confirmPlan(context, plan, question)) await context.wiring.call('stopSync', root);
}

async function showBlockDiff(context: Context, { root }: ProjectSurvey): Promise<void> {
  await showPlan(context, await context.wiring.call('planSync', root, OVERWRITE), 'Overwrite');
}

async function overwrite(context: Context, project: ProjectSurvey): Promise<void> {
  if (!hasBlockDrift(project)) return inform('No copy of AGENTS.md has been edited.');
  const plan = await context.wiring.call('planSync', project.root, OVERWRITE);
  const question = {
    question: 'Overwrite the edits inside the AGENTS.md block?',
    detail: 'To keep them, move them into AGENTS.md or out of the block first.',
    verb: 'Overwrite',
  };
  if (await confirmPlan(context, plan, question)) await context.wiring.call('sync', project.root, OVERWRITE);
}
