import { defineConfig } from 'vitest/config';

// Tests reach no network, and Node reads these certificates at each of its many starts.
delete process.env.NODE_EXTRA_CA_CERTS;

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: [
      'test/cases/**',
      'test/host/**',
      'test/journeys/**',
      'test/live/**',
      'test/screenshot/**',
      'test/windows/**',
      'test/install/git-url.test.ts',
    ],
    // The default leaves a core idle, which is half of a small machine.
    maxWorkers: '100%',
    experimental: { fsModuleCache: true },
    setupFiles: ['test/support/setup.ts'],
    // Many tests run real programs. These limits catch hangs; they are not speed targets.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
