import { defineConfig } from 'vitest/config';

// Tests reach no network, and Node reads these certificates at each of its many starts.
delete process.env.NODE_EXTRA_CA_CERTS;

export default defineConfig({
  test: {
    include: [`${process.env.TRACEFIX_JOURNEYS ?? 'test/journeys'}/**/*.test.ts`],
    setupFiles: ['test/support/setup.ts'],
    // Each file runs a whole editor and a browser, which keep about one core busy.
    maxWorkers: 2,
    // These limits catch hangs on a busy machine; they are not speed targets.
    testTimeout: 240_000,
    hookTimeout: 240_000,
    expect: { poll: { timeout: 60_000, interval: 100 } },
  },
});
