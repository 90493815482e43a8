import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { makeFailure } from '../../../src/failures/make-failure';
import { isTestFile, judgeMasking, type MaskingInput } from '../../../src/verify/masking';
import { makeFolder } from '../../support/folders';
import { buildPatch, projectOf, type Texts } from './scenarios';

function judge(files: Texts, patch: string, rest: Partial<MaskingInput> = {}) {
  const defaults = { project: projectOf(files), failure: null, coveredByAssertion: false };
  return judgeMasking({ ...defaults, patch: buildPatch(files, patch), ...rest });
}

function keyErrorAt(file: string, line: number, source?: string) {
  const frames = [{ file, line, source, library: false }];
  return makeFailure({ language: 'python', type: 'KeyError', message: "'mail'", frames });
}

const program = { 'app/show.py': 'user = load()\nprint(user["name"], user["mail"])\n' };
const cut = '-print(user["name"], user["mail"])\n+print(user["name"])';

describe('the check', () => {
  test('fails for plain masking, and names the file, the line and the code', async () => {
    const { check } = await judge(program, ' user = load()\n+sys.exit(0)');
    expect(check).toEqual({
      name: 'not-masked',
      status: 'failed',
      detail: 'app/show.py:2 forces a successful exit: `sys.exit(0)`.',
      detectors: ['early-exits'],
    });
  });

  test("is a doubt for what is the user's call, and lists the edited tests once each", async () => {
    const files = { 'test_a.py': 'def test_a():\n    assert f(1) == 2\n    assert f(2) == 3\n' };
    const patch = '-    assert f(1) == 2\n-    assert f(2) == 3\n+    assert f(1) == 1\n+    assert f(2) == 2';
    const { check, editedTests } = await judge(files, patch, { coveredByAssertion: true });
    expect([check.status, editedTests]).toEqual(['doubt', ['test_a.py']]);
  });

  test('shows four findings and counts the rest', async () => {
    const { check } = await judge({}, `--- a.ts\n${'+// @ts-ignore\n'.repeat(6)}`);
    expect(check.detail).toMatch(/a\.ts:4 [^]* There are 2 more\.$/);
  });

  test('lets a default pass only when an assertion covers it', async () => {
    const patch = '-print(user["name"], user["mail"])\n+print(user["name"], user.get("mail"))';
    const failure = keyErrorAt('app/show.py', 2);
    expect((await judge(program, patch, { failure })).check.status).toBe('doubt');
    expect((await judge(program, patch, { failure, coveredByAssertion: true })).check.status).toBe('passed');
  });

  test('sees no edit in a change of line endings', async () => {
    const before = 'def test_a():\n    assert f("""a\nb""") == 2\n';
    const changes = [{ path: 'test_a.py', before, after: before.replaceAll('\n', '\r\n') }];
    expect((await judge({}, '', { patch: { changes } })).check.status).toBe('passed');
  });

  test('does not vouch for code that is nested too deeply to read', async () => {
    const { check } = await judge({}, `--- deep.js\n+const a = ${'['.repeat(3000)}${']'.repeat(3000)};`);
    expect([check.status, check.detail]).toEqual(['doubt', expect.stringContaining('too deeply nested')]);
  });
});

describe('frames', () => {
  test.each([
    path.join(projectOf({}).root, 'app/show.py'),
    'app/show.py',
    './show.py',
    '/srv/release/app/show.py',
    'C:\\work\\app\\show.py',
  ])('%s is the changed file', async (file) => {
    const { check } = await judge(program, cut, { failure: keyErrorAt(file, 2) });
    expect(check.detail).toContain('app/show.py:2 cuts `mail`');
  });

  test.each([path.join(projectOf({}).root, 'old/app/show.py'), '/srv/app/slideshow.py'])('%s is not', async (file) => {
    expect((await judge(program, cut, { failure: keyErrorAt(file, 2) })).check.status).toBe('passed');
  });

  test('of a later failure count, though the earlier mend moved their lines', async () => {
    const patch = `+from store import load\n user = load()\n${cut}`;
    const frames = [{ file: 'app/show.py', line: 1, library: false }];
    const failure = makeFailure({
      language: 'python',
      type: 'NameError',
      message: "name 'load' is not defined",
      frames,
    });
    expect((await judge(program, patch, { failure })).check.status).toBe('passed');
    for (const source of [undefined, 'print(user["name"], user["mail"])']) {
      const laterFailures = [keyErrorAt('app/show.py', 3, source)];
      expect((await judge(program, patch, { failure, laterFailures })).check.detail).toContain('cuts `mail`');
    }
  });

  test("from another machine still lead to the test's values on disk", async () => {
    const files = { 'size.py': 'def size(n):\n    return n\n', 'tests/test_size.py': 'assert size(37) == 41\n' };
    const frames = [{ file: '/ci/build/tests/test_size.py', line: 1, library: false }];
    const rest = {
      project: { root: makeFolder(files), overlay: new Map() },
      failure: makeFailure({ language: 'python', type: 'AssertionError', message: '', frames }),
      coveredByAssertion: true,
    };
    const special = (value: number) => `+    if n == ${value}:\n+        return n + 4\n     return n`;
    expect((await judge(files, special(37), rest)).check.status).toBe('failed');
    expect((await judge(files, special(38), rest)).check.status).toBe('passed');
  });
});

test('test files are known by name and folder', () => {
  const tests = `test_a.py a_test.py tests.py tests/helpers.py conftest.py src/a.test.ts a.spec.jsx __tests__/a.js
    a_test.go src/test/java/A.java ATest.java tests/a.rs spec/a_spec.rb pkg\\tests\\a.py`.split(/\s+/);
  const others = 'latest.py contest.js attest/a.py testing.ts Contest.java tests/data.json src/inspect.py'.split(' ');
  expect([...tests, ...others].filter(isTestFile)).toEqual(tests);
});
