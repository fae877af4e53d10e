import { expect } from 'vitest';
import { findHarness } from '../../src/connectors/registry';
import { capabilitiesOf } from '../../src/connectors/status/capabilities';
import type { Driver } from './driver';
import { approveSlowly, guardedSteps } from './guarding';

const PROMPT = 'Weigh the barrels; leave $HOME out.';

/** One session of a harness that is not connected, under `run` and in its mode that approves everything. */
export async function expectOneRunToAttach(rig, driver: Driver, note: string) {
  const asksItself = capabilitiesOf(findHarness(driver.id)).some(({ name, has }) => name === 'ask' && has);
  if (!asksItself) await approveSlowly(rig.sandbox);
  const guarded = guardedSteps(rig.sandbox, driver, 'run');
  const before = (await rig.sandbox.records()).length;

  const steps = [driver.mcpCall('memory_search', { query: note }), ...guarded.steps, 'Weighed.'];
  const { toolResults } = await rig.run(rig.underRun({ ...driver, ...driver.careless }), PROMPT, steps);

  expect.soft(toolResults[0]).toContain(note);
  guarded.check(toolResults, { isApproved: !asksItself });
  const said = (await rig.sandbox.records()).slice(before).filter(({ kind }) => kind !== 'tool');
  expect.soft(said.map(({ text }) => text)).toEqual([PROMPT, 'Weighed.']);
}
