import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Where the suites keep the programs that they download. */
export const cacheFolder =
  process.env.HARNESS_HUB_TEST_CACHE ?? join(process.platform === 'win32' ? tmpdir() : '/var/tmp', 'harness-hub-cache');
