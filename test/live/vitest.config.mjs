import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.mjs';

export default defineConfig({
  test: {
    ...base.test,
    include: ['test/live/**/*.test.ts'],
    exclude: [],
    setupFiles: [...base.test.setupFiles, 'test/live/requireOffline.ts'],
    globalSetup: ['test/live/install.ts'],
    fileParallelism: false,
    testTimeout: 300_000,
  },
});
