import { expect, test } from 'vitest';
import { describeDiff, describeFiles } from '../../src/editor/review/diff-view';
import { Links } from '../../src/editor/review/links';
import { describeValues, namedIn } from '../../src/editor/review/value-labels';
import type { RecordedValue } from '../../src/failures/recording';
import { formatReadableDiff } from '../../src/patch';
import { findMentions } from '../../src/protocol/mentions';
import { makeFolder } from '../support/folders';

test.each([
  ['  File "/srv/my shop/cart.py", line 7, in total', '/srv/my shop/cart.py', 7],
  ['    at total (file:///srv/cart.mjs:3:22)', 'file:///srv/cart.mjs', 3],
  ['C:\\work\\cart.ts(12,5): error TS2304', 'C:\\work\\cart.ts', 12],
  ['See shop/café.py, lines 4-9.', 'shop/café.py', 4],
  ['It is in cart.test.ts.', 'cart.test.ts', 1],
])('a place is found in: %s', (text, file, line) => {
  expect(findMentions(text)).toMatchObject([{ file, line }]);
});

test("only the project's own files become links", () => {
  const parent = makeFolder({ 'shop/app/cart.py': '', 'shop/main.py': '', 'private.txt': '' });
  const links = new Links(`${parent}/shop`, [`${parent}/shop/app`]);
  links.learn({
    rootCause: `cart.py:3 calls os.path, not ../private.txt:1 or ${parent}/private.txt`,
    steps: [{ places: [{ path: 'main.py' }, { path: 'gone.py' }, { path: 'app' }] }],
  });
  expect(links.spellings).toEqual(['cart.py', 'main.py']);
  expect([0, 1, 2].map((file) => links.pathOf(file))).toEqual(['app/cart.py', 'main.py', undefined]);
});

test('a line is labelled with the values that it names, as far as they were recorded', () => {
  const value = (name: string, preview: string, more?: Partial<RecordedValue>) => ({
    name,
    preview,
    type: '',
    ...more,
  });
  const variables = [
    value('self', 'Cart(…)', { children: [value('rows', '[]')] }),
    value('count', '0'),
    value('price', '2'),
    value('größe', '5'),
    value('note', `'${'x'.repeat(80)}'`),
    value('helper', '<function>', { kind: 'definition' }),
  ];
  const label = (code: string) => describeValues(namedIn(code, variables));
  expect(label('return helper(self.rows.pop()["price"]).price // count  # price')).toBe('self.rows = [], count = 0');
  expect(label('print(größe, übercount)')).toBe('größe = 5');
  expect(label('print(f"{price}", note)')).toMatch(/^price = 2, note = 'x{48}…$/);
});

test('a saved diff is shown as its patch was', () => {
  const patch = {
    changes: [
      { path: 'a.py', before: 'one\ntwo\nthree', after: 'one\n2\nthree' },
      { path: 'test_a.py', before: null, after: 'new\n' },
    ],
  };
  const diff = formatReadableDiff(patch);
  const rows = (files: ReturnType<typeof describeFiles>) => files.map(({ path, hunks }) => [path, hunks[0].lines]);
  expect(rows(describeDiff(diff))).toEqual(rows(describeFiles(patch)));
});
