import { describe, expect, test } from 'vitest';
import {
  causeKey,
  cleanText,
  errorLineMatches,
  fingerprint,
  headline,
  isInterrupt,
  isLibraryPath,
  makeFailure,
  parseFailures,
  sameFailure,
  sameMessage,
  type FailureParts,
} from '../../src/failures';
import { loadCases } from './corpus';

const cases = [...loadCases('traces'), ...loadCases('captures')];
const textOf = (name: string) => cases.find((each) => each.name === `${name}.txt`)!.text;
const failuresIn = (name: string) => parseFailures(textOf(name));
const frame = { file: '/a/cart.py', line: 3, function: 'total' };
const failure = (parts: Partial<FailureParts> = {}) =>
  makeFailure({ language: 'python', type: 'KeyError', message: "'a'", frames: [frame], ...parts });

describe('fingerprint', () => {
  test('ignores addresses, ids and times', () => {
    const at = (message: string) => fingerprint(failure({ message }));
    expect(at('<Cart at 0x7f01> order 17 9f1c2d3e-0a1b-4c5d-8e9f-0a1b2c3d4e5f at 2026-03-14T09:26:53Z')).toBe(
      at('<Cart at 0x55ab> order 980 00000000-aaaa-4bbb-8ccc-dddddddddddd at 2026-04-01T10:00:00Z'),
    );
  });

  test('tells apart types, messages, lines and tests', () => {
    const others = [
      {},
      { type: 'ValueError' },
      { message: "'b'" },
      { frames: [{ ...frame, line: 4 }] },
      { test: 'test_a' },
    ];
    expect(new Set(others.map((parts) => fingerprint(failure(parts)))).size).toBe(others.length);
  });

  test("is the same for a debugger's report, which has no hint, module or upper-case drive", () => {
    const printed = failure({
      type: 'shop.CartError',
      message: "no 'a'. Did you mean: 'b'?",
      frames: [{ ...frame, file: 'C:\\a.py' }],
    });
    const reported = failure({ type: 'CartError', message: "no 'a'", frames: [{ file: 'c:/a.py', line: 3 }] });
    expect(fingerprint(reported)).toBe(fingerprint(printed));
  });

  test.each([
    [
      'node-cjs',
      "Uncaught TypeError TypeError: Cannot read properties of undefined (reading 'amount')\n    at <anonymous> (/home/dev/shop/lib/cart.js:3:43)\n",
    ],
    ['node-cause', 'Uncaught ConfigError Error: could not start shop\n    at start (/home/dev/shop/config.js:9:21)\n'],
  ])('is the same for %s in the debug console', (name, text) => {
    expect(parseFailures(text).map(fingerprint)).toEqual(failuresIn(name).map(fingerprint));
  });
});

test('forty tests that fail from one cause share a cause key', () => {
  const failures = Array.from({ length: 40 }, (_, index) =>
    failure({ test: `test_${index}`, frames: [{ file: 'test_a.py', line: index + 1 }, frame] }),
  );
  expect(new Set(failures.map(causeKey)).size).toBe(1);
  expect(causeKey(failure({ message: "'b'" }))).not.toBe(causeKey(failure()));
});

