import { Readable } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { parseFailures, scanStream } from '../../src/failures';
import { asLabels, loadCases } from './corpus';

const cases = [...loadCases('traces'), ...loadCases('captures')];
const failuresIn = (name: string) => parseFailures(cases.find((each) => each.name === `${name}.txt`)!.text);

test.each(cases)('reads $name', async ({ bytes, failures: expected }) => {
  const { failures } = await scanStream(Readable.from([bytes]));
  expect(asLabels(failures, expected)).toEqual(expected);
  expect(failures.map(({ count }) => count)).toEqual(expected.map(() => 1));
});

describe('the innermost user frame keeps its function and quoted line', () => {
  test.each([
    ['py-plain-311', 'line_total', 'return item["price"] * item["qty"]'],
    ['py-unindented', 'average', 'return sum(xs) / len(xs)'],
    ['py-syntax-311', undefined, 'total = sum(r * 2 for r in rows'],
    ['py-faulthandler-311', 'read_label', undefined],
    ['pytest-long-multiple', 'discount', 'return price * (1 - CODES[code])'],
    ['pytest-short-parametrized', 'slug', 'return s.lower().replace(" ", "-")'],
    ['ipython-cell', 'margin', 'return profit / revenue'],
    ['rich-traceback', 'postcode', 'return parts[2]'],
    ['loguru-catch', 'convert', 'return amount / rate'],
    ['node-esm-encoded-url-async', 'stamp', 'return new Date(s).toISOString();'],
    ['node-syntax', undefined, "routes.push('/cart', '/checkout';"],
    ['jest-two-failures', 'id', 'return { id: order.id, count: order.lines.length };'],
    ['vitest-two-failures', 'format', "if (n < 0) throw new RangeError('negative amount');"],
    ['tsc-pretty-pty', undefined, 'console.log(totl);'],
    ['java-caused-by', 'com.shop.Main.checkout', undefined],
    ['javac-errors', undefined, 'return sum + shipping;'],
    ['go-panic-index', 'example.com/shop/cart.(*Cart).At', undefined],
    ['rust-panic-backtrace', 'shop::prices::lookup', undefined],
    ['rust-compile-borrow', undefined, 'println!("{}", items.len());'],
    ['c-gcc-error', 'count', 'return it->quantity;'],
    ['c-asan-use-after-free', 'first', undefined],
    ['csharp-inner-exception', 'Importer.RunAsync', undefined],
    ['ruby-nomethod', 'Label#render', undefined],
    ['php-uncaught-previous', 'share', undefined],
  ])('%s', (name, functionName, source) => {
    const frame = failuresIn(name)
      .at(-1)
      ?.frames.findLast(({ library }) => !library);
    expect([frame?.function, frame?.source]).toEqual([functionName, source]);
  });
});

test.each([
  ['pytest-long-multiple', ['test_welcome', 'TestSeason.test_summer']],
  ['pytest-tb-no', ['test_sum', 'TestCodes.test_unknown', 'test_raises']],
  ['unittest-subtests-39', ['test_chain (test_u.T)', 'test_sub (test_u.T) (n=1)', 'test_sub (test_u.T) (n=2)']],
  ['jest-two-failures', ['summary › counts lines', 'summary › handles null']],
  ['vitest-two-failures', ['src/money.test.ts > pads cents', 'src/money.test.ts > refunds']],
  ['mocha-assert', ['catalog sorts prices']],
  ['nodetest-tap', ['adds cents']],
  ['maven-junit5', ['com.shop.CartTest.adds', 'com.shop.CartTest.parses']],
  ['go-test-verbose', ['TestA', 'TestB/x', 'TestC']],
  ['rust-cargo-test', ['tests::counts', 'tests::oversold']],
  ['ruby-rspec', ['cart adds', 'cart loads']],
])('%s names its tests', (name, tests) => {
  expect(failuresIn(name).map((failure) => failure.test)).toEqual(tests);
});

test.each([
  ['py-cause-311', [2, 7]],
  ['node-cjs', [2, 3, 3]],
  ['java-caused-by', [11, 8]],
  ['go-panic-index', [7, 6]],
  ['ruby-nomethod', [2, 3]],
  ['php-uncaught-previous', [9, 6]],
])('%s lists frames outermost first', (name, lines) => {
  const frames = failuresIn(name)[0]?.frames.filter(({ library }) => !library);
  expect(frames?.map(({ line }) => line)).toEqual(lines);
});

test('a Python message keeps its further lines and notes, but not the output that follows', () => {
  expect(failuresIn('py-notes-multiline-314')[0]?.message).toBe(
    '2 bad rows in products.csv\n  row 3: TypeError: price is text\n\n  row 9: missing sku\nHint: export the sheet as UTF-8\nBatch: 17',
  );
  expect(failuresIn('py-notes-311')[0]?.text).toContain('while reading products.csv');
  expect(failuresIn('py-thread-311')[0]?.message).toBe('division by zero');
});

test('the text is the report alone, with no decoration', () => {
  expect(failuresIn('py-group-compose')[0]?.text).toBe(failuresIn('py-group-taskgroup-311')[0]?.text);
  expect(failuresIn('py-group-compose')[0]?.text).toContain('TimeoutError: price feed too slow');
  expect(failuresIn('py-interleaved')[0]?.text).toMatch(/^Traceback(?:(?!INFO).)*orders$/s);
});

test('a notebook cell is a user frame', () => {
  expect(failuresIn('ipython-cell')[0]?.frames[0]).toEqual({
    file: 'Cell In[2]',
    line: 1,
    source: 'margin(0, 5)',
    library: false,
  });
});

test.each([
  ["I get this:\n\nKeyError: 'price'\n\nWhy?", 'python', 'KeyError'],
  ['Uncaught TypeError: total is not a function', 'javascript', 'TypeError'],
  ['java.lang.IllegalStateException: closed', 'java', 'java.lang.IllegalStateException'],
])('a short paste of one error line counts: %j', (text, language, type) => {
  expect(parseFailures(text)).toMatchObject([{ language, type, location: null }]);
});

test.each(['ValueError: bad input\nrecovered\n', 'Error: nothing to do\n', 'all fine\n', ''])(
  'no failure in %j',
  (text) => {
    expect(parseFailures(text)).toEqual([]);
  },
);

test('a number is the message of a pasted KeyError, not a figure', () => {
  expect(parseFailures('KeyError: 0\n')).toMatchObject([{ type: 'KeyError', message: '0' }]);
});
