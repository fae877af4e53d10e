import { defineConfig } from 'vitest/config';
import live from '../live/vitest.config.mjs';

export default defineConfig({
  test: {
    ...live.test,
    include: ['test/day/*.test.ts'],
    provide: JSON.parse(process.env.HARNESS_HUB_TEST_DAY ?? '{}'),
    disableConsoleIntercept: true,
    testTimeout: 3_600_000,
    expect: { ...live.test.expect, poll: { timeout: 60_000, interval: 200 } },
  },
});
