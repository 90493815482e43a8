import { defineConfig } from 'vitest/config';

// Apart from the rest, because it downloads every development package again.
export default defineConfig({
  test: { include: ['test/install/git-url.test.ts'], setupFiles: ['test/support/setup.ts'] },
});
