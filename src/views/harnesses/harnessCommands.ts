import * as vscode from 'vscode';
import type { Plan } from '../../connectors/report';
import { isInside } from '../../core/project';
import type { Context } from '../context';
import { offerImport } from '../memory/importCommands';
import type { Commands } from '../ui/commands';
import { restrictedRoots } from '../ui/folders';
import { literal } from '../ui/literal';
import { inform, mention, showFailure, withProgress } from '../ui/messages';
import { confirmPlan, mergePlans, showPlan } from '../ui/plans';
import { namesOf } from '../ui/words';
import type { SurveyedHarness } from '../wiring/survey';
import { APPLIES, isAwaited, standingOf, stepsLeft } from './standing';

type Harnesses = readonly SurveyedHarness[];

export const CONSENT =
  'Prompts, answers and tool calls are stored on this machine with secrets redacted, and recalled text is sent to ' +
  "each connected harness's model. A guard stops destructive tool calls.";

const NOTHING_TO_DO: Record<keyof typeof APPLIES, string> = {
  connect: 'No harness is waiting to be connected.',
  update: 'All entries are up to date.',
  repair: 'Nothing needs repair.',
  preview: 'There is nothing to change.',
  uninstall: 'No harness is connected.',
};

export function harnessCommands(context: Context): Commands {
  const on =
    (action: keyof typeof APPLIES, run: (context: Context, chosen: Harnesses) => Promise<void>, all = false) =>
    async (ids: readonly string[]) => {
      const { harnesses } = await context.monitor.refresh();
      const fitting = harnesses
        .filter(all ? isAwaited : APPLIES[action])
        .filter(({ id }) => ids.length === 0 || ids.includes(id));
      if (fitting.length === 0) return inform(NOTHING_TO_DO[action]);
      const chosen = all || ids.length > 0 || fitting.length === 1 ? fitting : await pick(fitting, action);
      if (chosen.length > 0) await run(context, chosen);
    };
  return {
    connect: on('connect', connect),
    connectAll: () => on('connect', connect, true)([]),
    update: on('update', update),
    repair: on('repair', repair),
    preview: on('preview', preview),
    uninstall: on('uninstall', uninstall),
  };
}

async function pick(harnesses: Harnesses, action: string): Promise<Harnesses> {
  const items = harnesses.map((harness) => ({
    label: literal(harness.name),
    description: literal(standingOf(harness).text),
    chosen: [harness],
  }));
  const all = { label: 'All of These', chosen: harnesses };
  const picked = await vscode.window.showQuickPick([...items, all], { placeHolder: `Choose a harness to ${action}` });
  return picked?.chosen ?? [];
}

async function connect(context: Context, chosen: Harnesses): Promise<void> {
  const { harnesses, plan } = await planFor(chosen, (id) => context.wiring.call('planConnect', id));
  const question = {
    question: `Connect ${namesOf(harnesses)}?`,
    detail: CONSENT,
    verb: 'Connect',
  };
  if (harnesses.length === 0 || !(await confirmPlan(context, plan, question))) return;
  const connected = await apply(context, harnesses, 'connect');
  if (connected.length > 0) welcome(context, connected);
}

function welcome(context: Context, connected: Harnesses): void {
  const waiting = connected.filter((harness) => stepsLeft(harness).length > 0);
  const steps =
    waiting.length > 1
      ? [`The Harnesses view shows the steps left in ${namesOf(waiting)}.`]
      : waiting.flatMap(stepsLeft);
  inform([`Connected ${namesOf(connected)}, from the next session on.`, ...steps].join(' '));
  void offerImport(context);
}

async function update(context: Context, chosen: Harnesses): Promise<void> {
  const { harnesses, plan } = await planFor(chosen, (id) => context.wiring.call('planConnect', id));
  const question = {
    question: `Update the entries in ${namesOf(harnesses)}?`,
    detail: 'This version of Harness Hub uses other entries than the one that wrote them.',
    verb: 'Update',
  };
  if (harnesses.length > 0 && (await confirmPlan(context, plan, question))) await apply(context, harnesses, 'connect');
}

async function repair(context: Context, chosen: Harnesses): Promise<void> {
  const repaired = await apply(context, chosen, 'connect');
  if (repaired.length > 0) mention(`Repaired ${namesOf(repaired)}`);
}

async function preview(context: Context, chosen: Harnesses): Promise<void> {
  const { harnesses, plan } = await planFor(chosen, (id) => context.wiring.call('planConnect', id));
  if (harnesses.length > 0) await showPlan(context, plan, namesOf(harnesses));
}

async function uninstall(context: Context, chosen: Harnesses): Promise<void> {
  const ids = chosen.map(({ id }) => id);
  const { harnesses, plan } = await planFor(chosen, (id) =>
    context.wiring.call('planUninstall', id, ids.slice(0, ids.indexOf(id))),
  );
  // Its copies of AGENTS.md go too. A folder that holds the home is no project, and has the harness's own config.
  const projects = restrictedRoots().filter((root) => !isInside(root, context.machine.home));
  if (plan.changes.some(({ path }) => projects.some((root) => isInside(root, path))))
    return inform('Uninstall would change a file in this folder. Trust the folder first, or use another window.');
  const question = {
    question: `Remove Harness Hub from ${namesOf(harnesses)}?`,
    detail: 'Only its own entries are removed. Your settings and the stored memory stay.',
    verb: 'Uninstall',
  };
  if (harnesses.length > 0 && (await confirmPlan(context, plan, question)))
    await apply(context, harnesses, 'uninstall');
}

/** One plan for those harnesses that have one. */
async function planFor(
  chosen: Harnesses,
  planOf: (id: string) => Promise<Plan>,
): Promise<{ harnesses: Harnesses; plan: Plan }> {
  const plans = await withProgress('Reading configs', () => forEach(chosen, planOf));
  return { harnesses: chosen.filter(({ id }) => plans.has(id)), plan: mergePlans([...plans.values()]) };
}

/** Returns the harnesses that it worked for, as they stand afterwards. */
function apply(
  { wiring, monitor }: Context,
  chosen: Harnesses,
  operation: 'connect' | 'uninstall',
): Promise<Harnesses> {
  return withProgress(`Updating ${namesOf(chosen)}`, async () => {
    const done = await forEach(chosen, (id) => wiring.call(operation, id));
    return (await monitor.refresh()).harnesses.filter(({ id }) => done.has(id));
  });
}

/** The results by harness id. A harness that fails is reported and does not hold up the others. */
async function forEach<T>(harnesses: Harnesses, work: (id: string) => Promise<T>): Promise<Map<string, T>> {
  const results = new Map<string, T>();
  for (const { id, name } of harnesses) {
    try {
      results.set(id, await work(id));
    } catch (error) {
      void showFailure(error, `${name} was left as it is`);
    }
  }
  return results;
}
