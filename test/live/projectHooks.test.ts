import { describe, expect, test } from 'vitest';
import { findHarness } from '../../src/connectors/registry';
import { expectClaimsToHold } from './claims';
import { claudeCode } from './harnesses/claude-code';
import { codebuddy } from './harnesses/codebuddy';
import { copilot } from './harnesses/copilot';
import { gemini } from './harnesses/gemini';
import { qwen } from './harnesses/qwen';
import { isChosen, useRig } from './rig';

const NOTE = 'Crates are counted at the north dock.';

async function expectEachEventOnce(rig, driver) {
  await rig.hub('remember', NOTE);
  const { requests } = await rig.run(driver, 'Count the crates.', [driver.shellCall('echo 42'), 'There are 42.']);

  expect(requests.at(-1).text.split(NOTE).length - 1, 'how often the model is told the note').toBe(1);
  const [, ...records] = await rig.sandbox.records();
  expect(records).toMatchObject(['prompt', 'tool', 'answer'].map((kind) => ({ kind, harness: driver.id })));
}

describe.for([claudeCode, copilot, codebuddy, gemini, qwen])('$id', (driver) => {
  test.runIf(isChosen(driver))("a project's hooks are enough to capture and recall", async () => {
    const rig = await useRig([driver]);
    await rig.hub('connect', driver.id, '--project');
    await expectEachEventOnce(rig, driver);
  });
});

describe.runIf(isChosen(copilot))("double firing: Copilot runs a project's Claude Code hooks", () => {
  async function useBorrowingRig() {
    const rig = await useRig([copilot]);
    await rig.hub('connect', 'claude-code', '--project');
    return rig;
  }

  test('alone, they store and inject under its own name', async () => {
    await expectEachEventOnce(await useBorrowingRig(), copilot);
  });

  test("beside its own and its project's, each event still counts once", async () => {
    const rig = await useBorrowingRig();
    await rig.hub('connect', 'copilot');
    await rig.hub('connect', 'copilot', '--project');
    await expectEachEventOnce(rig, copilot);
  });

  test('they do all that its dialect for them claims', async () => {
    // A project brings no MCP server, so there is no tool to refuse.
    const driver = { ...copilot, refusal: undefined };
    await expectClaimsToHold(await useBorrowingRig(), driver, findHarness('copilot').borrows[0].dialect);
  });
});
