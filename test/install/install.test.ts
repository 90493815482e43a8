import { execFile } from 'node:child_process';
import * as fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { repositoryRoot } from '../../scripts/commands';
import { makeFolder } from '../support/folders';

const installTimeoutMs = 400_000;

async function run(cwd: string, program: string, ...args: string[]) {
  const { stdout } = await promisify(execFile)(program, args, { cwd, timeout: installTimeoutMs }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

/** The working tree without what git ignores. npm builds there, so the checkout's dist/ is left alone. */
async function copyCheckout() {
  const copy = makeFolder();
  const listing = await run(repositoryRoot, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const name of listing.split('\0').filter(Boolean)) {
    const source = path.join(repositoryRoot, name);
    if (fs.existsSync(source)) fs.cpSync(source, path.join(copy, name));
  }
  return copy;
}

async function expectTypoFixed(tracefix: string, runtime: string, example: string, printed: string) {
  const name = path.basename(example);
  const project = makeFolder({ [name]: fs.readFileSync(path.join(repositoryRoot, 'examples', example)) });
  const output = await run(project, tracefix, 'run', '--provider', 'none', '--json', '--apply', '--', runtime, name);
  expect(JSON.parse(output)).toMatchObject({ outcome: 'verified', applied: true, usage: { modelCalls: 0 } });
  expect(await run(project, runtime, name)).toBe(printed);
}

async function expectBothTyposFixed(tracefix: string) {
  await expectTypoFixed(tracefix, 'python3', 'python/typo.py', 'Total: 33.84\n');
  await expectTypoFixed(tracefix, 'node', 'node/typo.js', 'Running time: 5 min 42 s\n');
}

test('the packed tarball gives the command, the library and its types', { timeout: installTimeoutMs }, async () => {
  const checkout = await copyCheckout();
  fs.symlinkSync(path.join(repositoryRoot, 'node_modules'), path.join(checkout, 'node_modules'), 'junction');
  const [{ filename, files }] = JSON.parse(await run(checkout, 'npm', 'pack', '--json'));
  const shipped: string[] = files.map((file: { path: string }) => file.path);
  expect(shipped.filter((name) => !name.startsWith('dist/') && name !== 'CHANGELOG.md').sort()).toEqual([
    'LICENSE',
    'README.md',
    'examples/node/typo.js',
    'examples/python/typo.py',
    'package.json',
  ]);
  expect(shipped).toContain('dist/THIRD-PARTY-NOTICES.txt');

  const printType = `console.log(parseFailures('Traceback (most recent call last):\\n  File "a.py", line 1, in f\\nKeyError: 1\\n')[0]?.type);`;
  const consumer = makeFolder({
    'package.json': '{}',
    'required.cjs': `const { parseFailures } = require('tracefix');\n${printType}`,
    'imported.mjs': `import { parseFailures } from 'tracefix';\n${printType}`,
    'typed.mts': `import { parseFailures } from 'tracefix';
      export const message: string | undefined = parseFailures('')[0]?.message;
      // @ts-expect-error The declarations are real ones, not any.
      parseFailures(1);`,
  });
  await run(consumer, 'npm', 'install', path.join(checkout, filename));

  const tracefix = path.join(consumer, 'node_modules/.bin/tracefix');
  await expectBothTyposFixed(tracefix);
  expect(JSON.parse(await run(consumer, tracefix, 'demo', '--provider', 'none', '--json')).outcome).toBe('verified');
  expect(await run(consumer, 'node', 'required.cjs')).toBe('KeyError\n');
  expect(await run(consumer, 'node', 'imported.mjs')).toBe('KeyError\n');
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
