import * as fs from 'node:fs';
import path from 'node:path';
import { buildSync, transformSync } from 'esbuild';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { locateFailure } from '../../src/context/locate';
import { parsePrintedPath } from '../../src/context/paths/printed-path';
import { makeFailure, parseFailures, type FrameParts, type Language } from '../../src/failures';
import { run } from '../fixers/rules/run-rules';
import { makeFolder, writeFiles } from '../support/folders';
import { failureAt } from './support';

const locate = (root: string, frame: FrameParts, language: Language = 'python') =>
  locateFailure(failureAt(language, frame), { roots: [root] });

describe('a path from elsewhere', () => {
  test.each([
    '/app/src/my cart.js',
    '/home/runner/work/shop/shop/src/my cart.js',
    'C:\\Users\\Zoë\\Shop\\SRC\\My Cart.js',
    '/mnt/c/Users/zoe/shop/src/my cart.js',
    '\\\\wsl.localhost\\Ubuntu\\home\\zoe\\src\\my cart.js',
    'file:///C:/shop/src/my%20cart.js',
    'vscode-remote://ssh-remote%2Bbox/srv/src/my%20cart.js',
    '~/no-such-folder/src/my cart.js',
    'webpack:///./src/my cart.js?abcd',
    'webpack://shop/./src/my cart.js',
    'webpack-internal:///(app-pages-browser)/./src/my cart.js',
    'http://localhost:5173/src/my%20cart.js?t=17',
    'http://localhost:5173/@fs/srv/shop/src/my%20cart.js',
    '..\\src\\my cart.js',
  ])('%s', async (file) => {
    const root = makeFolder({ 'src/my cart.js': 'a();\nb();\n', 'old/my cart.js': 'a();\nb();\n' });
    const located = await locate(root, { file, line: 2, column: 1, library: false }, 'javascript');
    expect(located).toMatchObject({ kind: 'found', root, path: 'src/my cart.js', line: 2 });
  });

  test('is translated between Windows and WSL', () => {
    expect(parsePrintedPath({ file: '/mnt/c/a/b.py' }, 'python', 'win32')?.absolute).toBe('c:\\a\\b.py');
    expect(parsePrintedPath({ file: 'D:\\a\\b.py' }, 'python', 'linux')?.absolute).toBe('/mnt/d/a/b.py');
    expect(parsePrintedPath({ file: '\\\\wsl$\\Ubuntu\\home\\b.py' }, 'python', 'linux')?.absolute).toBe('/home/b.py');
  });

  test('may start with ~', async () => {
    const root = makeFolder({ 'a/x.py': 'x\n', 'b/project/a/x.py': 'x\n' });
    vi.stubEnv('HOME', path.dirname(root));
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(await locate(root, { file: '~/project/a/x.py', line: 1 })).toMatchObject({ path: 'a/x.py' });
  });

  test("is found by Java's package", async () => {
    const root = makeFolder({
      'Cart.java': 'class Cart {}\n',
      'src/main/java/com/shop/Cart.java': 'package com.shop;\n',
      'src/main/java/com/bank/Cart.java': 'package com.bank;\n',
    });
    const at = (name: string) => locate(root, { file: 'Cart.java', line: 1, function: name }, 'java');
    expect(await at('app//com.shop.Cart$Line.total')).toMatchObject({ path: 'src/main/java/com/shop/Cart.java' });
    expect(await at('Cart.total')).toMatchObject({ path: 'Cart.java' });
    expect(await at('org.vendor.Cart.total')).toEqual({ kind: 'none' });
  });

  test("is found by a Go test's name", async () => {
    const root = makeFolder({ 'a_test.go': 'func TestSum() {}\n', 'price/a_test.go': 'func TestRound() {}\n' });
    const frames = [{ file: 'a_test.go', line: 1 }];
    const failure = makeFailure({ language: 'go', type: null, message: 'wrong', test: 'TestRound/up', frames });
    expect(await locateFailure(failure, { roots: [root], cwd: root })).toMatchObject({ path: 'price/a_test.go' });
  });
});

