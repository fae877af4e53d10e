import { join } from 'node:path';
import { expect, inject, onTestFinished } from 'vitest';
import { useSandbox } from '../support/useSandbox';
import type { Driver, Launch } from './driver';
import { startScriptedModel } from './model/scriptedModel';
import type { Step } from './model/wire';

export const RECALL_TAG = 'harness-hub-recall';

/** A scratch home and git project where real harnesses are set up for a scripted model, and not yet connected. */
export async function useRig(drivers: Driver[], sandboxOptions?) {
  const sandbox = useSandbox(sandboxOptions);
  sandbox.git(['init']);
  const model = await startScriptedModel();
  onTestFinished(model.close);
  const variables = new Map(drivers.map((driver) => [driver, driver.configure(sandbox, model.url)]));

  function launchOf(driver: Driver, cwd = sandbox.project): Launch {
    const program = join(inject('installFolders')[driver.id], 'node_modules', driver.program);
    return { program, cwd, env: { ...sandbox.env, ...variables.get(driver) } };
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

  /** Runs one session, whose model takes the given steps. It must reach the last one. */
  async function run(driver: Driver, prompt: string, steps: Step[], cwd?: string) {
    const requests = model.script(prompt, steps);
    const launch = launchOf(driver, cwd);
    const output = await sandbox.run(launch.program, driver.promptArgs(prompt), launch);
    const printed = output.stdout + output.stderr;
    expect(output.code, printed).toBe(0);
    expect(requests.at(-1)?.toolResults.length, printed).toBe(steps.length - 1);
    return { output, firstRequest: requests[0].text, toolResults: requests.at(-1).toolResults };
  }

  /** Like `run`, and the harness must warn of nothing. */
  async function converse(driver: Driver, prompt: string, steps: Step[], cwd?: string) {
    const session = await run(driver, prompt, steps, cwd);
    expect(await driver.warnings(session.output, launchOf(driver, cwd))).toEqual([]);
    return session;
  }

  async function statusOf(driver: Driver) {
    return (await sandbox.json(['status'])).harnesses.find(({ id }) => id === driver.id);
  }

  return { sandbox, launchOf, hub, connect, run, converse, statusOf };
}
