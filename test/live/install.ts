import { join } from 'node:path';
import { cachedCondaPackage, cachedPackage } from '../../scripts/cachedPackage.mjs';
import type { Driver } from './driver';

/** Where a harness's program is, and the Node that it needs. Installs what the cache lacks. */
export function install(driver: Driver) {
  return {
    program: join(cachedPackage(driver.package, driver.version), 'node_modules', driver.program),
    nodeFolder: driver.node && join(cachedCondaPackage('nodejs', driver.node), 'bin'),
  };
}
