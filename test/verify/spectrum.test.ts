import * as fs from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { transformSync } from 'esbuild';
import { describe, expect, it } from 'vitest';
import { pythonToolsBin } from '../../scripts/tools-folder';
import type { Spectrum } from '../../src/context';
import { Verifier } from '../../src/verify/verifier';
import { openContext } from '../../src/engine/context';
import { findSuspects } from '../../src/engine/models/suspects';
import { Repair } from '../../src/engine/repair';
import { makeFailure } from '../../src/failures';
import { padding } from '../context/support';
import { makeFolder, snapshotFolder, type Files } from '../support/folders';

const { signal } = new AbortController();
const python = path.join(pythonToolsBin, 'python');
const modules = path.resolve(__dirname, '../../node_modules');

async function search(files: Files, argv: string[], description?: string) {
  const root = makeFolder(files);
  if (argv.some((word) => word.startsWith('node_modules'))) fs.symlinkSync(modules, path.join(root, 'node_modules'));
  const before = snapshotFolder(root);
  const project = { root, overlay: new Map() };
  const goal = { project, recipe: { command: { kind: 'argv', argv }, cwd: root, env: {} }, failure: null } as const;
  const verifier = new Verifier();
  try {
    const printed = (await verifier.reproduce(goal, signal)).run?.failures[0];
    const failure = printed ?? makeFailure({ language: 'unknown', type: null, message: description ?? '', frames: [] });
    const given =
      description === undefined
        ? { failure }
        : { failure: { ...failure, text: description }, origin: 'description' as const };
    const request = { ...goal, ...given, cwd: root };
    const context = await openContext(request, {}, signal);
    const suspects = await findSuspects(new Repair(request, context, verifier, goal, failure));
    expect(snapshotFolder(root)).toEqual(before);
    return suspects.spectrum;
  } finally {
    await verifier.dispose();
  }
}

/** For each test, whether it failed and which of the two branches of `price` it took. */
function branches(spectrum: Spectrum | undefined, file: string, [coupon, plain]: readonly [number, number]) {
  return spectrum?.tests.map(({ failed, lines }) => {
    const taken = [lines.get(file)?.has(coupon) && 'coupon', lines.get(file)?.has(plain) && 'plain'];
    return [failed ? 'failed' : 'passed', ...taken.filter(Boolean)].join(' ');
  });
}

const both = ['passed plain', 'failed coupon'];

describe('Python', () => {
  const shop = 'def price(total, coupon):\n    if coupon:\n        return total + coupon\n    return total\n';
  const pytestFile = `from shop import price
def test_plain():
    assert price(9, 0) == 9
def test_coupon():
    assert price(9, 2) == 7
`;
  const unittestFile = `import unittest
from shop import price
class Prices(unittest.TestCase):
    def test_a(self):
        self.assertEqual(price(9, 0), 9)
    def test_b(self):
        with self.subTest():
            self.assertEqual(price(9, 2), 7)
    @unittest.skip("later")
    def test_c(self):
        pass
`;
  // Lines are traced before 3.12, and monitored from then on.
  const versions = path.join(homedir(), '.pyenv', 'versions');
  const others = (fs.existsSync(versions) ? fs.readdirSync(versions) : []).filter((name) =>
    /^3\.(9|12|13)\./.test(name),
  );
  const pythons = [python, ...others.map((name) => path.join(versions, name, 'bin', 'python'))];

  it.each(pythons)('tells the tests of unittest apart with %s', async (interpreter) => {
    const spectrum = await search({ 'shop.py': shop, 'test_shop.py': unittestFile }, [interpreter, '-m', 'unittest']);
    expect(branches(spectrum, 'shop.py', [3, 4])).toEqual(both);
    expect(spectrum?.loading.get('shop.py')).toContain(1);
  });

  it.each(pythons)('sees where a script raised an error that it hid, with %s', async (interpreter) => {
    const files = {
      'shop.py': `${shop}def safely():\n    try:\n        return price("9", 2)\n    except TypeError:\n        return 0\n`,
      'main.py': 'import shop\nprint(shop.safely())\n',
    };
    const spectrum = await search(files, [interpreter, 'main.py'], 'the price is wrong');
    expect(branches(spectrum, 'shop.py', [3, 4])).toEqual(['failed coupon']);
    expect([...(spectrum?.tests[0]?.raised?.get('shop.py') ?? [])]).toEqual([3]);
  });

  it("finds passing tests in pytest's suite when the command names only the failing one", async () => {
    const long = `${shop.replace('    if', '    audit()\n    if')}def audit():\n${padding((index) => `    step = ${index}`, 130)}`;
    const argv = [python, '-m', 'pytest', 'test_shop.py::test_coupon'];
    const spectrum = await search({ 'shop.py': long, 'test_shop.py': pytestFile }, argv);
    expect(branches(spectrum, 'shop.py', [4, 5])).toEqual(['failed coupon', 'passed plain']);
  });

  it('counts what a child process runs towards the test that started it', async () => {
    const test = `import subprocess, sys, unittest
class Cli(unittest.TestCase):
    def test_cli(self):
        self.assertEqual(subprocess.check_output([sys.executable, "-c", "import shop; print(shop.price(9, 2))"]), b"7")
`;
    const spectrum = await search({ 'shop.py': shop, 'test_cli.py': test }, [python, '-m', 'unittest']);
    expect(branches(spectrum, 'shop.py', [3, 4])).toEqual(['failed coupon']);
  });

  it('runs nothing more when the traceback names the line', async () => {
    expect(await search({ 'main.py': 'def f():\n    return totl\nf()\n' }, [python, 'main.py'])).toBeUndefined();
  });
});

