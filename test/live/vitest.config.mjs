import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.mjs';

const programs = JSON.parse(process.env.HARNESS_HUB_TEST_PROGRAMS ?? '{}');

export default defineConfig({
  test: {
    ...base.test,
    include: ['test/live/**/*.test.ts'],
    exclude: [],
    // A real harness needs the system's whole PATH.
    setupFiles: ['test/support/isolate.ts', 'test/live/requireOffline.ts'],
    // Tests see a cleared environment, so what `run.ts` installed is handed to them.
    provide: { installed: {}, ...programs },
    // The quick harnesses spend much of their time waiting. The others are too heavy to run side by side.
    maxWorkers: programs.isQuickRun ? 2 : 1,
    testTimeout: 1_200_000,
  },
});
