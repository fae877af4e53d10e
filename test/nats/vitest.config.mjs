import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.mjs';

export default defineConfig({
  test: {
    ...base.test,
    include: ['test/nats/*.test.ts'],
    exclude: [],
    // These need nats-server and openssl on PATH.
    setupFiles: ['test/support/isolate.ts'],
    maxWorkers: 4,
  },
});
