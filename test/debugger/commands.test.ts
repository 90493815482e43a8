import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { transformSync } from 'esbuild';
import { expect, test } from 'vitest';
import { makeFolder } from '../support/folders';
import { debugIn, makeProject, shop, valuesOf, where } from './sessions';

const typescript = `interface Order {
  count: number;
}

class Cart {
  total(order: Order): number {
    const cost: number = order.count * 5;
    return cost;
  }
}
console.log(new Cart().total({ count: 3 }));
export {};
`;

test.each([
  { command: 'node --import tsx src/app.ts', type: 'module' },
  { command: 'tsx src/app.ts', type: 'commonjs' },
  { command: 'node dist/app.js', type: 'commonjs' },
])('TypeScript lines go both ways under $command', async ({ command, type }) => {
  const { code, map } = transformSync(typescript, {
    loader: 'ts',
    format: 'cjs',
    sourcemap: true,
    sourcefile: '../src/app.ts',
  });
  const root = makeProject({
    'package.json': JSON.stringify({ type }),
    'src/app.ts': typescript,
    'dist/app.js': `${code}//# sourceMappingURL=app.js.map\n`,
    'dist/app.js.map': map,
  });
  const session = await debugIn(root, command);
  expect(where(session.status())).toMatch(/^entry app.ts:/);
  expect(await session.addBreakpoint({ kind: 'line', file: 'src/app.ts', line: 2 })).toMatchObject({ verified: false });
  await session.addBreakpoint({ kind: 'function', name: 'Cart.total' });
  expect(where(await session.resume('continue'))).toBe('breakpoint app.ts:7');
  expect(where(await session.resume('over'))).toBe('step app.ts:8');
  expect(valuesOf(await session.locals())).toMatchObject({ order: '{ count: 3 }', cost: '15' });
  expect((await session.stack()).slice(0, 2)).toMatchObject([
    { file: path.join(root, 'src/app.ts'), function: 'total' },
    { line: 11 },
  ]);
  expect(where(await session.resume('continue'))).toBe('exit 0');
});

test("WebAssembly that runs first, as Node's own type stripper does, is not the entry", async () => {
  // A module that exports one empty function, `f`.
  const bytes = '0061736d0100000001040160000003020100070501016600000a040102000b';
  const root = makeFolder({
    'node_modules/stripper/index.js': `new WebAssembly.Instance(new WebAssembly.Module(Buffer.from('${bytes}', 'hex'))).exports.f();`,
    'app.js': 'const count = 3;\nconsole.log(count);\n',
  });
  const session = await debugIn(root, 'node --require stripper app.js');
  expect(where(session.status())).toBe('entry app.js:1');
  await session.addBreakpoint({ kind: 'line', file: 'app.js', line: 2 });
  expect(where(await session.resume('continue'))).toBe('breakpoint app.js:2');
});

test('a breakpoint is hit in CommonJS whose types Node strips as it compiles', async () => {
  // Node 24's loader, for an older Node: it hands `_compile` the typed text and its format, and types become spaces.
  const loader = `const Module = require('module');
    Module.stripTypeScriptTypes = (code) => code.replaceAll(': number', '        ');
    Module._extensions['.ts'] = (module, file) =>
      module._compile(require('fs').readFileSync(file, 'utf8'), file, 'commonjs-typescript');`;
  const root = makeFolder({
    'node_modules/loader/index.js': loader,
    'app.ts': 'const count: number = 3;\nconsole.log(count);\n',
  });
  const session = await debugIn(root, 'node --require loader app.ts');
  await session.addBreakpoint({ kind: 'line', file: 'app.ts', line: 2 });
  expect(where(await session.resume('continue'))).toBe('breakpoint app.ts:2');
});

const javascriptTest = (header: string) => `${header}
test('throws', () => {
  expect(() => name(undefined)).toThrow();
});
test('names', async () => {
  const found = name({ name: 'John' });
  await null;
  expect(found).toBe('John');
});
`;
const javascriptName = 'function name(user) {\n  return user.name.toLowerCase();\n}\n';
const pythonName = 'def name(user):\n    return user["name"].lower()\n';

