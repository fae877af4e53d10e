import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/live/**', 'test/editor/**', 'test/nats/**', 'test/stress/**', 'test/day/**'],
    setupFiles: ['test/support/isolate.ts', 'test/support/narrowPath.ts'],
    // A process per file: a thread could not have a home of its own.
    pool: 'forks',
    // Most tests wait on processes, so even two cores keep this many busy.
    maxWorkers: 3,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { requireAssertions: true, poll: { timeout: 20_000 } },
  },
});
