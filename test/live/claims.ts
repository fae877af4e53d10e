import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import type { Dialect } from '../../src/connectors/dialect';
import { scriptedHub } from '../support/scriptedHub';
import type { Driver } from './driver';
import { trialsOf } from './trials';

const PROMPT = 'Check the warehouse.';
const ERRAND = 'Look for loose pallets.';

/** Runs one session of a connected harness, in which a scripted hub asks of it all that the dialect claims. */
export async function expectClaimsToHold(rig, driver: Driver, dialect: Dialect) {
  await rig.hub('stop');
  const trials = trialsOf(dialect, driver, rig.sandbox.project);
  const hub = await scriptedHub(rig.sandbox, (event, _wait, name) =>
    Object.assign({}, ...trials.filter(({ point }) => point === name).map((trial) => trial.outcome(event))),
  );
  onTestFinished(hub.close);
  const errand = rig.script(ERRAND, [driver.shellCall('echo pallets'), 'None are loose.']);

  const { requests, toolResults } = await rig.run(driver, PROMPT, [
    ...(driver.refusal ? [driver.mcpCall('memory_forget', { ids: ['0123456789ab'] })] : []),
    driver.shellCall('touch unhindered'),
    ...(driver.failingCall ? [driver.failingCall] : []),
    ...trials.flatMap(({ step }) => step ?? []),
    ...(driver.subagentSteps?.(ERRAND) ?? []),
    'Done.',
  ]);

  const modelText = [...requests, ...errand].map(({ text }) => text).join('\n');
  // Otherwise a file that is not made would prove nothing.
  expect(existsSync(join(rig.sandbox.project, 'unhindered')), toolResults.join('\n')).toBe(true);
  for (const trial of trials) trial.check(modelText, toolResults);
  if (driver.refusal) expect.soft(toolResults[0]).toMatch(driver.refusal);
  if (driver.subagentSteps) expect.soft(errand.length, toolResults.at(-1)).toBeGreaterThan(0);
  // Neither a subagent's errand nor a held stop's text may pass for the user's words, or earn a recall.
  const typed = hub.events.filter((event) => event.kind === 'prompt' && event.text && !event.subagent);
  expect.soft(typed.map(({ text }) => text)).toEqual([PROMPT]);
  const sessions = hub.events.filter((event) => !event.subagent).map(({ session }) => session);
  expect.soft(new Set(sessions).size, 'sessions').toBe(1);
}
