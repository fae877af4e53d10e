import { basename } from 'node:path';
import type { Context } from '../context';
import type { Commands } from '../ui/commands';
import { chooseRoot } from '../ui/folders';
import { inform, withProgress } from '../ui/messages';
import { pickOne } from '../ui/picks';
import { confirmPlan } from '../ui/plans';
import { CONSENT } from './harnessCommands';

const SCOPES = [
  { local: true, words: ['For Me Alone', 'kept out of git'] },
  { local: false, words: ['For Everyone', 'to be committed; harmless without Harness Hub'] },
] as const;

/** Connects and uninstalls in a project's own config. A command's subjects are a harness, a folder, or both. */
export function projectCommands(context: Context): Commands {
  const on = (run: typeof connect) => async (subjects: readonly string[]) => {
    const folder = await chooseRoot(subjects);
    if (!folder) return;
    const id = subjects.find((subject) => subject !== folder);
    await run(context, folder, id);
    await context.monitor.refresh();
  };
  return { connectProject: on(connect), uninstallProject: on(uninstall) };
}

async function connect(context: Context, folder: string, id: string | undefined): Promise<void> {
  const { wiring, monitor } = context;
  const { harnesses } = await monitor.refresh();
  const fitting = harnesses.filter((harness) => harness.profile.hasProjectHooks && harness.id === (id ?? harness.id));
  if (fitting.length === 0) return inform("No harness here reads hooks from a project's config.");
  const harness = await pickOne('Choose a harness to connect in this project', fitting, ({ name }) => [name]);
  const scope = harness && (await pickOne('Who are the entries for?', SCOPES, ({ words }) => words));
  if (!scope) return;
  const project = { folder, local: scope.local };
  const plan = await withProgress('Reading configs', () => wiring.call('planConnect', harness.id, project));
  if (plan.changes.length === 0) return inform(`${harness.name} is already connected in this project.`);
  const question = {
    question: `Connect ${harness.name} in ${basename(folder)} only?`,
    detail: CONSENT,
    verb: 'Connect',
  };
  if (!(await confirmPlan(context, plan, question))) return;
  await wiring.call('connect', harness.id, project);
  inform(`Connected ${harness.name} in ${basename(folder)}, from the next session on.`);
}

async function uninstall(context: Context, folder: string, id: string | undefined): Promise<void> {
  const { wiring, monitor } = context;
  const connected = (await monitor.refresh()).projects.find(({ root }) => root === folder)?.harnesses ?? [];
  const fitting = connected.filter((harness) => harness.id === (id ?? harness.id));
  if (fitting.length === 0) return inform("This project's config has no entries of Harness Hub.");
  const harness = await pickOne('Choose a harness to uninstall from this project', fitting, ({ name }) => [name]);
  if (!harness) return;
  const plan = await wiring.call('planUninstall', harness.id, [], { folder });
  const question = {
    question: `Remove Harness Hub from ${harness.name} in ${basename(folder)}?`,
    detail: "Only its own entries in the project's files are removed.",
    verb: 'Uninstall',
  };
  if (await confirmPlan(context, plan, question)) await wiring.call('uninstall', harness.id, { folder });
}
