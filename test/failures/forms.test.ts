import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cleanText, parseFailures, scanStream } from '../../src/failures';
import { asLabels, loadCases, type Case } from './corpus';
import { forms, pastedForms, prefixes, terminalForms, wrapAt } from './forms';

const cases = [...loadCases('traces'), ...loadCases('captures')]
  .filter(({ origin }) => !origin.startsWith('derived'))
  .map((each) => ({ ...each, text: cleanText(each.text) }));

function expectUnchanged(chosen: readonly Case[], form: (text: string) => string) {
  for (const { name, text, failures } of chosen)
    expect(asLabels(parseFailures(form(text)), failures), name).toEqual(failures);
}

test.each(Object.entries(forms))('every format reads the same with %s', (_name, form) => {
  expectUnchanged(cases, form);
});

// A box or a rule that was drawn for a wider terminal is not wrapped text.
const fitting = (width: number) =>
  cases.filter(({ text }) => !text.split('\n').some((line) => line.length > width && /[─⎯]{3}|│$|^[_=]{3}/.test(line)));

test.each([80, 100, 120])('every format reads the same wrapped at %i columns', (width) => {
  expectUnchanged(fitting(width), wrapAt(width));
});

test.each([57, 64, 91, 113])('wrapped frames prove an unusual width of %i columns', (width) => {
  const folder = `/home/dev/${'a-long-folder-name/'.repeat(5)}`;
  for (const name of ['uvicorn-fastapi', 'py-plain-311', 'node-express', 'go-deadlock']) {
    const text = cases.find((each) => each.name === `${name}.txt`)!.text.replaceAll('/home/dev/', folder);
    expect(parseFailures(wrapAt(width)(text))[0]?.location, name).toEqual(parseFailures(text)[0]?.location);
  }
});

test('any stack of decorations gives the same failures', () => {
  const oneOf = (group: typeof forms) => fc.constantFrom(...Object.keys(group));
  fc.assert(
    fc.property(
      fc.constantFrom(...cases),
      oneOf(prefixes),
      oneOf(terminalForms),
      fc.boolean(),
      (each, prefix, terminal, isQuoted) => {
        const quote = isQuoted ? pastedForms['a Markdown quote']! : (text: string) => text;
        expectUnchanged([each], (text) => terminalForms[terminal]!(quote(prefixes[prefix]!(text))));
      },
    ),
    { seed: 4, numRuns: 500 },
  );
});

// rich pads its rows, so a path can't be swapped in place. A file URL has a form of its own on Windows.
const movable = cases.filter(
  ({ name, text }) => !name.startsWith('rich') && text.includes('/home/dev/shop/') && !text.includes('file://'),
);

function expectMoved(each: Case, move: (text: string) => string) {
  const failures = each.failures.map((failure) => ({
    ...failure,
    file: failure.file && move(failure.file),
    messageIncludes: move(failure.messageIncludes),
  }));
  expectUnchanged([{ ...each, failures }], move);
}

test('every format reads Windows paths', () => {
  const toWindows = (text: string) =>
    text.replace(
      /\/home\/dev\/shop((?:\/[\w.@-]+)+)/g,
      (_, rest: string) => `C:\\Users\\Zoë M (x86)\\shop${rest.replaceAll('/', '\\')}`,
    );
  for (const each of movable.filter(({ name }) => !/json|serialized/.test(name))) expectMoved(each, toWindows);
});

test('a line that happens to be as long as a terminal is wide is not joined to the next', () => {
  fc.assert(
    fc.property(fc.constantFrom(...movable), fc.integer({ min: 1, max: 80 }), (each, length) => {
      expectMoved(each, (text) => text.replaceAll('/home/dev/shop/', `/home/dev/${'s'.repeat(length)}/`));
    }),
    { seed: 4, numRuns: 1_000 },
  );
});

test.each([
  ['UTF-8 with a byte order mark', (text: string) => Buffer.from(`\ufeff${text}`)],
  ['UTF-16LE', (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['UTF-16BE', (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
])('every format reads the same in %s, in chunks that split characters', async (_name, encode) => {
  for (const { name, text } of cases) {
    const bytes = encode(text);
    const chunks = Array.from({ length: Math.ceil(bytes.length / 501) }, (_, index) =>
      bytes.subarray(index * 501, (index + 1) * 501),
    );
    expect((await scanStream(Readable.from(chunks))).failures, name).toEqual(parseFailures(text));
  }
});

test.each([
  ['py-plain-311', 'ome/dev/shop/main.py", line 5'],
  ['py-group-taskgroup-311', 'return runner.run'],
  ['pytest-long-multiple', 'def test_welcome'],
  ['pytest-short-parametrized', 'tests/test_slug.py:6'],
  ['unittest-fail-and-error', 'self.assertEqual(weight'],
  ['ipython-cell', 'margin(0, 5)'],
  ['rich-traceback', 'label(order):'],
  ['loguru-catch', 'convert(100, 0)'],
  ['node-cjs', 'items.map'],
  ['vitest-two-failures', 'pads cents\nAssertionError'],
  ['mocha-assert', 'prices:'],
  ['java-caused-by', 'thread "main"'],
  ['csharp-inner-exception', 'exception. System'],
  ['rust-cargo-test', 'counts stdout'],
  ['c-gcc-error', 'In function'],
])('%s reads the same with its head cut off', (name, firstKept) => {
  expectUnchanged([cases.find((each) => each.name === `${name}.txt`)!], (text) => text.slice(text.indexOf(firstKept)));
});

test.each([
  ['node-cjs', '    at /home'],
  ['java-npe-lambda', 'is null'],
  ['go-panic-index', 'goroutine'],
])('%s still gives its place when the error line itself is cut off', (name, firstKept) => {
  const { text } = cases.find((each) => each.name === `${name}.txt`)!;
  expect(parseFailures(text.slice(text.indexOf(firstKept)))).toMatchObject([
    { type: null, location: parseFailures(text)[0]?.location },
  ]);
});

test.each([
  ['a logger on every line', (text: string) => text.replace(/^/gm, '2026-03-14 09:26:53,101 ERROR [app] ')],
  ['a logger on the first line', (text: string) => `2026-03-14 09:26:53,101 ERROR [app] ${text}`],
  ['a tag on the first line', (text: string) => `[api] ${text}`],
  ['carriage returns for line breaks', (text: string) => text.replaceAll('\n', '\r')],
  ['no indentation', (text: string) => text.replace(/^[ \t]+/gm, '')],
  [
    'plain output between frames',
    (text: string) => text.replace(/^\s+(?:at|File) .*\n(?=\s)/gm, '$&processed batch 7\n'),
  ],
])('stacks read the same with %s', (_name, form) => {
  const names = ['py-cause-311.txt', 'py-stdlib-innermost-39.txt', 'java-caused-by.txt', 'browser-chromium.txt'];
  expectUnchanged(
    cases.filter(({ name }) => names.includes(name)),
    form,
  );
});
