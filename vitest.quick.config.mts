import { defineConfig } from 'vitest/config';
import unit from './vitest.config.mts';

// The unit tests that need nothing but Node and the packages: no build, no Python, no git.
export default defineConfig({
  test: {
    ...unit.test,
    include: [
      'docs',
      'context/{budget-and-secrets,files,languages,locate,symbols}',
      'editor/{connection,first-use,inbox,kept-failures,log-and-chat,manifest,recipes,stored-formats,terminals,views}',
      'failures/*',
      'fixers/{transcript,model/fixer,model/reading,rules/registry,rules/spelling}',
      'hangs/{loops,masking,motions}',
      'patch/{edits,encodings,rebase}',
      'providers/{context,dialects,faults,replay,replies,tools}',
      'run/{file-systems,installs,programs}',
      'secrets/forms',
      'servers/parse-request',
      'system/{redaction,share-thread,state-folder,thread-calls,windows}',
      'verify/masking/{judge,patches,risks}',
    ].map((pattern) => `test/${pattern}.test.ts`),
  },
});