describe('twins', () => {
  const twins = { 'api/main.py': 'serve()\n', 'worker/main.py': 'work()\n' };

  test('are told apart by the quoted line, even from a folder named like the mount point', async () => {
    const root = makeFolder({ ...twins, 'app/main.py': 'other()\n' });
    expect(await locate(root, { file: '/app/main.py', line: 1, source: 'work()' })).toMatchObject({
      path: 'worker/main.py',
    });
  });

  test('are told apart by the other frames', async () => {
    const root = makeFolder({ ...twins, 'worker/jobs.py': 'run()\n' });
    const failure = failureAt('python', { file: '/srv/jobs.py', line: 1 }, { file: '/srv/main.py', line: 1 });
    expect(await locateFailure(failure, { roots: [root] })).toMatchObject({ path: 'worker/main.py' });
  });

  test('are offered as a choice when they fit equally, across roots', async () => {
    const root = makeFolder(twins);
    const roots = [path.join(root, 'api'), path.join(root, 'worker')];
    const at = (file: string, cwd?: string) => locateFailure(failureAt('python', { file, line: 1 }), { roots, cwd });
    expect(await at('/srv/main.py')).toEqual({
      kind: 'ambiguous',
      choices: roots.map((root) => ({ root, path: 'main.py', line: 1 })),
    });
    expect(await at('main.py')).toMatchObject({ kind: 'ambiguous' });
    expect(await at('/srv/worker/main.py')).toMatchObject({ root: roots[1] });
    expect(await at('main.py', roots[0])).toMatchObject({ root: roots[0] });
  });

  test('with only a name in common are not matched', async () => {
    const located = await locate(makeFolder(twins), { file: '/srv/billing/main.py', line: 1, source: 'bill()' });
    expect(located).toEqual({ kind: 'none' });
  });
});

describe('the quoted line', () => {
  test('is followed when it has moved, in unsaved text too', async () => {
    const root = makeFolder({ 'a.py': 'boom()\n' });
    const overlay = new Map([[path.join(root, 'a.py'), '# new\n\n    boom()\n']]);
    const failure = failureAt('python', { file: path.join(root, 'a.py'), line: 1, source: 'boom()' });
    expect(await locateFailure(failure, { roots: [root], overlay })).toMatchObject({
      line: 3,
      notes: ['Line 1 of a.py has moved to line 3.'],
    });
  });

  test('is reported when it is gone', async () => {
    const located = await locate(makeFolder({ 'shop/a.py': 'fixed()\n' }), {
      file: '/srv/shop/a.py',
      line: 9,
      source: 'boom()',
    });
    expect(located).toMatchObject({ path: 'shop/a.py', line: 1, notes: [expect.stringContaining('is gone')] });
  });
});

describe('the edge of the workspace', () => {
  test('a real file outside is not matched to its namesake, unless an outer frame is inside', async () => {
    const root = makeFolder({ 'a.py': 'x\n', 'main.py': 'x\n', '../other/a.py': 'x\n' });
    const outside = { file: path.join(root, '../other/a.py'), line: 1 };
    expect(await locate(root, outside)).toEqual({ kind: 'outside', file: outside.file });
    const failure = failureAt('python', { file: path.join(root, 'main.py'), line: 1 }, outside);
    expect(await locateFailure(failure, { roots: [root] })).toMatchObject({
      path: 'main.py',
      notes: [expect.stringContaining('outside')],
    });
  });

  test('links are resolved both ways', async () => {
    const root = makeFolder({ 'a.py': 'x\n', '../private.py': 'x\n' });
    const alias = path.join(root, '../alias');
    fs.symlinkSync(root, alias);
    fs.symlinkSync('../private.py', path.join(root, 'link.py'));
    expect(await locate(alias, { file: path.join(root, 'a.py'), line: 1 })).toMatchObject({
      root: alias,
      path: 'a.py',
    });
    expect(await locate(root, { file: path.join(root, 'link.py'), line: 1 })).toMatchObject({ kind: 'outside' });
  });

  test.each(['<string>', '.env', 'node_modules/x/a.js', 'a\0.py', '', '/', `${'a/'.repeat(9_000)}a.py`])(
    '%#: no place',
    async (file) => {
      const root = makeFolder({ 'a.py': 'x\n', '.env': 'A=1\n', 'node_modules/x/a.js': 'x\n' });
      expect(await locate(root, { file, line: 1, library: false })).toEqual({ kind: 'none' });
    },
  );

  test('a file that exists only in the editor is found', async () => {
    const root = makeFolder();
    const file = path.join(root, 'n.ipynb.cell-3.py');
    const located = await locateFailure(failureAt('python', { file, line: 1 }), {
      roots: [root],
      overlay: new Map([[file, 'x\n']]),
    });
    expect(located).toMatchObject({ path: 'n.ipynb.cell-3.py' });
  });
});

