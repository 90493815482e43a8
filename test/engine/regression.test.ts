import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { planTest } from '../../src/fixers/regression/framework';
import { investigate, verifyGivenPatch } from '../../src/engine/api/investigate';
import type { Ports } from '../../src/engine/api';
import { parseFailures } from '../../src/failures';
import { describeCommand } from '../../src/system/recipe';
import { startCounter, withoutSandbox } from '../run/real-things';
import { makeFolder, snapshotFolder, type Files } from '../support/folders';
import { analysisReply, editsReply, type ScriptedReply } from '../support/scripted-model';
import { analysis, change, connect, described, investigateShop, rightLine, tryRightFix } from './shop';

const { signal } = new AbortController();
const testReply = (test: string) => JSON.stringify({ test });
const line = '    return sum(values) / len(values)';
const python = { 'stats.py': `def mean(values):\n${line}\n`, 'app.py': 'import stats\n\nstats.mean([])\n' };
const edit = (replace: string) => editsReply([{ kind: 'replace', path: 'stats.py', search: line, replace }]);
const guard = edit(`    if not values:\n        return 0\n${line}`);
const cause = analysisReply({ rootCause: 'The list is empty.' });
const unittest = (assertion: string) =>
  testReply(
    `import unittest\nimport stats\n\n\nclass Mean(unittest.TestCase):\n    def test_it(self):\n        ${assertion}\n`,
  );
const reproducing = unittest('self.assertEqual(stats.mean([]), 0)');

/** Starts from a pasted trace, with no command to rerun. */
async function fromPaste(
  replies: ScriptedReply[],
  files: Files = python,
  ports: Ports = {},
  argv = ['python3', '-B', 'app.py'],
) {
  const root = makeFolder(files);
  const [failure] = parseFailures(spawnSync(argv[0]!, argv.slice(1), { cwd: root, encoding: 'utf8' }).stderr);
  const { model, requests } = await connect(replies);
  const before = snapshotFolder(root);
  const request = { project: { root, overlay: new Map() }, recipe: null, failure, testEnvironment: { env: {} } };
  const result = await investigate(request, { model, approveCommand: async () => true, ...ports }, signal);
  expect(snapshotFolder(root)).toEqual(before);
  return { result, requests, request };
}

test('a test that fails as the program did becomes the proof, and is offered in the diff', async () => {
  const { result, request } = await fromPaste([cause, guard, reproducing]);
  expect(result.outcome).toBe('verified');
  expect(result.patch!.changes.map(({ path }) => path).sort()).toEqual(['stats.py', 'test_stats_regression.py']);
  const again = await verifyGivenPatch(
    { ...request, patch: result.patch!, regressionTest: result.regressionTest },
    {},
    signal,
  );
  expect(again.outcome).toBe('verified');
});

test('a test in a code block is read, though a block of JSON stands before it', async () => {
  const reply = `The input:\n\`\`\`json\n[]\n\`\`\`\nThe test:\n\`\`\`python\n${JSON.parse(reproducing).test}\`\`\`\n`;
  const { result, requests } = await fromPaste([cause, guard, reply]);
  expect([result.outcome, requests.length]).toEqual(['verified', 3]);
});

test('a test that is refused its server is not sent back to the model', async () => {
  const { port } = await startCounter();
  const calling = unittest(
    `import socket; socket.create_connection(("localhost", ${port})); assert stats.mean([]) == 0`,
  );
  const { result, requests } = await fromPaste([cause, guard, calling], python, { approveRisks: async () => true });
  expect([requests.length, result.problem?.message]).toEqual([3, expect.stringContaining(`localhost:${port}`)]);
});

test('a test that passes before the fix, or fails in another way, does not count', async () => {
  const others = ['self.assertEqual(stats.mean([2]), 2)', 'self.assertEqual(1 / 0, 0)', 'self.assertTrue(False)'];
  const { result, requests } = await fromPaste([cause, guard, ...others.map(unittest)]);
  expect(requests[3]!.text).toContain('did not fail');
  expect([result.outcome, result.problem?.code, result.patch!.changes.length]).toEqual([
    'unverified',
    'no-regression-test',
    1,
  ]);
});

test('nor does one that meets the same error at another statement of the function', async () => {
  const weighted = '    scale = 1 / weight';
  const files = { ...python, 'stats.py': `def mean(values, weight=1):\n${weighted}\n${line}\n` };
  const replace = `    if weight == 0:\n        return 0\n${weighted}`;
  const beside = editsReply([{ kind: 'replace', path: 'stats.py', search: weighted, replace }]);
  const test = unittest('self.assertEqual(stats.mean([1], 0), 0)');
  const { result, requests } = await fromPaste([cause, beside, test, test, test], files);
  expect(requests[3]!.text).toContain('fails in another way: ZeroDivisionError');
  expect([result.outcome, result.regressionTest]).toEqual(['unverified', undefined]);
});

test('a test file of which a part still fails proves nothing', async () => {
  const test = unittest(
    'self.assertEqual(stats.mean([]), 0)\n\n    def test_more(self):\n        assert stats.mean([2]) == 3',
  );
  const { result } = await fromPaste([cause, guard, test, analysisReply({ rootCause: 'No.', userAction: 'Wait.' })]);
  expect([result.outcome, result.reason]).toEqual(['refuted', expect.stringContaining('still fails')]);
});