describe('sameFailure', () => {
  test.each(cases.filter(({ origin, failures }) => !origin.startsWith('derived') && failures.length > 0))(
    'holds for $name on a copy with its lines moved, and only for the same entry',
    ({ text }) => {
      const failures = parseFailures(text);
      const moved = parseFailures(text.replaceAll('/home/dev/shop', '/var/copy/1a2b')).map((each) => ({
        ...each,
        frames: each.frames.map((one) => ({ ...one, line: one.line + 2 })),
      }));
      expect(failures.map((one) => moved.findIndex((other) => sameFailure(one, other)))).toEqual(
        failures.map((_, index) => index),
      );
    },
  );

  test('holds across the styles of pytest', () => {
    for (const style of ['short', 'native', 'line']) {
      const others = failuresIn(`pytest-tb-${style}`);
      expect(failuresIn('pytest-tb-long').map((one, index) => sameFailure(one, others[index]!))).toEqual([
        true,
        true,
        true,
      ]);
    }
  });

  test('fails for another type, function or file', () => {
    for (const parts of [
      { type: 'TypeError' },
      { frames: [{ ...frame, function: 'tax' }] },
      { frames: [{ ...frame, file: '/a/b.py' }] },
    ]) {
      expect(sameFailure(failure(), failure(parts))).toBe(false);
    }
  });

  test('leaves two misspelt names in one function to sameMessage', () => {
    const [first, second] = ['totl', 'prise'].map((name) =>
      failure({ type: 'NameError', message: `name '${name}' is not defined` }),
    );
    expect([sameFailure(first!, second!), sameMessage(first!, second!)]).toEqual([true, false]);
  });
});

test.each([
  ["No such file: '/home/My Shop/a.txt'", "No such file: '/var/copy/a.txt'", true],
  ['imported from C:\\shop\\a.mjs after 12 ms', 'imported from /var/copy/a.mjs after 340 ms', true],
  ["No such file: '/a/one.txt'", "No such file: '/a/two.txt'", false],
  ['assert 7 == 8', 'assert 9 == 8', false],
])('sameMessage(%j, %j) is %s', (a, b, expected) => {
  expect(sameMessage({ message: a }, { message: b })).toBe(expected);
});

test('only Ctrl+C is an interrupt', () => {
  expect(failuresIn('py-interrupt-313-pty').map(isInterrupt)).toEqual([true]);
  expect(parseFailures("a.rb:1:in `sleep': Interrupt\n\tfrom a.rb:1:in `<main>'\n").map(isInterrupt)).toEqual([true]);
  expect(isInterrupt(failure())).toBe(false);
});

test.each([
  ['py-plain-311', "KeyError: 'price'"],
  ['py-bare-assert-311', 'AssertionError'],
  ['pytest-short-bare-assert-39', 'E   assert 7 == 8'],
  ['django-compose', "web-1  | django.utils.datastructures.MultiValueDictKeyError: 'currency'"],
  ['node-source-maps', 'Error: no VAT rate for XX'],
  ['go-panic-index', 'panic: runtime error: index out of range [3] with length 2'],
  ['tsc-plain', "src/item.ts(2,34): error TS2322: Type 'string' is not assignable to type 'number'."],
])('in %s the error line is the only one to link', (name, line) => {
  const [first] = failuresIn(name);
  expect(
    cleanText(textOf(name))
      .split('\n')
      .filter((each) => errorLineMatches(each, first!)),
  ).toEqual([line]);
});

test('a headline is one short line', () => {
  expect(headline(failure())).toBe("KeyError: 'a'");
  expect(headline(failure({ type: null, message: 'undefined: totl\nmore' }))).toBe('undefined: totl');
  expect(headline(failure({ message: 'x'.repeat(500) }))).toHaveLength(120);
});

test.each([
  ['/a/.venv/lib/python3.12/site-packages/flask/app.py', true],
  ['C:\\Users\\dev\\AppData\\Local\\Programs\\Python\\Python312\\Lib\\json\\decoder.py', true],
  ['<frozen runpy>', true],
  ['node:internal/timers', true],
  ['/a/node_modules/router/index.js', true],
  ['/home/dev/go/pkg/mod/github.com/a/b@v1.0.0/c.go', true],
  ['/usr/src/app/lib/cart.js', false],
  ['/home/dev/python-shop/lib/cart.py', false],
  ['/home/dev/shop/src/vendor/orders.py', false],
  ['internal/cart/cart.go', false],
  ['Cell In[3]', false],
])('isLibraryPath(%j) is %s', (file, expected) => {
  expect(isLibraryPath(file)).toBe(expected);
});
