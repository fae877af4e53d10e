import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { ServerCopy, UserServer } from '../../connectors/servers/inventory';
import { isInside } from '../../core/project';
import type { Context } from '../context';
import type { Commands } from '../ui/commands';
import { trustedRoots } from '../ui/folders';
import { literal } from '../ui/literal';
import { inform, withProgress } from '../ui/messages';
import { pickOne } from '../ui/picks';
import { confirmPlan } from '../ui/plans';
import { namesOf } from '../ui/words';
import type { SurveyedHarness } from '../wiring/survey';
import { holderOf } from './serverRows';

export function sharingCommands(context: Context): Commands {
  return {
    copyServer: (subjects) => copyServer(context, subjects),
    shareSkill: ([folder]) => shareSkill(context, folder),
  };
}

async function copyServer(context: Context, [name, harness, file]: readonly string[]): Promise<void> {
  const { inventory, harnesses } = await context.monitor.refresh();
  const servers = inventory.servers.filter((server) => server.name === (name ?? server.name));
  if (servers.length === 0) return inform('No harness has such an MCP server of yours.');
  const server = await pickOne('Choose a server to copy', servers, ({ name }) => [name]);
  if (!server) return;
  const source = await pickSource(server, harness, file);
  const scope = source && (await pickScope());
  if (!scope) return;
  const targets = await pickTargets(server, harnesses, scope.into);
  if (!targets?.length) return;

  const request = {
    name: server.name,
    to: targets.map(({ id }) => id),
    from: { harness: source.harness, file: source.file },
    projects: trustedRoots(),
    into: scope.into,
    // The question names what would be replaced, and any filter on tools that would be lost.
    allTools: true,
    replace: targets.some(({ id }) => copyIn(server, id, scope.into)),
  };
  const plan = await withProgress('Reading configs', () => context.wiring.call('planCopyServer', request));
  if (plan.changes.length === 0) return inform(`The same "${server.name}" is already in ${namesOf(targets)}.`);
  const question = {
    question: `Copy "${server.name}" to ${namesOf(targets)}?`,
    detail: 'The copy is yours: uninstalling Harness Hub leaves it. The preview shows its entry alone, values hidden.',
    verb: request.replace ? 'Replace' : 'Copy',
  };
  if (!(await confirmPlan(context, plan, question))) return;
  await withProgress('Copying', () => context.wiring.call('copyServer', request));
  await context.monitor.refresh();
}

function pickSource(
  { copies, differences }: UserServer,
  harness: string | undefined,
  file: string | undefined,
): Promise<ServerCopy | undefined> {
  const named = copies.filter((copy) => copy.harness === harness && copy.file === file);
  const any = copies.filter(({ transport }) => transport !== 'unknown').slice(0, 1);
  const candidates = named.length > 0 ? named.slice(0, 1) : differences.length > 0 || any.length === 0 ? copies : any;
  return pickOne('The copies differ. Choose the one to take', candidates, (copy) => [holderOf(copy), copy.runs]);
}

function pickScope(): Promise<{ into?: string } | undefined> {
  const scopes = [undefined, ...trustedRoots()].map((into) => ({ into }));
  return pickOne('Where should the copy apply?', scopes, ({ into }) =>
    into
      ? [`In ${basename(into)} Only`, "the project's files, with no secrets"]
      : ['In Every Project', 'your own settings'],
  );
}

async function pickTargets(
  server: UserServer,
  harnesses: readonly SurveyedHarness[],
  into: string | undefined,
): Promise<SurveyedHarness[] | undefined> {
  const items = harnesses
    .filter((harness) => !into || harness.profile.hasProjectServers)
    .map((harness) => ({
      label: literal(harness.name),
      description: copyIn(server, harness.id, into) && 'has a server of that name',
      harness,
    }));
  const placeHolder = literal(`Choose the harnesses to copy "${server.name}" to`);
  return (await vscode.window.showQuickPick(items, { placeHolder, canPickMany: true }))?.map(({ harness }) => harness);
}

function copyIn({ copies }: UserServer, id: string, project: string | undefined): ServerCopy | undefined {
  return copies.find(
    (copy) => copy.harness === id && copy.project === project && (!project || isInside(project, copy.file)),
  );
}

async function shareSkill(context: Context, folder: string | undefined): Promise<void> {
  const { skills } = await context.monitor.refresh();
  const unshared = skills.filter((skill) => !skill.shared && skill.folder === (folder ?? skill.folder));
  if (unshared.length === 0) return inform('No skill of yours is missing from a harness.');
  const skill = await pickOne('Choose a skill to share', unshared, ({ name }) => [name]);
  if (!skill) return;
  const plan = await withProgress('Reading skills', () => context.wiring.call('planShareSkill', skill.folder));
  if (plan.changes.length === 0) return inform(plan.notes.join(' ') || 'There is nothing to change.');
  const question = {
    question: `Share "${skill.name}" with all harnesses?`,
    detail: 'Each gets a link to its folder, or a copy if it follows no links. Uninstalling Harness Hub leaves them.',
    verb: 'Share',
  };
  if (!(await confirmPlan(context, plan, question))) return;
  await withProgress('Sharing', () => context.wiring.call('shareSkill', skill.folder));
  await context.monitor.refresh();
}
