import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { makeFolder } from '../support/folders';
import { tracefix } from './tracefix';

test("a cut file in the probes' bytecode cache changes no verdict, and is written again", async () => {
  const root = makeFolder({ 'app.py': 'total = 1\nprint(totl)\n' });
  const env = { TRACEFIX_STATE_DIR: makeFolder() };
  const run = () => tracefix(root, ['run', '--provider', 'none', '--json', '--', 'python3', 'app.py'], { env });
  await run();
  const cache = path.join(env.TRACEFIX_STATE_DIR, 'probe-bytecode');
  const files = fs
    .readdirSync(cache, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.pyc'))
    .map((name) => path.join(cache, name));
  expect(files).not.toEqual([]);
  for (const file of files) fs.truncateSync(file, 40);
  expect((await run()).json.outcome).toBe('verified');
  expect(Math.max(...files.map((file) => fs.statSync(file).size))).toBeGreaterThan(40);
});
