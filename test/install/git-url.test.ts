import * as fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { makeFolder } from '../support/folders';
import { copyCheckout, expectBothTyposFixed, installTimeoutMs, run } from './installing';

test('a global install from a git URL builds itself and fixes a typo', { timeout: installTimeoutMs }, async () => {
  const repository = await copyCheckout();
  const config = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgsign=false'].flatMap((entry) => [
    '-c',
    entry,
  ]);
  await run(repository, 'git', 'init', '--quiet');
  await run(repository, 'git', 'add', '--all');
  await run(repository, 'git', ...config, 'commit', '--quiet', '--no-verify', '--message', 'Snapshot');

  const prefix = makeFolder();
  await run(prefix, 'npm', 'install', '--global', '--prefix', prefix, `git+${pathToFileURL(repository).href}`);

  expect(fs.lstatSync(path.join(prefix, 'lib/node_modules/tracefix')).isDirectory()).toBe(true);
  await expectBothTyposFixed(path.join(prefix, 'bin/tracefix'));
});
