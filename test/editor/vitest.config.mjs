import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.mjs';

/** The benchmark prints its own figures and asserts none. */
const BENCH = { include: ['bench/inEditor.ts'], reporters: ['dot'], disableConsoleIntercept: true };

export default defineConfig(({ mode }) => ({
  test: {
    ...base.test,
    include: ['test/editor/*.test.ts'],
    exclude: [],
    provide: { editor: JSON.parse(process.env.HARNESS_HUB_TEST_EDITOR) },
    reporters: ['verbose'],
    // Each step builds on the one before.
    bail: 1,
    fileParallelism: false,
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { ...base.test.expect, poll: { timeout: 40_000, interval: 200 } },
    ...(mode === 'bench' && BENCH),
  },
}));