test("from words alone, the model's own test is offered and does not verify its own fix", async () => {
  const header = 'import pricing\n\n\ndef test_coupon():\n';
  const tests = ['    assert pricing.rate(10) == 0.1\n', '    assert pricing.total(50, "SPRING") == 45\n'];
  const { result, requests, request } = await investigateShop(
    [tryRightFix(), ...tests.map((body) => testReply(header + body))],
    {
      files: { 'pytest.ini': '[pytest]\n' },
      request: { ...described('the total is wrong with a coupon'), recipe: null, testEnvironment: { env: {} } },
      ports: { approveCommand: async () => true },
    },
  );
  expect(requests[2]!.text).toContain('fails in another way: AttributeError');
  const unproved = { outcome: 'unverified', reason: expect.stringContaining('only you can say') };
  expect(result).toMatchObject({ ...unproved, regressionTest: { path: 'test_pricing_regression.py' } });
  const { patch, regressionTest } = result;
  expect(await verifyGivenPatch({ ...request, patch: patch!, regressionTest }, {}, signal)).toMatchObject(unproved);
});

test('a fix that the test refutes goes back to the model', async () => {
  const { result } = await fromPaste([cause, edit(`${line} + 1`), reproducing, cause, guard]);
  expect(result.outcome).toBe('verified');
  expect(result.patch!.changes.find(({ path }) => path === 'stats.py')!.after).toContain('if not values');
});

test('without a yes the test is not run, and the fix stays unverified', async () => {
  const asked: string[] = [];
  const { result } = await fromPaste([cause, guard, reproducing], python, {
    approveCommand: async ({ line }) => (asked.push(line), false),
  });
  expect(asked).toEqual(['python3 -m unittest test_stats_regression.py']);
  expect([result.outcome, result.regressionTest]).toEqual(['unverified', undefined]);
});

test('without a sandbox, a test that starts a process is not run unasked', async () => {
  withoutSandbox();
  const { result } = await fromPaste([
    cause,
    guard,
    unittest('import os; os.system("true"); assert stats.mean([]) == 0'),
  ]);
  expect([result.outcome, result.problem?.message]).toEqual([
    'unverified',
    expect.stringContaining('starts a process'),
  ]);
});

test('in JavaScript too', async () => {
  const files = {
    'names.js': 'exports.first = (names) => {\n  return names[0].trim();\n};\n',
    'app.js': "require('./names').first([]);\n",
  };
  const replace = "  if (names.length === 0) return '';\n  return names[0].trim();";
  const fix = editsReply([{ kind: 'replace', path: 'names.js', search: '  return names[0].trim();', replace }]);
  const test = "require('node:test')('empty', () => require('node:assert').equal(require('./names').first([]), ''));";
  const { result } = await fromPaste([cause, fix, testReply(test)], files, {}, ['node', 'app.js']);
  expect([result.outcome, result.regressionTest?.path]).toEqual(['verified', 'names-regression.test.js']);
});

test('on request, beside a command that fails on its own assertion', async () => {
  const test = testReply('from pricing import total\n\n\ndef test_coupon():\n    assert total(50, "SPRING") == 45\n');
  const { result } = await investigateShop([analysis, editsReply(change(rightLine)), test], {
    files: { 'pytest.ini': '[pytest]\n' },
    request: { wantsTest: true },
  });
  expect([result.outcome, result.problem, result.regressionTest?.path]).toEqual([
    'verified',
    undefined,
    'test_pricing_regression.py',
  ]);
});

test.each([
  [
    { 'pyproject.toml': '', 'src/a/b.py': '', 'tests/test_b.py': 'def test_b(): pass' },
    'src/a/b.py',
    'python3 -m pytest -q tests/test_b_regression.py',
  ],
  [
    { 'a.py': '', 'test_a_regression.py': 'class A(TestCase): pass' },
    'a.py',
    'python3 -m unittest test_a_regression_2.py',
  ],
  [
    { 'pyproject.toml': '[tool.ruff]\nexclude = [".pytest_cache"]\n', 'a.py': '' },
    'a.py',
    'python3 -m unittest test_a_regression.py',
  ],
  [{ 'requirements.txt': 'flask\n# pytest\n', 'a.py': '' }, 'a.py', 'python3 -m unittest test_a_regression.py'],
  [{ 'requirements.txt': 'pytest_cov\n', 'a.py': '' }, 'a.py', 'python3 -m pytest -q test_a_regression.py'],
  [{ 'pytest.ini': '', 'a.py': '' }, 'a.py', 'python3 -m pytest -q test_a_regression.py'],
  [
    { 'pyproject.toml': '[tool.pytest.ini_options]\n', 'a.py': '' },
    'a.py',
    'python3 -m pytest -q test_a_regression.py',
  ],
  [
    { 'package.json': '{"scripts":{"test":"node --test"}}', 'a.js': '', 'b.test.js': '// Was written for jest.\n' },
    'a.js',
    'node --test a-regression.test.js',
  ],
  [
    { 'manage.py': 'DJANGO_SETTINGS_MODULE', 'shop/views.py': '' },
    'shop/views.py',
    'python3 manage.py test --noinput test_views_regression',
  ],
  [
    { 'web/package.json': '{"devDependencies":{"vitest":"4"}}', 'web/src/a.ts': '', 'web/src/b.spec.ts': '' },
    'web/src/a.ts',
    'npx --no -- vitest run src/a-regression.spec.ts',
  ],
  [
    { 'package.json': '{"devDependencies":{"tsx":"4"}}', 'a.ts': '' },
    'a.ts',
    'node --import tsx --test a-regression.test.ts',
  ],
])("the test follows the project's own framework (%#)", async (files, subject, command) => {
  const plan = await planTest({ root: makeFolder(files), overlay: new Map() }, subject);
  expect(describeCommand(plan!.command)).toBe(command);
});
