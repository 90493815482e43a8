import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/windows/**/*.test.ts'],
    setupFiles: ['test/support/setup.ts'],
    maxWorkers: 2,
    // These limits catch hangs on a busy machine; they are not speed targets.
    testTimeout: 300_000,
    hookTimeout: 120_000,
  },
});
