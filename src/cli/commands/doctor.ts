import { spawnSync } from 'node:child_process';
import { Connectors } from '../../connectors/connectors';
import { inShell, launcherCall, type ProgramLaunch } from '../../connectors/launch';
import type { HarnessStatus } from '../../connectors/report';
import { type Machine, thisMachine } from '../../core/machine';
import { hubPaths } from '../../core/paths';
import { openProblems } from '../../core/problems';
import { projectOf } from '../../core/project';
import { installedRuntime } from '../../core/runtime';
import { oneLine, plural } from '../../core/text';
import { thisHub } from '../thisHub';
import { standingOf, troublesOf } from './status';

interface Check {
  readonly subject: string;
  readonly ok: boolean;
  /** For a failed check, also how to mend it. */
  readonly message: string;
}

const PROBE_ANSWER = 'harness-hub ok';
const PATIENCE_MS = 30_000;

export async function doctor({ json }: { json?: boolean }): Promise<void> {
  const machine = thisMachine();
  const connectors = new Connectors(machine);
  const present = connectors.statuses().filter(({ state }) => state !== 'absent');
  const checks = [
    checkRuntime(machine, present),
    ...present.flatMap((harness) => checkHarness(machine, harness)),
    await checkHub(),
    ...checkInstructions(connectors),
    ...openProblems(hubPaths(machine)).map(({ message }) => ({ subject: 'Hub', ok: false, message })),
  ];
  const ok = checks.every((check) => check.ok);
  if (json) console.log(JSON.stringify({ ok, checks }));
  else
    for (const check of checks)
      console.log(`${check.ok ? 'ok  ' : 'FAIL'}  ${check.subject}: ${oneLine(check.message)}`);
  if (!ok) process.exitCode = 1;
}

function checkRuntime(machine: Machine, harnesses: readonly HarnessStatus[]): Check {
  const subject = 'Runtime';
  const runtime = installedRuntime(hubPaths(machine));
  if (!runtime) {
    const isNeeded = harnesses.some(({ entries }) => entries.length > 0);
    return { subject, ok: !isNeeded, message: 'Not installed. `harness-hub setup` installs it.' };
  }
  const { output, failure } = run(machine, launcherCall(machine, 'harness-hub', ['--version']));
  return failure
    ? { subject, ok: false, message: `The launcher fails: ${failure} \`harness-hub setup\` installs it again.` }
    : { subject, ok: true, message: `Version ${output}, in ${runtime.folder}.` };
}

function checkHarness(machine: Machine, harness: HarnessStatus): Check[] {
  const subject = harness.name;
  const troubles = troublesOf(harness).map((message) => ({ subject, ok: false, message }));
  return [
    ...(troubles.length > 0 ? troubles : [{ subject, ok: true, message: `${standingOf(harness)}.` }]),
    ...checkHooks(machine, harness),
  ];
}

/** Runs the very commands that the config holds. The probe makes the hub answer and record nothing. */
function checkHooks(machine: Machine, { id, name: subject, entries }: HarnessStatus): Check[] {
  const hooks = entries.flatMap(({ command, ...entry }) => (command ? { command, ...entry } : []));
  if (hooks.length === 0) return [];
  const broken = hooks.find(({ command }) => run(machine, inShell(machine, command)).output !== PROBE_ANSWER);
  if (!broken) return [{ subject, ok: true, message: `${plural(hooks.length, 'hook')} ran and reached the hub.` }];
  const fault = `The ${broken.name} hook (${broken.file}:${broken.line}) does not reach the hub.`;
  const remedy = `Run \`harness-hub connect ${id}\`; if that does not help, see ${hubPaths(machine).log}.`;
  return [{ subject, ok: false, message: `${fault} ${remedy}` }];
}

async function checkHub(): Promise<Check> {
  const hub = await thisHub().running();
  const message = hub ? `Version ${hub.version} is running (${hub.host}, pid ${hub.pid}).` : 'Not running.';
  return { subject: 'Hub', ok: true, message };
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

function run(machine: Machine, { command, args }: ProgramLaunch): { output?: string; failure?: string } {
  const env = { ...machine.env, HARNESS_HUB_PROBE: '1' };
  const ran = spawnSync(command, args, { env, input: '{}', encoding: 'utf8', timeout: PATIENCE_MS, windowsHide: true });
  if (ran.status === 0) return { output: ran.stdout.trim() };
  return { failure: ran.stderr?.trim() || ran.error?.message || `It exited with ${ran.status ?? ran.signal}.` };
}
