import { orConfigError } from '../../connectors/configError';
import { Connectors } from '../../connectors/connectors';
import { launcherCall } from '../../connectors/launchers/launch';
import type { HarnessStatus } from '../../connectors/report';
import { versionsOf } from '../../connectors/running/versions';
import type { ServerCopy } from '../../connectors/servers/inventory';
import type { ForeignHook } from '../../connectors/status/neighbours';
import { type Profile, profileOf } from '../../connectors/status/profile';
import { type Machine, thisMachine } from '../../core/machine';
import { hubPaths } from '../../core/paths';
import { openProblems } from '../../core/problems';
import { inParallel } from '../../core/processes/programs';
import { projectOf } from '../../core/project';
import { installedRuntime } from '../../core/runtime';
import { SettingsFile } from '../../core/settings/settingsFile';
import { oneLine } from '../../core/text/text';
import { thisHub } from '../thisHub';
import { type Check, probe, probeHarness } from './probes';
import { standingOf, troublesOf } from './status';

interface Details extends Profile {
  readonly id: string;
  readonly name: string;
  readonly version: string;
  readonly foreignHooks: readonly ForeignHook[];
  readonly foreignServers: readonly (ServerCopy & { readonly name: string })[];
}

export async function doctor({ json }: { json?: boolean }): Promise<void> {
  const machine = thisMachine();
  const connectors = new Connectors(machine);
  const present = connectors.statuses().filter(({ state }) => state !== 'absent');
  const [runtime, harnesses, ofHarnesses] = await Promise.all([
    checkRuntime(machine, present),
    detailsOf(machine, connectors, present),
    inParallel(present, (harness) => checkHarness(machine, harness)),
  ]);
  // Reading the settings reports or clears their problem.
  new SettingsFile(machine).forUser();
  const checks = [
    runtime,
    ...ofHarnesses.flat(),
    ...(await checkProject(machine, connectors)),
    await checkHub(),
    ...checkInstructions(connectors),
    ...openProblems(hubPaths(machine)).map(({ message }) => ({ subject: 'Hub', ok: false, message })),
  ];
  const ok = checks.every((check) => check.ok);
  if (json) console.log(JSON.stringify({ ok, checks, harnesses }));
  else {
    // The checks come last, where a long report leaves them on the screen.
    for (const details of harnesses) console.log(`${detailLines(details).map(oneLine).join('\n  ')}\n`);
    for (const { ok, subject, message } of checks)
      console.log(`${ok ? 'ok  ' : 'FAIL'}  ${subject}: ${oneLine(message)}`);
  }
  if (!ok) process.exitCode = 1;
}

async function detailsOf(machine: Machine, connectors: Connectors, present: HarnessStatus[]): Promise<Details[]> {
  const hooks = connectors.foreignHooks();
  const { servers } = connectors.servers([projectOf(process.cwd()).root]);
  const copies = servers.flatMap(({ name, copies }) => copies.map((copy) => ({ name, ...copy })));
  const ids = present.map(({ id }) => id);
  const versions = await versionsOf(machine, ids);
  return present.map((status) => ({
    id: status.id,
    name: status.name,
    version: versions[status.id] ?? 'unknown',
    ...profileOf(status),
    foreignHooks: hooks[status.id] ?? [],
    foreignServers: copies.filter(({ harness }) => harness === status.id),
  }));
}

function detailLines({ name, version, proof, can, cannot, userStep, foreignHooks, foreignServers }: Details): string[] {
  return [
    `${name}, version ${version}. ${proof}.`,
    ...(userStep ? [`Your step: ${userStep}`] : []),
    ...(can.length > 0 ? [`Can: ${can.join('. ')}.`] : []),
    ...(cannot.length > 0 ? [`Limits: ${cannot.join('. ')}.`] : []),
    ...foreignHooks.map(({ event, runs, file, line }) => `Other hook on ${event}: ${runs} [${file}:${line}]`),
    ...foreignServers.map(({ name, runs, file, line }) => `Other server ${name}: ${runs} [${file}:${line}]`),
  ];
}

async function checkRuntime(machine: Machine, harnesses: readonly HarnessStatus[]): Promise<Check> {
  const subject = 'Runtime';
  const runtime = installedRuntime(hubPaths(machine));
  if (!runtime) {
    const isNeeded = harnesses.some(({ entries }) => entries.length > 0);
    return { subject, ok: !isNeeded, message: 'Not installed. `harness-hub setup` installs it.' };
  }
  const { stdout, failure } = await probe(machine, launcherCall(machine, 'harness-hub', ['--version']));
  return failure
    ? { subject, ok: false, message: `The launcher fails: ${failure} \`harness-hub setup\` installs it again.` }
    : { subject, ok: true, message: `Version ${stdout.trim()}, in ${runtime.folder}.` };
}

async function checkHarness(machine: Machine, harness: HarnessStatus): Promise<Check[]> {
  const subject = harness.name;
  const troubles = troublesOf(harness).map((message) => ({ subject, ok: false, message }));
  return [
    ...(troubles.length > 0
      ? troubles
      : [{ subject, ok: true, message: `${standingOf(harness, profileOf(harness).hasHooks)}.` }]),
    ...(await probeHarness(machine, { ...harness, repair: `harness-hub connect ${harness.id}` })),
  ];
}

/** Anyone can put the sentinel into a repository, so its entries are run only if they are just what we would write. */
async function checkProject(machine: Machine, connectors: Connectors): Promise<Check[]> {
  if (!installedRuntime(hubPaths(machine))) return [];
  const folder = process.cwd();
  const checks = await inParallel(connectors.projectStatuses(folder), async ({ id, name, local, entries, error }) => {
    const subject = `${name} in this project`;
    const repair = `harness-hub connect ${id} --project${local ? ' --local' : ''}`;
    const plan = error ?? orConfigError(() => connectors.planConnect(id, { folder, local }));
    if ('message' in plan) return [{ subject, ok: false, message: plan.message }];
    if (plan.changes.length === 0) return probeHarness(machine, { name: subject, entries, repair });
    const message = `Its entries are not as this version writes them, so they were not run. Run \`${repair}\`.`;
    return [{ subject, ok: false, message }];
  });
  return checks.flat();
}

async function checkHub(): Promise<Check> {
  const { running: hub, trouble } = await thisHub().health();
  const message = hub ? `Version ${hub.version} is running (${hub.host}, pid ${hub.pid}).` : 'Not running.';
  return { subject: 'Hub', ok: !trouble, message: trouble ?? message };
}

function checkInstructions(connectors: Connectors): Check[] {
  const { root } = projectOf(process.cwd());
  if (!connectors.isSynced(root)) return [];
  return connectors.instructions(root).flatMap(({ file, line, state, obstacle }) => {
    if (state === 'native' || state === 'synced') return [];
    const fault =
      state === 'drifted'
        ? `The copy at ${file}:${line} was edited. Move the edit to AGENTS.md, then run \`harness-hub sync --force\`.`
        : `${file} is out of date. Run \`harness-hub sync\`.`;
    return { subject: 'AGENTS.md', ok: false, message: obstacle ?? fault };
  });
}
