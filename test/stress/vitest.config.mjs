import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.mjs';

export default defineConfig({
  test: {
    ...base.test,
    include: ['test/stress/*.test.ts'],
    exclude: [],
    // The tests' own environment is cleared.
    provide: { soakEvents: Number(process.env.SOAK_EVENTS ?? 100_000), outerMounts: process.env.OUTER_MOUNTS },
    // Deadlines are measured, so one file must not slow another.
    maxWorkers: 1,
    testTimeout: 120_000,
  },
});
