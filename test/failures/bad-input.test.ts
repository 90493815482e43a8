import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cleanText, fingerprint, parseFailures, scanStream } from '../../src/failures';
import { TracefixError } from '../../src/system/errors';
import { limits } from '../../src/system/limits';
import { loadCases } from './corpus';

const cases = [...loadCases('traces'), ...loadCases('captures')];
const traceback = (message: string) =>
  `Traceback (most recent call last):\n  File "a.py", line 1, in f\nKeyError: ${message}\n`;
const scanBytes = (...chunks: (string | Uint8Array)[]) =>
  scanStream(Readable.from(chunks.map((chunk) => Buffer.from(chunk))));

test('binary data is refused with a next step', async () => {
  const archive = gzipSync(cases.map(({ text }) => text).join(''));
  await expect(scanBytes(archive)).rejects.toMatchObject({
    code: 'binary-input',
    nextStep: expect.stringContaining('unpack'),
  });
});

test('UTF-16 with no byte order mark is refused by that name', async () => {
  await expect(scanBytes(Buffer.from(traceback('1'), 'utf16le'))).rejects.toThrow('UTF-16 with no byte order mark');
});

test('a stray zero byte or a legacy code page does not make a log binary', async () => {
  const { failures } = await scanBytes(Buffer.from(`\0caf\xe9\n${traceback('1')}`, 'latin1'));
  expect(failures).toMatchObject([{ type: 'KeyError' }]);
});

test('random bytes give a result or a refusal', async () => {
  await fc.assert(
    fc.asyncProperty(fc.uint8Array({ maxLength: 3_000, size: 'max' }), async (bytes) => {
      const outcome = await scanBytes(bytes).then(
        ({ failures }) => failures,
        (error: unknown) => error,
      );
      expect(Array.isArray(outcome) || outcome instanceof TracefixError).toBe(true);
      expect(parseFailures(Buffer.from(bytes).toString('latin1'))).toEqual([]);
    }),
    { seed: 4, numRuns: 200 },
  );
});

test('shuffled and cut lines of real reports give only well-formed failures', () => {
  const runs = fc
    .tuple(fc.constantFrom(...cases), fc.nat(), fc.nat(600))
    .map(([{ text }, start, length]) => text.substr(start % text.length, length));
  fc.assert(
    fc.property(fc.array(runs, { maxLength: 12 }), (pieces) => {
      for (const { frames, message, text } of parseFailures(pieces.join('\n'))) {
        expect([typeof message, text === '']).toEqual(['string', false]);
        expect(frames.filter(({ file, line }) => file === '' || !Number.isInteger(line))).toEqual([]);
      }
    }),
    { seed: 4, numRuns: 600 },
  );
});

test('a huge line is cut, the limit is named, and the rest is read', async () => {
  const { failures, notes } = await scanBytes('x'.repeat(5 * limits.lineBytes), `\n${traceback('1')}`);
  expect(failures).toHaveLength(1);
  expect(notes).toEqual([expect.stringContaining('1 MiB')]);
});

test('a huge message keeps both ends, and the cut is named', async () => {
  const { failures, notes } = await scanBytes(traceback(`first ${'x'.repeat(100_000)} last`));
  expect(failures[0]?.message).toMatch(/^first x{100,5000} … x+ last$/);
  expect(notes).toEqual([expect.stringContaining('size limit')]);
});

test('a log past the size limit is refused', async () => {
  const chunks = [Buffer.from('ok\n'), Buffer.allocUnsafe(limits.logFileBytes)];
  await expect(scanStream(Readable.from(chunks))).rejects.toMatchObject({
    code: 'input-too-large',
    message: expect.stringContaining('1 GiB'),
  });
});

test('the list of different failures has a limit, which is named', async () => {
  const { failures, notes } = await scanBytes(
    Array.from({ length: 2_010 }, (_, index) => traceback(`key${index}`)).join(''),
  );
  expect(failures).toHaveLength(2_000);
  expect(notes).toEqual([expect.stringContaining('10 more')]);
});

test('a scan of an endless stream can be cancelled', async () => {
  const controller = new AbortController();
  async function* endless() {
    for (let count = 0; ; count++) {
      if (count === 100) controller.abort();
      yield Buffer.from('fine\n');
    }
  }
  await expect(scanStream(endless(), controller.signal)).rejects.toMatchObject({ name: 'AbortError' });
});

test('an endless stack keeps its innermost frame and its error', () => {
  const text = `Traceback (most recent call last):\n${'  File "a.py", line 1, in f\n    f()\n'.repeat(30_000)}  File "a.py", line 9, in g\nRecursionError: deep\n`;
  const failures = parseFailures(text);
  expect(failures).toMatchObject([{ type: 'RecursionError', location: { line: 9 } }]);
  expect(failures[0]?.frames.length).toBeLessThanOrEqual(300);
});

test.each([
  [
    'Python',
    `${traceback('1')}\nDuring handling of the above exception, another exception occurred:\n\n`.repeat(1_000) +
      traceback('2'),
  ],
  [
    'Node',
    `Error: a\n    at f (/a.js:1:1) {\n${'  [cause]: Error: b\n      at f (/a.js:1:1) {\n'.repeat(3_000)}${'}\n'.repeat(3_001)}`,
  ],
  ['Java', `java.lang.Error: a\n\tat A.f(A.java:1)\n${'Caused by: java.lang.Error: b\n\t... 1 more\n'.repeat(3_000)}`],
])('an endless chain of causes in %s is one failure', (_name, text) => {
  expect(parseFailures(text).map(({ causes }) => causes.length)).toEqual([50]);
});

test('endless nesting in a JSON record does not hide its stack', () => {
  expect(parseFailures(`{"a":${'['.repeat(200_000)}${JSON.stringify(traceback('1'))}`)).toMatchObject([
    { type: 'KeyError' },
  ]);
});

// With a pattern that backtracks without bound, or a parser that is quadratic, these never finish.
const units = [
  ' ',
  'a',
  'a.',
  '1',
  ':1',
  ' (',
  '_ ',
  '=',
  '"',
  '\\',
  '/',
  ' in ',
  ': ',
  '> ',
  '\x1b[',
  '\x1b]',
  '\r',
  '[a] ',
  '1 a',
];

test('long runs inside the lines of real reports are read to the end', () => {
  fc.assert(
    fc.property(fc.constantFrom(...cases), fc.nat(), fc.constantFrom(...units), ({ text }, number, unit) => {
      const offset = number % text.length;
      const stretched = text.slice(0, offset) + unit.repeat(3_500 / unit.length) + text.slice(offset);
      const failures = parseFailures(`${stretched}\n\n=== end ===\n${traceback('last')}`);
      expect(failures.map(fingerprint).at(-1)).toContain('last');
    }),
    { seed: 4, numRuns: 500 },
  );
});

test('a TAP block that was cut short does not swallow the next failure', () => {
  const { text } = cases.find(({ name }) => name === 'nodetest-tap.txt')!;
  const cut = text.slice(0, text.indexOf('    Test.run '));
  expect(parseFailures(cut + traceback('last')).map(({ language }) => language)).toEqual(['javascript', 'python']);
});

test.each(units)('a line of nothing but %j is no failure', (unit) => {
  const line = unit.repeat(limits.lineBytes / unit.length);
  expect([parseFailures(line), cleanText(line).length <= line.length]).toEqual([[], true]);
});
