import { delimiter, dirname, join } from 'node:path';
import { expect, inject } from 'vitest';
import { findHarness } from '../../src/connectors/registry';
import { runtimeFolder } from '../support/sandbox';
import type { Driver } from './driver';

/** After one captured session: its transcript adds nothing to what hooks stored, and all of it to an empty hub. */
export async function expectHistoryToImport(rig, driver: Driver, { prompt, tool, answer, recalled }) {
  const { sandbox } = rig;
  const { history, dialect, program } = findHarness(driver.id);
  const launch = rig.launchOf(driver);
  const sqliteNode = inject('sqliteNode');
  // On a Node without SQLite, OpenCode and Kilo are asked through their own command.
  const nodes = { openclaw: [sqliteNode], opencode: [sqliteNode, process.execPath] }[history] ?? [process.execPath];

  for (const [index, node] of nodes.entries()) {
    const cli = async (args, variables) => {
      const env = { ...launch.env, PATH: [dirname(launch.program), launch.env.PATH].join(delimiter), ...variables };
      const { code, stdout, stderr } = await sandbox.run(node, [join(runtimeFolder, 'cli.mjs'), ...args], { env });
      expect(code, stderr).toBe(0);
      return stdout;
    };
    if (dialect) {
      const again = JSON.parse(await cli(['import', '--json'], {}));
      expect.soft(again, `${program}'s history over its hooks`).toMatchObject({ added: 0, duplicates: 3, skipped: [] });
    }
    const emptyHub = { HARNESS_HUB_HOME: sandbox.folder(`hub-${index}`) };
    try {
      await cli(['import'], emptyHub);
      const records = (await cli(['export'], emptyHub)).split('\n').filter(Boolean);
      expect.soft(records.map((line) => JSON.parse(line))).toMatchObject([
        { harness: driver.id, kind: 'prompt', text: prompt },
        { harness: driver.id, kind: 'tool', text: expect.stringMatching(tool), tool: { action: 'shell' } },
        { harness: driver.id, kind: 'answer', text: answer },
      ]);
      expect.soft(records.join(), 'recalled text').not.toContain(recalled);
    } finally {
      await cli(['stop'], emptyHub);
    }
  }
}
