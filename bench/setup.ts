import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { HARNESSES } from '../src/connectors/registry';
import { addEveryHarness } from '../test/support/everyHarness';
import { repository, runtimeFolder, Sandbox } from '../test/support/sandbox';
import { bareNodeIn, race, reportInStarts, runIn } from './measure';

const ROUNDS = 15;
const CASES = join(repository, 'test/fixtures/configs');

/** `setup` with every harness present, in homes that have never seen the hub. */
export async function setup(sandbox) {
  const made = [];
  // The race warms up with three more rounds.
  const homes = (furnish) =>
    Array.from({ length: ROUNDS + 3 }, () => {
      const home = new Sandbox();
      made.push(home);
      furnish(home);
      addEveryHarness(home);
      return home;
    });
  try {
    const [bare, used] = [homes(() => {}), homes(addConfigs)];
    const ms = await race(
      {
        node: bareNodeIn(sandbox),
        bare: () => setUp(bare.pop()),
        used: () => setUp(used.pop()),
        again: () => setUp(made.at(-1)),
      },
      ROUNDS,
    );
    reportInStarts(`${HARNESSES.length} harnesses with no config yet`, ms.bare, ms.node, 10);
    reportInStarts("the same with users' configs to edit", ms.used, ms.node, 10);
    reportInStarts('that again, with nothing to do', ms.again, ms.node);
  } finally {
    for (const home of made) await home.dispose();
  }
}

function setUp(home) {
  const output = runIn(home, [process.execPath, join(runtimeFolder, 'cli.mjs'), 'setup']);
  if (output.match(/^\S.*connected$/gm).length !== HARNESSES.length) throw new Error(`Some were left out: ${output}`);
}

function addConfigs({ home }) {
  for (const name of readdirSync(CASES)) {
    const { expect } = JSON.parse(readFileSync(join(CASES, name, 'case.json'), 'utf8'));
    if (expect === 'connects') cpSync(join(CASES, name, 'home'), home, { recursive: true });
  }
}
