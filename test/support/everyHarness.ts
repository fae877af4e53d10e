import { mkdirSync } from 'node:fs';
import { Disk, realFiles } from '../../src/connectors/disk/disk';
import { Draft } from '../../src/connectors/planning/draft';
import { HARNESSES } from '../../src/connectors/registry';
import { sitesOf } from '../../src/connectors/site';

/** Where a harness would be connected on a machine, which may be of another platform. */
export function siteOn(machine, harness) {
  return sitesOf(new Draft(machine, new Disk(realFiles)), harness)[0];
}

/** Makes every harness count as detected. */
export function addEveryHarness({ machine }) {
  for (const harness of HARNESSES) {
    // A root that another harness also makes proves nothing until the program has left something in it.
    for (const name of harness.wiring.isInstalled ? ['logs', 'tmp'] : [''])
      mkdirSync(siteOn(machine, harness).inRoot(name), { recursive: true });
  }
}