describe('build output', () => {
  const source = `interface Row {\n  id: number;\n}\n\nfunction load(row?: Row) {\n  return row!.id;\n}\nload();\n`;

  function crash(sourcemap: 'linked' | 'inline' | 'external', sourcesContent = true) {
    const root = makeFolder({ 'src/a.ts': source, '.gitignore': 'dist\n' });
    buildSync({ absWorkingDir: root, entryPoints: ['src/a.ts'], outdir: 'dist', sourcemap, sourcesContent });
    const { output } = run(root, ['node', 'dist/a.js']);
    return { root, locate: (text = output) => locateFailure(parseFailures(text)[0], { roots: [root] }), output };
  }

  test.each(['linked', 'inline', 'external'] as const)('is mapped to its source: %s map', async (kind) => {
    const { root, locate, output } = crash(kind);
    const expected = { kind: 'found', root, path: 'src/a.ts', line: 6, column: 15, notes: [] };
    expect(await locate()).toEqual(expected);
    expect(await locate(output.replaceAll(root, '/srv'))).toEqual(expected);
  });

  test('a stale map is noticed by its content, and the line followed', async () => {
    const { root, locate } = crash('linked');
    writeFiles(root, { 'src/a.ts': `// one\n// two\n${source}` });
    expect(await locate()).toMatchObject({
      line: 8,
      notes: [expect.stringContaining('out of date'), expect.stringContaining('moved')],
    });
  });

  test('a stale map is noticed by its age', async () => {
    const { root, locate } = crash('linked', false);
    fs.utimesSync(path.join(root, 'dist/a.js.map'), 1, 1);
    expect(await locate()).toMatchObject({ line: 6, notes: [expect.stringContaining('out of date')] });
  });

  test('with a damaged map, or none, the source is estimated', async () => {
    const { root, locate } = crash('linked');
    const expected = { path: 'src/a.ts', notes: [expect.stringContaining('estimate')] };
    writeFiles(root, { 'dist/a.js.map': '{"version":' });
    expect(await locate()).toMatchObject(expected);
    fs.rmSync(path.join(root, 'dist'), { recursive: true });
    expect(await locate()).toMatchObject(expected);
  });

  test('a map cannot lead out of the project', async () => {
    const { code } = transformSync('boom();', { sourcemap: 'inline', sourcefile: '../private.ts' });
    const root = makeFolder({ 'a.js': code, '../private.ts': 'boom();' });
    expect(await locate(root, { file: 'a.js', line: 1 }, 'javascript')).toMatchObject({
      path: 'a.js',
      notes: [expect.stringContaining('build output')],
    });
  });
});

test('locating loads no parser', () => {
  const entryPoints = [path.join(__dirname, '../../src/context/locate.ts')];
  const { metafile } = buildSync({
    entryPoints,
    bundle: true,
    write: false,
    metafile: true,
    platform: 'node',
    packages: 'external',
  });
  const inputs = Object.keys(metafile.inputs);
  expect(inputs).toContain('src/context/paths/source-map.ts');
  expect(inputs).not.toContain('src/languages/syntax.ts');
});