describe('JavaScript', () => {
  const body = '{\n  if (coupon) {\n    return total + coupon;\n  }\n  return total;\n}';
  const shop = `exports.price = function (total, coupon) ${body};\n`;
  const typed = `interface Unused {\n  a: 1;\n}\n\nexport function price(total: number, coupon: number): number ${body}\n`;
  const cases = "it('plain', () => assert.equal(price(9, 0), 9));\nit('coupon', () => assert.equal(price(9, 2), 7));\n";
  const test = `const assert = require('node:assert');\nconst { price } = require('./shop');\n${cases}`;
  const mocha = ['node', 'node_modules/mocha/bin/mocha.js', 'shop.test.js'];

  it.each([
    ['mocha', mocha, ''],
    ['jest', ['node', 'node_modules/jest/bin/jest.js'], ''],
    ['node:test', ['node', '--test'], "const { it } = require('node:test');\n"],
  ])('tells the tests of %s apart', async (_runner, argv, head) => {
    const spectrum = await search({ 'package.json': '{}', 'shop.js': shop, 'shop.test.js': head + test }, argv);
    expect(branches(spectrum, 'shop.js', [3, 5])).toEqual(both);
  });

  it('tells the tests of vitest apart, in lines of the TypeScript', async () => {
    const imports = "import { assert, it } from 'vitest';\nimport { price } from './shop';\n";
    const files = { 'package.json': '{}', 'shop.ts': typed, 'shop.test.ts': imports + cases };
    const spectrum = await search(files, ['node', 'node_modules/vitest/vitest.mjs', 'run']);
    expect(branches(spectrum, 'shop.ts', [7, 9])).toEqual(both);
  });

  it("drops mocha's filter to find passing tests", async () => {
    const long = `${shop.replace('{\n', '{ audit();\n')}function audit() {\n${padding((index) => `  Math.abs(${index});`, 130)}}\n`;
    const files = { 'package.json': '{}', 'shop.js': long, 'shop.test.js': test };
    const spectrum = await search(files, [...mocha, '--grep', 'coupon']);
    expect(branches(spectrum, 'shop.js', [3, 5])).toEqual(['failed coupon', 'passed plain']);
  });

  it("follows a plain script's source map to its source", async () => {
    const built = transformSync(typed, { loader: 'ts', format: 'cjs', sourcemap: true, sourcefile: '../src/shop.ts' });
    const files = {
      'src/shop.ts': typed,
      'dist/shop.js': `${built.code}//# sourceMappingURL=shop.js.map\n`,
      'dist/shop.js.map': built.map,
      'check.js': "require('node:assert').equal(require('./dist/shop').price(9, 2), 7);\n",
    };
    expect(branches(await search(files, ['node', 'check.js']), 'src/shop.ts', [7, 9])).toEqual(['failed coupon']);
  });
});

it('gives no spectrum, and no error, for a command that the probes cannot see into', async () => {
  expect(await search({ 'a.txt': '' }, ['git', 'no-such-command'], 'it is broken')).toBeUndefined();
});
