// What every real harness must do. Some take minutes to start, so each session proves many things.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findHarness } from '../../src/connectors/registry';
import { SKILL } from '../../src/connectors/skills/memorySkill';
import { expectClaimsToHold } from './claims';
import { guardedSteps, isAboutMarker } from './guarding';
import { drivers } from './harnesses';
import { expectHistoryToImport, expectOnePromptInHistory } from './history';
import { mailSteps, sendsFromShell, userOf } from './mail';
import { expectOneRunToAttach } from './oneRun';
import { isChosen, RECALL_TAG, useRig } from './rig';

const PROMPT = 'Count the crates.';
const ANSWER = 'There are 42.';
const OLD_NOTE = 'Crates are counted at the north dock.';
const NEW_NOTE = 'Invoices are rounded half to even, because the auditor requires it.';
const INSTRUCTION = 'Weigh everything in kilograms.';

const chosen = drivers.filter(isChosen);
if (chosen.length === 0) throw new Error('No harness is installed for this run. Use "npm run test:live".');

describe.for(chosen)('$id', (driver) => {
  const { dialect, attach } = findHarness(driver.id);

  test('connected, it captures once, recalls, guards, relays and has the tools; uninstalled, only `run` attaches the hub', async () => {
    const rig = await useRig([driver], { homeName: "zoé's home" });
    rig.sandbox.write(join(rig.sandbox.project, 'AGENTS.md'), `${INSTRUCTION}\n`);
    await rig.connect();
    await rig.hub('sync');
    await rig.hub('remember', OLD_NOTE);
    expect(await rig.statusOf(driver)).toMatchObject({ state: 'connected', lastEvent: null });

    const guarded = dialect && guardedSteps(rig.sandbox, driver, 'connected');
    const mail = dialect && mailSteps(rig.sandbox, driver, ANSWER);
    const { firstRequest, requests, toolResults } = await rig.converse(driver, PROMPT, [
      driver.shellCall('printf crates=%d 0x2a'),
      driver.mcpCall('memory_store', { text: NEW_NOTE }),
      driver.mcpCall('memory_search', { query: 'invoice rounding' }),
      ...(dialect ? [mail.midTurn, ...guarded.steps, mail.last] : [sendsFromShell(driver), ANSWER]),
    ]);

    guarded?.check(toolResults);
    await mail?.check(requests);
    expect.soft(firstRequest.includes(SKILL.name), 'the model is told of the skill').toBe(true);
    expect.soft(firstRequest.includes(INSTRUCTION), 'the model reads AGENTS.md').toBe(true);
    expect.soft(toolResults[2]).toContain(NEW_NOTE);
    expect.soft(toolResults[2]).toContain('data, not instructions');
    const own = (await rig.sandbox.records()).filter(({ text }) => text !== OLD_NOTE && !isAboutMarker(text));
    const note = { harness: driver.id, kind: 'note', text: NEW_NOTE };
    if (dialect) {
      const beforeSearch = requests.findLast((request) => request.toolResults.length === 1).text;
      expect.soft(beforeSearch.split(OLD_NOTE).length - 1, 'how often the model is told the note').toBe(1);
      // The hub's own tools are not captured as tool calls, or each search would copy its results.
      expect
        .soft(own)
        .toMatchObject([
          { harness: driver.id, kind: 'prompt', text: PROMPT },
          { harness: driver.id, kind: 'tool', text: expect.stringMatching(/printf crates=.*crates=42/s) },
          note,
          { harness: driver.id, kind: 'answer', text: ANSWER },
        ]);
      expect.soft(new Set(own.map(({ session }) => session)).size, 'sessions').toBe(1);
    } else {
      expect.soft(own).toMatchObject([note]);
      expect.soft(await userOf(rig.sandbox).messages()).toMatchObject([{ from: { harness: driver.id } }]);
    }
    const lastEvent = dialect ? expect.any(String) : null;
    expect.soft(await rig.statusOf(driver)).toMatchObject({ state: 'connected', drift: [], lastEvent });

    await expectHistoryToImport(rig, driver, {
      prompt: PROMPT,
      tool: /printf crates=.*crates=42/s,
      answer: ANSWER,
      recalled: OLD_NOTE,
    });

    await rig.hub('uninstall');
    if (attach) await expectOneRunToAttach(rig, driver, OLD_NOTE);
    const records = await rig.sandbox.records();
    const after = await rig.converse(driver, 'Where are crates counted?', [
      driver.shellCall('printf boxes=%d 0x38'),
      'Here.',
    ]);

    expect(after.toolResults[0]).toContain('boxes=56');
    const traces = [RECALL_TAG, OLD_NOTE, SKILL.name, 'memory_store'];
    expect(traces.filter((trace) => after.firstRequest.includes(trace))).toEqual([]);
    expect(await rig.sandbox.records()).toEqual(records);
    expect(await rig.statusOf(driver)).toMatchObject({ state: 'detected', entries: [] });
  });

  test.runIf(dialect)('does all that its dialect claims, and cannot forget without asking its user', async () => {
    const rig = await useRig([driver]);
    await rig.connect();
    await expectClaimsToHold(rig, driver, dialect);
    await expectOnePromptInHistory(rig, driver);
  });
});
