import { mkdtempSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, inject } from 'vitest';
import { findHarness } from '../../src/connectors/registry';
import { runtimeFolder } from '../support/sandbox';
import type { Driver } from './driver';
import { isAboutMarker } from './guarding';

/** After one captured session: its transcript repeats nothing that hooks stored, and adds and all of it to an empty hub. */
export async function expectHistoryToImport(rig, driver: Driver, { prompt, tool, answer, recalled }) {
  for (const node of nodesFor(driver)) {
    if (findHarness(driver.id).dialect) {
      const before = await rig.sandbox.records();
      const again = JSON.parse(await cli(rig, driver, node, ['import', '--json']));
      const after = await rig.sandbox.records();
      const stopped = after.filter(({ text }) => isAboutMarker(text)).map(({ tool }) => tool?.command);
      expect.soft(again.skipped).toEqual([]);
      expect.soft(after.filter(isOrdinary), 'its history over its hooks').toEqual(before.filter(isOrdinary));
      expect.soft(stopped, 'calls that the guard stopped').toEqual([...new Set(stopped)]);
    }
    const records = await historyAlone(rig, driver, node);
    expect.soft(records.filter(isOrdinary)).toMatchObject([
      { harness: driver.id, kind: 'prompt', text: prompt },
      { harness: driver.id, kind: 'tool', text: expect.stringMatching(tool), tool: { action: 'shell' } },
      { harness: driver.id, kind: 'answer', text: answer },
    ]);
    expect.soft(JSON.stringify(records)).not.toContain(recalled);
  }
}

/** After a session in which hooks injected text and held a stop, and a subagent may have been given a task. */
export async function expectOnePromptInHistory(rig, driver: Driver) {
  const records = await historyAlone(rig, driver, nodesFor(driver)[0]);
  const prompts = records.filter(({ kind }) => kind === 'prompt').map(({ text }) => text);
  expect.soft(prompts, 'the prompts in its history').toEqual([expect.not.stringContaining('-mark')]);
}

function isOrdinary({ text }) {
  return !isAboutMarker(text);
}

/** On a Node without SQLite, OpenCode and Kilo are asked through their own command. */
function nodesFor(driver: Driver) {
  const sqliteNode = inject('sqliteNode');
  const nodes = { openclaw: [sqliteNode], opencode: [sqliteNode, process.execPath] };
  return nodes[findHarness(driver.id).history] ?? [process.execPath];
}

/** The records that importing gives a new, empty hub. */
async function historyAlone(rig, driver: Driver, node: string) {
  const emptyHub = { HARNESS_HUB_HOME: mkdtempSync(join(rig.sandbox.root, 'hub-')) };
  try {
    await cli(rig, driver, node, ['import'], emptyHub);
    const lines = (await cli(rig, driver, node, ['export'], emptyHub)).split('\n').filter(Boolean);
    return lines.map((line) => JSON.parse(line));
  } finally {
    await cli(rig, driver, node, ['stop'], emptyHub);
  }
}

async function cli(rig, driver: Driver, node: string, args: string[], variables = {}) {
  const launch = rig.launchOf(driver);
  const env = { ...launch.env, PATH: [dirname(launch.program), launch.env.PATH].join(delimiter), ...variables };
  const { code, stdout, stderr } = await rig.sandbox.run(node, [join(runtimeFolder, 'cli.mjs'), ...args], { env });
  expect(code, stderr).toBe(0);
  return stdout;
}
