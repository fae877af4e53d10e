import { symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, inject, onTestFinished } from 'vitest';
import { findHarness } from '../../src/connectors/registry';
import { runtimeFolder } from '../support/sandbox';
import { useSandbox } from '../support/useSandbox';
import type { Driver, Launch } from './driver';
import { isAboutMarker } from './guarding';
import { startScriptedModel } from './model/scriptedModel';
import type { Step } from './model/wire';

export const RECALL_TAG = 'harness-hub-recall';

/** A harness that hangs is ended, so that the test can show what it printed. */
const LONGEST_RUN_MS = { quick: 180_000, slow: 540_000 };

/** Whether this run of the suite includes the harness. */
export function isChosen(driver: Driver) {
  return driver.id in inject('installed');
}

/** A scratch home and git project where real harnesses are set up for a scripted model, and not yet connected. */
export async function useRig(drivers: Driver[], sandboxOptions?) {
  const sandbox = useSandbox(sandboxOptions);
  sandbox.git(['init']);
  const model = await startScriptedModel();
  onTestFinished(model.close);
  const variables = new Map(drivers.map((driver) => [driver.id, driver.configure(sandbox, model.url)]));

  function launchOf(driver: Driver, cwd = sandbox.project): Launch {
    const { program, nodeFolder } = inject('installed')[driver.id];
    const PATH = [nodeFolder, sandbox.env.PATH].filter(Boolean).join(delimiter);
    return { program, cwd, env: { ...sandbox.env, PATH, ...variables.get(driver.id), ...driver.env } };
  }

  async function hub(...args: string[]) {
    const result = await sandbox.cli(args);
    expect(result.code, result.stderr).toBe(0);
  }

  /** Runs `setup`, then does what each harness leaves to its user. */
  async function connect() {
    await hub('setup');
    for (const driver of drivers) await driver.approve?.(launchOf(driver));
  }

  /** The same harness, started by `harness-hub run`, which finds it on PATH. */
  function underRun(driver: Driver) {
    const { program, env } = launchOf(driver);
    const folder = sandbox.folder('programs');
    symlinkSync(program, join(folder, findHarness(driver.id).program));
    const launcher = [process.execPath, join(runtimeFolder, 'cli.mjs'), 'run', driver.id, '--'];
    return { ...driver, launcher, env: { ...driver.env, PATH: [folder, env.PATH].join(delimiter) } };
  }

  /** Runs one session, whose model takes the given steps. It must reach the last one. */
  async function run(driver: Driver & { launcher?: string[] }, prompt: string, steps: Step[], cwd?: string) {
    const requests = model.script(prompt, steps);
    const launch = launchOf(driver, cwd);
    const timeout = LONGEST_RUN_MS[driver.quick ? 'quick' : 'slow'];
    const [program, ...args] = [...(driver.launcher ?? [launch.program]), ...driver.promptArgs(prompt)];
    const output = await sandbox.run(program, args, { ...launch, timeout });
    await driver.stop?.(launch);
    const printed = output.stdout + output.stderr;
    expect(output.code, printed).toBe(0);
    expect(requests.at(-1)?.toolResults.length, printed).toBe(steps.length - 1);
    return { output, requests, firstRequest: requests[0].text, toolResults: requests.at(-1).toolResults };
  }

  /** Like `run`, and the harness must warn of nothing but the guard's verdicts. */
  async function converse(driver: Driver, prompt: string, steps: Step[], cwd?: string) {
    const session = await run(driver, prompt, steps, cwd);
    const warnings = await driver.warnings(session.output, launchOf(driver, cwd));
    expect(warnings.filter((line) => !isAboutMarker(line))).toEqual([]);
    return session;
  }

  async function statusOf(driver: Driver) {
    return (await sandbox.json(['status'])).harnesses.find(({ id }) => id === driver.id);
  }

  return {
    sandbox,
    script: model.script,
    heard: model.heard,
    launchOf,
    hub,
    connect,
    underRun,
    run,
    converse,
    statusOf,
  };
}