test.each([
  {
    command: 'npm test',
    source: 'user.js',
    files: {
      'package.json': '{ "scripts": { "test": "NODE_OPTIONS=--no-warnings jest" } }',
      'user.js': `${javascriptName}module.exports = { name };\n`,
      'user.test.js': javascriptTest("const { name } = require('./user');"),
    },
  },
  {
    command: 'vitest run',
    source: 'user.ts',
    files: {
      'user.ts': `export ${javascriptName}`,
      'user.test.ts': javascriptTest("import { expect, test } from 'vitest'; import { name } from './user';"),
    },
  },
  {
    command: 'PYTHONPATH=src pytest -q',
    source: 'src/user.py',
    files: {
      'src/user.py': pythonName,
      'test_user.py':
        'import pytest\nfrom user import name\ndef test_throws():\n    with pytest.raises(TypeError): name(None)\ndef test_names():\n    found = name({"name": "John"})\n\n    assert found == "John"\n',
    },
  },
  {
    command: 'python -m unittest',
    source: 'user.py',
    files: {
      'user.py': pythonName,
      'test_user.py':
        'import unittest\nfrom user import name\nclass Users(unittest.TestCase):\n    def test_a(self): self.assertRaises(TypeError, name, None)\n    def test_b(self):\n        found = name({"name": "John"})\n\n        self.assertEqual(found, "John")\n',
    },
  },
])('$command stops in the code under test, and at the assertion that fails', async ({ command, source, files }) => {
  const session = await debugIn(makeProject(files as unknown as Record<string, string>), command);
  await session.addBreakpoint({ kind: 'line', file: source, line: 2, condition: 'user' });
  await session.addBreakpoint({ kind: 'exception', caught: false, uncaught: true });
  expect(where(await session.resume('continue'))).toBe(`breakpoint ${path.basename(source)}:2`);
  expect(valuesOf(await session.locals()).user).toContain('John');
  expect(where(await session.resume('continue'))).toMatch(/^exception \S*test\S*:8$/);
  expect(valuesOf(await session.locals()).found).toContain('john');
  expect(where(await session.resume('continue'))).toBe('exit 1');
});

test('unittest stops at a subtest that fails, with its values', async () => {
  const source = `import unittest
class Sizes(unittest.TestCase):
    def test_small(self):
        for size in (1, 5):
            with self.subTest(size):
                self.assertLess(size, 3)
`;
  const session = await debugIn(makeFolder({ 'test_sizes.py': source }), 'python -m unittest');
  await session.addBreakpoint({ kind: 'exception', caught: false, uncaught: true });
  expect(where(await session.resume('continue'))).toBe('exception test_sizes.py:5');
  expect(valuesOf(await session.locals()).size).toBe('5');
  expect(where(await session.resume('continue'))).toBe('exit 1');
});

test('an ES module stops at its uncaught error, and not at a rejection that it handles', async () => {
  const app = `import { readFileSync } from 'node:fs';
async function load(name) {
  return readFileSync(name);
}
await load('first').catch(() => {});
await load('second');
`;
  const session = await debugIn(makeFolder({ 'app.mjs': app }), ['node', 'app.mjs']);
  await session.addBreakpoint({ kind: 'exception', caught: false, uncaught: true });
  expect(where(await session.resume('continue'))).toBe('exception app.mjs:3');
  expect(valuesOf(await session.locals())).toEqual({ name: '"second"' });
  expect(where(await session.resume('continue'))).toBe('exit 1');
});

test('Node steps over a require, bounds a huge array, calls no getter, and pauses while idle', async () => {
  const app = `const { big } = require('./data');\nconst trap = { get bad() { process.exit(9); } };\nsetInterval(() => {}, 1e6);\n`;
  const root = makeFolder({ 'app.js': app, 'data.js': 'exports.big = new Array(1e6).fill(1);\n' });
  const session = await debugIn(root, ['node', 'app.js']);
  expect(where(await session.resume('over'))).toBe('step app.js:2');
  expect(where(await session.resume('over'))).toBe('step app.js:3');
  const [big, trap] = await session.locals();
  expect(await session.members(big?.objectId ?? '')).toHaveLength(101);
  expect(await session.members(trap?.objectId ?? '')).toMatchObject([{ name: 'bad', type: 'accessor' }]);
  await session.resume('continue', { waitMs: 0 });
  expect(await session.pause()).toMatchObject({ state: 'paused', reason: 'pause' });
  expect(await session.evaluate('process.pid')).toMatchObject({ value: String(session.pid) });
});

test('other commands are refused before they run', async () => {
  const root = makeFolder(shop);
  await expect(debugIn(root, 'go run .')).rejects.toMatchObject({ code: 'not-debuggable' });
  await expect(debugIn(root, 'python -I app.py')).rejects.toMatchObject({ code: 'not-debuggable' });
});

test('a Python without debugpy borrows that of the extension, and installs none without a yes', async () => {
  const root = makeFolder(shop);
  const python = (code: string) => execFileSync('python', ['-c', code], { cwd: root, encoding: 'utf8' }).trim();
  const debugpy = python('import venv, debugpy; venv.create("bare", symlinks=True); print(debugpy.__path__[0])');
  const command = [path.join(root, 'bare/bin/python'), 'app.py'];
  const asked: string[] = [];
  const approveInstall = async (line: string) => asked.push(line) < 0;
  const { HOME } = process.env;
  process.env.HOME = root;
  const refused = debugIn(root, command, { debugpy: { approveInstall } }).finally(() => (process.env.HOME = HOME));
  await expect(refused).rejects.toMatchObject({
    code: 'debugpy-missing',
    nextStep: expect.stringMatching(/--target \S+ debugpy$/),
  });
  expect(asked).toEqual([expect.stringMatching(/pip install .*debugpy$/)]);

  mkdirSync(path.join(root, 'extension/bundled/libs'), { recursive: true });
  symlinkSync(debugpy, path.join(root, 'extension/bundled/libs/debugpy'));
  const session = await debugIn(root, command, { debugpy: { extensionFolders: [path.join(root, 'extension')] } });
  expect(where(session.status())).toBe('entry app.py:1');
});
