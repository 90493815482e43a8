import { readFileSync } from 'node:fs';
import path from 'node:path';
import { transformSync } from 'esbuild';
import { expect, test } from 'vitest';
import { findHang } from '../../src/debugger/hangs';
import { makeFolder, snapshotFolder, type Files } from '../support/folders';
import { isAlive } from '../verify/processes';

const never = new AbortController().signal;

function find(files: Files | string, line: string, signal = never) {
  const root = typeof files === 'string' ? files : makeFolder(files);
  return findHang(
    { command: { kind: 'shell', line }, cwd: root, env: {} },
    { root, timeoutMs: 100_000, patienceMs: 3000 },
    signal,
  );
}

const at = (name: string, line: number) => ({ file: expect.stringMatching(new RegExp(`/${name}$`)), line });

test('a Python deadlock names both threads, and changes no file', async () => {
  const root = makeFolder({
    'main.py': `import threading
a, b, both = threading.Lock(), threading.Lock(), threading.Barrier(2)
def take(first, second, password):
    with first:
        both.wait()
        with second:
            pass
threads = [threading.Thread(target=take, args=(*pair, "hunter2hunter2")) for pair in ((a, b), (b, a))]
for thread in threads: thread.start()
for thread in threads: thread.join()
`,
  });
  const before = snapshotFolder(root);
  const report = await find(root, 'PYTHONPATH=. python3 main.py');
  expect(report).toMatchObject({ hung: true, kind: 'deadlock', location: at('main.py', 6) });
  expect(report.threads.map(({ state }) => state)).toEqual(['blocked', 'blocked', 'waiting']);
  expect(JSON.stringify(report)).not.toContain('hunter2hunter2"');
  expect(snapshotFolder(root)).toEqual(before);
});

test('a stuck asyncio task is found under pytest', async () => {
  const source = `import asyncio
async def consume(queue):
    return await queue.get()
async def both():
    await asyncio.gather(consume(asyncio.Queue()))
def test_consume():
    asyncio.run(both())
`;
  const report = await find({ 'test_queue.py': source }, 'python3 -m pytest -q');
  expect(report).toMatchObject({ hung: true, kind: 'wait', location: at('test_queue.py', 3) });
  expect(report.threads[0].kind).toBe('task');
});

test.each([
  ['main.py', 'python3', 'import re\nfor text in ["a", "a" * 80 + "b"]:\n    re.match(r"(a+)+$", text)\n'],
  ['main.js', 'node', 'for (const text of ["a", "a".repeat(80) + "b"]) {\n\n  /(a+)+$/.test(text);\n}\n'],
])('a pattern that backtracks for ever is found in %s', async (file, program, source) => {
  const report = await find({ [file]: source }, `${program} ${file}`);
  expect(report).toMatchObject({
    kind: 'busy-loop',
    location: at(file, 3),
    summary: expect.stringContaining('regular'),
  });
});

test('a busy loop behind npm is found at its TypeScript line, with its variables, and is ended', async () => {
  const source = `import { writeFileSync } from 'node:fs';
interface Row {
  size: number;
}
writeFileSync('pid', String(process.pid));
function total(rows: Row[]): number {
  let [index, sum] = [0, 0];
  while (index < rows.length) sum += rows[index].size;
  return sum;
}
total([{ size: 1 }]);
`;
  const root = makeFolder({
    'src/main.ts': source,
    'dist/main.mjs': transformSync(source, { loader: 'ts', sourcemap: 'inline', sourcefile: '../src/main.ts' }).code,
    'package.json': '{ "scripts": { "start": "NODE_OPTIONS=--no-warnings node dist/main.mjs" } }',
  });
  const report = await find(root, 'npm start');
  expect(report).toMatchObject({ kind: 'busy-loop', location: at('src/main.ts', 8) });
  expect(report.threads[0].variables).toMatchObject({ index: '0' });
  expect(isAlive(Number(readFileSync(path.join(root, 'pid'), 'utf8')))).toBe(false);
});

test('a promise that never settles is found, with the handle that keeps Node alive', async () => {
  const source = 'setInterval(() => {}, 1000);\nconst load = () => new Promise(() => {});\nawait load();\n';
  expect(await find({ 'main.mjs': source }, 'node main.mjs')).toMatchObject({
    kind: 'wait',
    location: at('main.mjs', 3),
    handles: ['interval of 1000 ms from main.mjs:1'],
  });
});

test.each([
  ['main.py', 'python3', 'import time\nleft = 25\nwhile left > 0:\n    time.sleep(0.2)\n    left -= 1\n'],
  ['main.mjs', 'node', 'for (let i = 0; i < 25; i++) await new Promise((done) => setTimeout(done, 200));\n'],
])('a silent, slow %s is left to finish', async (file, program, source) => {
  expect(await find({ [file]: source }, `${program} ${file}`)).toMatchObject({
    hung: false,
    kind: 'finished',
    failure: null,
  });
});

test('a missing folder or program is a clear error', async () => {
  const root = makeFolder();
  const run = (cwd: string) =>
    findHang(
      { command: { kind: 'argv', argv: ['no-such-program'] }, cwd, env: {} },
      { root, timeoutMs: 60_000 },
      never,
    );
  await expect(run(root)).rejects.toMatchObject({ code: 'command-not-started' });
  await expect(run(path.join(root, 'gone'))).rejects.toMatchObject({ code: 'no-folder' });
});
