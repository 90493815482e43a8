import { readdirSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { makeFolder } from '../support/folders';
import { tracefix } from './tracefix';

const files = { 'main.js': 'const total = 1;\nconsole.log(totla);\n', 'fine.js': '' };

test('compiled code is stored when a run needs more of it, and a damaged store is replaced', async () => {
  const [root, state] = [makeFolder(files), makeFolder()];
  const folder = path.join(state, 'compiled');
  const run = async (program: string) => {
    const args = ['run', '--provider', 'none', '--json', '--', 'node', program];
    const { json, stderr } = await tracefix(root, args, { env: { TRACEFIX_STATE_DIR: state } });
    expect(stderr).not.toMatch(/flag/i);
    const [name, ...others] = readdirSync(folder);
    expect(others).toEqual([]);
    const { size, mtimeMs } = statSync(path.join(folder, name));
    return { outcome: json.outcome, size, mtimeMs, file: path.join(folder, name) };
  };
  const passing = await run('fine.js');
  const fixing = await run('main.js');
  expect([passing.outcome, fixing.outcome]).toEqual(['no-failure', 'verified']);
  expect(fixing.size).toBeGreaterThan(passing.size);
  // V8 took every piece, or the file would have been written again.
  expect(await run('main.js')).toEqual(fixing);

  writeFileSync(fixing.file, 'damaged');
  const again = await run('main.js');
  expect(again.outcome).toBe('verified');
  expect(again.size).toBeGreaterThan(passing.size);
});

test('a failure that is printed at once is found, though the parsers load later', async () => {
  const root = makeFolder({
    log: 'Traceback (most recent call last):\n  File "a.py", line 1, in <module>\nKeyError: 1\n',
  });
  const { json } = await tracefix(root, ['run', '--provider', 'none', '--json', '--', 'cat', 'log']);
  expect(json.failure).toMatchObject({ type: 'KeyError', message: '1' });
});

test('the bundle reads a YAML file to find a mistake that fails nowhere', async () => {
  const root = makeFolder({
    'server.yaml': 'server:\n  retries: 3\n  timeoutSeconds: 5\n',
    'node_modules/yaml/index.js': 'exports.parse = () => ({ server: { retries: 3, timeoutSeconds: 5 } });\n',
    'main.js': `const config = require('yaml').parse(require('fs').readFileSync('server.yaml', 'utf8'));
const tries = ({ server }) => server.retreis ?? 1;
console.log(tries(config), config.server.timeout_seconds.toFixed(1));
`,
  });
  const { json } = await tracefix(root, ['run', '--provider', 'none', '--json', '--', 'node', 'main.js']);
  expect(json.patch).toMatch(/\+.*server\.retries \?\? 1[^]*\+.*timeoutSeconds/);
});
