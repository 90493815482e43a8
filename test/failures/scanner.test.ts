import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cleanText, FailureScanner, fingerprint, parseFailures, type Failure } from '../../src/failures';
import { loadCases } from './corpus';

const cases = [...loadCases('traces'), ...loadCases('captures')];
const textOf = (name: string) => cases.find((each) => each.name === `${name}.txt`)!.text;

function scan(chunks: readonly string[], pauses = false): Failure[] {
  const scanner = new FailureScanner();
  return [...chunks.flatMap((chunk) => [...scanner.push(chunk), ...(pauses ? scanner.flush() : [])]), ...scanner.end()];
}

const splitAt = (text: string, offsets: readonly number[]) =>
  [0, ...offsets].map((start, index) => text.slice(start, offsets[index]));

test('any split into chunks gives the same failures', () => {
  fc.assert(
    fc.property(fc.constantFrom(...cases), fc.array(fc.nat(), { maxLength: 60, size: 'max' }), ({ text }, numbers) => {
      const offsets = numbers.map((number) => number % (text.length + 1)).sort((a, b) => a - b);
      expect(scan(splitAt(text, offsets))).toEqual(scan([text]));
    }),
    { seed: 4, numRuns: 400 },
  );
});

test('one line at a time gives the same failures', () => {
  for (const { name, text } of cases) expect(scan(text.split(/(?<=\n)/)), name).toEqual(scan([text]));
});

test('a coloured traceback between shell markers is one failure, split and paused at any offset', () => {
  const text = `\x1b]633;E;python order.py\x07\x1b]633;C\x07${textOf('py-didyoumean-pty-313')}\x1b]633;D;1\x1b\\\x1b]633;A\x07$ `;
  const expected = parseFailures(textOf('py-didyoumean-pty-313'));
  expect(expected).toHaveLength(1);
  for (let offset = 0; offset <= text.length; offset++) {
    expect(scan(splitAt(text, [offset]))).toEqual(expected);
    expect(scan(splitAt(text, [offset]), true)).toEqual(expected);
  }
});

describe('a pause in the output', () => {
  test.each([
    'flask-dev-server',
    'django-compose',
    'node-express',
    'go-http-panic',
    'java-caused-by',
    'rust-panic',
    'tsc-plain',
  ])('yields the failures of %s while the program runs on, and never again', (name) => {
    const scanner = new FailureScanner();
    const found = [...scanner.push(textOf(name)), ...scanner.flush()];
    expect(found.map(fingerprint)).toEqual(parseFailures(textOf(name)).map(fingerprint));
    expect([...scanner.flush(), ...scanner.push('still serving\n'), ...scanner.flush(), ...scanner.end()]).toEqual([]);
  });

  test.each([
    'py-plain-311',
    'py-group-taskgroup-311',
    'py-pydantic-313',
    'pytest-chained-pty',
    'unittest-fail-and-error',
    'rich-traceback',
    'node-cjs',
    'node-cause',
    'node-express',
    'jest-two-failures',
    'vitest-two-failures',
    'mocha-assert',
    'nodetest-tap',
    'java-npe-lambda',
    'javac-errors',
    'go-deadlock',
    'rust-cargo-test',
    'c-asan-use-after-free',
    'php-uncaught-previous',
    'csharp-inner-exception',
  ])('after every line of %s neither splits nor repeats a failure', (name) => {
    const lines = textOf(name).split(/(?<=\n)/);
    expect(scan(lines, true).map(fingerprint)).toEqual(scan(lines).map(fingerprint));
  });

  test('inside the sentence that joins two exceptions holds the first one back', () => {
    const text = textOf('py-cause-311');
    for (const offset of [text.indexOf('above exception'), text.lastIndexOf('Traceback'), text.lastIndexOf('  File')]) {
      expect(scan(splitAt(text, [offset]), true)).toEqual(parseFailures(text));
    }
  });

  test('does not hide the next occurrence of the same error', () => {
    expect(scan([textOf('node-express'), textOf('node-express'), textOf('node-express')], true)).toHaveLength(3);
  });
});

test('a server that never goes quiet still yields its traceback', () => {
  const scanner = new FailureScanner();
  const busyLog = '2026-03-14 09:26:53,101 INFO [http] GET /health 200\n'.repeat(100);
  expect(scanner.push(textOf('py-plain-311') + busyLog)).toMatchObject([{ type: 'KeyError' }]);
});

test('the same error 500 times is one failure with a count', () => {
  const occurrence = (index: number) =>
    textOf('py-plain-311').replace("KeyError: 'price'", `KeyError: order ${index} at 0x${index}f`);
  const text = Array.from({ length: 500 }, (_, index) => occurrence(index)).join('');
  expect(parseFailures(text)).toMatchObject([{ type: 'KeyError', count: 500 }]);
  expect(scan([text])).toHaveLength(500);
});

test('every capture, printed twice, counts each failure twice', () => {
  for (const { name, text } of cases.filter(({ origin }) => !origin.startsWith('derived'))) {
    const once = parseFailures(text).map((failure) => [fingerprint(failure), 2]);
    expect(
      parseFailures(`${text}\n$ run again\n${text}`).map((failure) => [fingerprint(failure), failure.count]),
      name,
    ).toEqual(once);
  }
});

test('any two captures in one text give the failures of both', () => {
  const whole = fc.constantFrom(...cases.filter(({ origin }) => !origin.startsWith('derived')));
  const keys = (text: string) => parseFailures(text).map(fingerprint);
  fc.assert(
    fc.property(whole, whole, (first, second) => {
      const expected = [...new Set([...keys(first.text), ...keys(second.text)])];
      expect(keys(`${first.text}\n$ next\n${second.text}`), `${first.name} ${second.name}`).toEqual(expected);
    }),
    { seed: 4, numRuns: 500 },
  );
});

test('two services that fail at once are told apart, in printed order', () => {
  const [python, node] = [textOf('py-cause-311').split('\n'), textOf('node-express').split('\n')];
  const text = python.map((line, index) => `web-1  | ${line}\napi-1  | ${node[index] ?? 'ok'}\n`).join('');
  expect(parseFailures(text).map(({ type }) => type)).toEqual(['shop.errors.ConfigError', 'SyntaxError']);
});

test.each([
  ['\x1b[1;31mred\x1b[0m\r\n', 'red\n'],
  ['\x1b]633;C\x07a\x1b]8;;file:///a\x1b\\b', 'ab'],
  ['10%\r50%\r100%\ndone', '100%\ndone'],
  ['working\r\x1b[K\nok', '\nok'],
  ['cax\bt', 'cat'],
  ['\ufeffa\x1b[2Cb\x1b[7;1Hc', 'a  b\nc'],
])('cleanText(%j) is %j', (text, expected) => {
  expect(cleanText(text)).toBe(expected);
});
