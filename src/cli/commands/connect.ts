import { ConfigError } from '../../connectors/configError';
import { Connectors, type ProjectScope } from '../../connectors/connectors';
import type { Outcomes } from '../../connectors/planning/planner';
import { findHarness, HARNESSES } from '../../connectors/registry';
import type { Plan } from '../../connectors/report';
import { thisMachine } from '../../core/machine';
import { oneLine } from '../../core/text/text';
import { installRuntime } from '../../shims/install';
import { thisRuntimeFolder } from '../runtimeFolder';
import { type ChangeOptions, planAsData, printPlan } from './plans';

interface WiringOptions extends ChangeOptions {
  readonly project?: boolean;
  readonly local?: boolean;
  /** The ids of the harnesses that `setup` passes over. */
  readonly leftOut?: readonly string[];
}

interface Wording {
  readonly done: string;
  readonly planned: string;
  readonly unchanged: string;
}

const CONNECTING = { done: 'connected', planned: 'connecting would change', unchanged: 'already connected' };
const UNINSTALLING = { done: 'disconnected', planned: 'uninstalling would change', unchanged: 'nothing to remove' };

export function setup(options: WiringOptions): void {
  const connectors = new Connectors(thisMachine());
  const detected = connectors.detected();
  if (detected.length === 0 && !options.json) {
    console.log(
      `No harness was detected. Start one once, then try again: ${HARNESSES.map(({ name }) => name).join(', ')}.`,
    );
  }
  // Setting up is also how the command is upgraded, and that must not undo the user's choice.
  const leftOut = options.project ? [] : connectors.leftOut().filter((id) => detected.includes(id));
  const ids = detected.filter((id) => isInScope(id, options) && !leftOut.includes(id));
  connect(ids, { ...options, leftOut });
  for (const id of options.json ? [] : leftOut) {
    console.log(
      `${findHarness(id)?.name}: left out, since you uninstalled it. \`harness-hub connect ${id}\` brings it back.`,
    );
  }
}

export function connect(ids: readonly string[], options: WiringOptions): void {
  const machine = thisMachine();
  const connectors = new Connectors(machine);
  const planned = connectors.planConnectEach(ids, scopeOf(options));
  let { outcomes } = planned;
  if (!options.dryRun && [...outcomes.values()].some((outcome) => !(outcome instanceof ConfigError))) {
    installRuntime(machine, { folder: thisRuntimeFolder(), host: 'cli' });
    outcomes = planned.apply();
  }
  report(outcomes, connectors, CONNECTING, options);
}

export function uninstall(chosen: readonly string[], options: WiringOptions): void {
  const connectors = new Connectors(thisMachine());
  const ids = chosen.length > 0 ? chosen : HARNESSES.map(({ id }) => id).filter((id) => isInScope(id, options));
  const planned = connectors.planUninstallEach(ids, scopeOf(options));
  const outcomes = options.dryRun ? planned.outcomes : planned.apply();
  const isNews = ([, plan]: [string, Plan | ConfigError]): boolean =>
    plan instanceof ConfigError || plan.changes.length + plan.notes.length > 0;
  const shown = chosen.length > 0 || options.json ? outcomes : new Map([...outcomes].filter(isNews));
  if (shown.size === 0) console.log('No harness is connected, so there is nothing to remove.');
  report(shown, connectors, UNINSTALLING, options);
}

function scopeOf({ project, local }: WiringOptions): ProjectScope | undefined {
  return project ? { folder: process.cwd(), local } : undefined;
}

function isInScope(id: string, { project }: WiringOptions): boolean {
  return !project || findHarness(id)?.wiring.projectParts !== undefined;
}

function report(outcomes: Outcomes, connectors: Connectors, wording: Wording, options: WiringOptions): void {
  const data: object[] = [];
  const statuses = options.json ? connectors.statuses() : [];
  const hasConnected = wording === CONNECTING && !options.project && !options.dryRun;
  const stepsLeft = connectors.stepsLeft(hasConnected ? [...outcomes.keys()] : []);
  for (const { id, name } of HARNESSES) {
    const outcome = outcomes.get(id);
    const state = statuses.find((status) => status.id === id)?.state;
    if (!outcome) continue;
    if (outcome instanceof ConfigError) {
      console.error(`harness-hub: ${name} was left untouched. ${oneLine(outcome.message)}`);
      process.exitCode = 1;
      data.push({ id, state, error: outcome.fault });
      continue;
    }
    const plan = { ...outcome, notes: [...outcome.notes, ...(stepsLeft.get(id) ?? [])] };
    const changed = options.dryRun ? wording.planned : wording.done;
    if (options.json) data.push({ id, state, ...planAsData(plan) });
    else printPlan(`${name}: ${plan.changes.length > 0 ? changed : wording.unchanged}`, plan, options);
  }
  if (options.json)
    console.log(JSON.stringify({ dryRun: options.dryRun ?? false, harnesses: data, leftOut: options.leftOut }));
}
