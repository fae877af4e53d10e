import { join } from 'node:path';
import { HARNESSES } from '../src/connectors/registry';
import { addEveryHarness } from '../test/support/everyHarness';
import { runtimeFolder, Sandbox } from '../test/support/sandbox';
import { bareNodeIn, race, reportInStarts, runIn } from './measure';

const ROUNDS = 15;
const WARM_UP_ROUNDS = 3;

/** `setup` with every harness present: in a home that has never seen the hub, and again. */
export async function setup(sandbox) {
  const homes = Array.from({ length: ROUNDS + WARM_UP_ROUNDS }, () => new Sandbox());
  for (const home of [sandbox, ...homes]) addEveryHarness(home);
  const setUp = (home) => runIn(home, [process.execPath, join(runtimeFolder, 'cli.mjs'), 'setup']);
  const fresh = homes.values();
  try {
    const ms = await race(
      { node: bareNodeIn(sandbox), first: () => setUp(fresh.next().value), again: () => setUp(sandbox) },
      ROUNDS,
    );
    reportInStarts(`setup of ${HARNESSES.length} harnesses`, ms.first, ms.node, 10);
    reportInStarts('the same again, with nothing to do', ms.again, ms.node);
  } finally {
    for (const home of homes) await home.dispose();
  }
}
