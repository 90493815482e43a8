import * as fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { repositoryRoot } from '../../scripts/commands';
import { makeFolder } from '../support/folders';
import { copyCheckout, expectBothTyposFixed, installTimeoutMs, run } from './installing';

test('the packed tarball gives the command, the library and its types', { timeout: installTimeoutMs }, async () => {
  const checkout = await copyCheckout();
  fs.symlinkSync(path.join(repositoryRoot, 'node_modules'), path.join(checkout, 'node_modules'), 'junction');
  const [{ filename, files }] = JSON.parse(await run(checkout, 'npm', 'pack', '--json'));
  const shipped: string[] = files.map((file: { path: string }) => file.path);
  expect(shipped.filter((name) => !name.startsWith('dist/') && name !== 'CHANGELOG.md').sort()).toEqual([
    'LICENSE',
    'README.md',
    'examples/node/typo.js',
    'examples/pack/agent.aip',
    'examples/pack/aipack.toml',
    'examples/pack/main.lua',
    'examples/python/typo.py',
    'package.json',
  ]);
  expect(shipped).toContain('dist/THIRD-PARTY-NOTICES.txt');

  const printType = `console.log(parseFailures('Traceback (most recent call last):\\n  File "a.py", line 1, in f\\nKeyError: 1\\n')[0]?.type);`;
  const consumer = makeFolder({
    'package.json': '{}',
    'required.cjs': `const { parseFailures } = require('tracefix');\n${printType}`,
    'example.mjs': fs.readFileSync(path.join(repositoryRoot, 'examples/library/fix-and-verify.mjs')),
    'typed.mts': `import { debug, parseFailures } from 'tracefix';
      export const patch: string | null = (await debug({ command: ['node'], onEvent: ({ kind }) => kind })).patch;
      export const message: string | undefined = parseFailures('')[0]?.message;
      // @ts-expect-error The declarations are real ones, not any.
      parseFailures(1);`,
  });
  await run(consumer, 'npm', 'install', '--offline', '--no-audit', path.join(checkout, filename));

  const tracefix = path.join(consumer, 'node_modules/.bin/tracefix');
  await expectBothTyposFixed(tracefix);
  expect(JSON.parse(await run(consumer, tracefix, 'demo', '--json')).outcome).toBe('verified');
  expect(await run(consumer, 'node', 'required.cjs')).toBe('KeyError\n');
  const broken = makeFolder({ 'app.js': 'const total = 1;\nconsole.log(totl);\n' });
  expect(await run(broken, 'node', path.join(consumer, 'example.mjs'), 'node', 'app.js')).toMatch(
    /Stage: verify[^]*ReferenceError[^]*\+console\.log\(total\);[^]*Judged again: verified/,
  );
  const nodeTypes = ['--types', 'node', '--typeRoots', path.join(repositoryRoot, 'node_modules/@types')];
  expect(
    await run(
      consumer,
      'tsc',
      '--noEmit',
      '--strict',
      '--module',
      'node20',
      '--lib',
      'es2023',
      ...nodeTypes,
      'typed.mts',
    ),
  ).toBe('');
});

// The global form is the one that npm gets wrong by itself, and it builds the same way as the local one.
