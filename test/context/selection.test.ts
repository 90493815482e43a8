import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { makeFailure, parseFailures, type Language } from '../../src/failures';
import { failureOf } from '../fixers/rules/run-rules';
import { makeFolder } from '../support/folders';
import { failureAt, gather, padding } from './support';

const unusedPython = padding((index) => `unused_${index} = ${index}`);

test('a real Python crash shows its functions, imports, definitions and cause', async () => {
  const parse = `@cache\ndef parse(text):\n    try:\n        return json.loads(text)\n    except ValueError as error:\n        raise BadOrder(LABEL) from error`;
  const root = makeFolder({
    'main.py': 'from shop import parse\n\nparse("{")\n',
    'shop/__init__.py': 'from .orders import parse\n',
    'shop/orders.py': `import json\nfrom functools import cache\nfrom .errors import BadOrder\n${unusedPython}LABEL = "order"\n${unusedPython}${parse}\n`,
    'shop/errors.py': `${unusedPython}class BadOrder(Exception):\n    pass\n`,
  });
  const { sections, code, files, omitted } = await gather(root, failureOf(root, ['python3', 'main.py']), {
    command: 'python3 main.py',
  });
  expect(sections[0].text).toMatch(
    /^shop.errors.BadOrder: order\nCommand: python3 main.py\nFailing line: shop\/orders.py, line 190\n/,
  );
  expect(sections[0].text).toMatch(/Caused by json.decoder.JSONDecodeError[^]*\.\.\. 2 library frames/);
  expect(sections).toContainEqual({
    kind: 'code',
    rank: 0,
    title: 'shop/orders.py, lines 185-190',
    why: 'fails at line 190',
    text: parse,
  });
  for (const part of ['import json', 'LABEL = "order"', 'class BadOrder', 'parse("{")']) expect(code).toContain(part);
  expect(code).not.toContain('unused_');
  expect(sections.filter(({ kind }) => kind === 'failure')).toHaveLength(1);
  expect([files[0], omitted]).toEqual(['shop/orders.py', []]);
});

test('a failing pytest test leads, through a fixture, to code that it never names', async () => {
  const root = makeFolder({
    'tests/test_cart.py': 'def test_total(cart):\n    assert cart.total() == [1, 2]\n',
    'conftest.py': 'import pytest\nfrom shop.cart import Cart\n\n@pytest.fixture\ndef cart():\n    return Cart()\n',
    'shop/cart.py': `from . import tax\n\nclass Cart:\n${padding((index) => `    def other_${index}(self): ...`)}    def total(self):\n        return tax.add(1)\n`,
    'shop/tax.py': `${unusedPython}def add(net):\n    return [net, 3]\n`,
  });
  const { code, text } = await gather(
    root,
    failureOf(root, ['python3', '-m', 'pytest', '-q', '-p', 'no:cacheprovider']),
  );
  for (const part of ['def cart()', 'def total(self)', 'return [net, 3]']) expect(code).toContain(part);
  expect(text).toContain('At index 1 diff: 3 != 2');
});

describe('the failing function and what it calls, in', () => {
  const comments = padding((index) => `// unused ${index}`);
  test.each<[string, Language, string, string, Record<string, string>]>([
    [
      'CommonJS',
      'javascript',
      'a.js',
      "const { add: plus } = require('./lib');\n§exports.run = () => {\n  return plus(1); // fails\n};",
      {
        'lib/index.js': "module.exports = require('./sum');",
        'lib/sum.js': 'function add() { WANTED }\nmodule.exports = { add };',
      },
    ],
    [
      'TypeScript with an alias',
      'javascript',
      'src/a.ts',
      "import * as sums from '#lib/index.js';\n§export async function run(): Promise<void> {\n  [1].map((x) => {\n    sums.add(x); // fails\n  });\n}",
      {
        'tsconfig.json': '{"compilerOptions":{"paths":{"#lib/*":["./lib/*"]}}}',
        'lib/index.ts': "export { sum as add } from './sum';",
        'lib/sum.ts': 'export const sum = () => { WANTED };',
      },
    ],
    [
      'Go',
      'go',
      'main.go',
      'package main; import "example.com/shop/price"\n§func run() {\n\tprice.Round(1) // fails\n}',
      {
        'go.mod': 'module example.com/shop\n',
        'price/a.go': 'package price\nfunc Round(x int) { half(x) }',
        'price/b.go': 'package price\nfunc half(x int) { WANTED() }',
      },
    ],
    [
      'Java',
      'java',
      'test/shop/CartTest.java',
      'package shop;\nclass CartTest {\n§  @Test\n  void run() {\n    new Cart().total(); // fails\n  }¶\n}',
      { 'main/shop/Cart.java': `package shop;\nclass Cart {\n${comments}  int total() { WANTED(); }\n}` },
    ],
    [
      'Rust',
      'rust',
      'src/main.rs',
      'mod prices;\nuse crate::prices::{lookup as find};\n§#[inline]\nfn run() {\n    find(1); // fails\n}',
      { 'Cargo.toml': '[package]\nname = "shop"', 'src/prices.rs': 'pub fn lookup(x: u8) { WANTED(); }' },
    ],
  ])('%s', async (_name, language, file, template, others) => {
    const text = template.replace('§', comments).replace('¶', '');
    const line = text.split('\n').findIndex((item) => item.includes('// fails')) + 1;
    const { sections, code } = await gather(
      makeFolder({ [file]: text, ...others }),
      failureAt(language, { file, line }),
    );
    expect(sections.map((section) => section.text)).toContain(/§([^¶]*)/.exec(template)?.[1]);
    expect(code).toContain(template.split('\n')[0]);
    expect(code).toContain('WANTED');
  });
});

test('a language with no grammar gets a window of lines', async () => {
  const root = makeFolder({ 'a.rb': padding((index) => `puts ${index + 1}`, 200) });
  const { sections } = await gather(root, failureAt('ruby', { file: 'a.rb', line: 100 }));
  expect(sections.at(-1)).toMatchObject({
    title: 'a.rb, lines 80-120',
    text: expect.stringMatching(/^puts 80\n[^]*puts 120$/),
  });
});

test('a template or data file that the message names is shown, and only a few rows of a table', async () => {
  const root = makeFolder({
    'templates/shop/cart.html': '{% endfro %}',
    'rows.csv': padding((index) => `row,${index}`),
  });
  const failure = makeFailure({
    language: 'python',
    type: 'Error',
    message: "bad tag in 'shop/cart.html' for rows.csv",
  });
  const { code } = await gather(root, failure);
  expect(code).toBe('{% endfro %}\nrow,0\nrow,1\nrow,2\nrow,3\nrow,4');
});

test.each(['The shipping costs are wrong for heavy parcels', "KeyError: 'weight_kg'", 'shipping_cost() gives 0'])(
  'with no frames, code is found by the words of: %s',
  async (message) => {
    const root = makeFolder({
      'a.py': 'def greet(user):\n    return "wrong for " + user\n',
      'post.py': `${unusedPython}def shipping_cost(parcel):\n    return parcel["weight_kg"] * 2\n`,
    });
    const { code, files, notes } = await gather(root, makeFailure({ language: 'unknown', type: null, message }));
    expect(code).toBe('def shipping_cost(parcel):\n    return parcel["weight_kg"] * 2');
    expect([files, notes]).toEqual([['post.py'], []]);
  },
);

test("unsaved text is shown, with a notebook's other cells", async () => {
  const root = makeFolder({ 'stats.py': 'def mean(): SAVED\n' });
  const overlay = new Map([
    ['stats.py', 'def mean(): UNSAVED\n'],
    ['n.ipynb.cell-2.py', 'rows = []\n'],
    ['n.ipynb.cell-9.py', 'from stats import mean\nmean(rows)\n'],
    ['n.ipynb.cell-10.py', 'later = 1\n'],
    ['other.ipynb.cell-1.py', 'unrelated = 1\n'],
  ]);
  const failure = failureAt('python', { file: `${root}/n.ipynb.cell-9.py`, line: 2 });
  const { code, files } = await gather(root, failure, { project: { root, overlay } });
  expect(files).toEqual(['n.ipynb.cell-9.py', 'stats.py', 'n.ipynb.cell-2.py', 'n.ipynb.cell-10.py']);
  expect(code).toContain('UNSAVED');
});

test("the user's choice between twins settles the other frames too", async () => {
  const root = makeFolder({ 'a/x.py': 'A\n', 'a/y.py': 'A\n', 'b/x.py': 'B\n', 'b/y.py': 'B\n' });
  const failure = failureAt('python', { file: '/srv/y.py', line: 1 }, { file: '/srv/x.py', line: 1 });
  expect((await gather(root, failure, { place: { path: 'b/x.py', line: 1 } })).files).toEqual(['b/x.py', 'b/y.py']);
});

test.each([
  ['node-cause', "code: 'ENOENT'", /\bat /],
  ['py-group-taskgroup-311', 'TimeoutError: price feed too slow', /asyncio\.run|runner\.run/],
  ['rust-compile-borrow', 'value moved here', /Compiling/],
])('the output of %s adds what the stack does not say, and no more', async (name, detail, repeated) => {
  const [failure] = parseFailures(readFileSync(path.join(__dirname, `../cases/traces/${name}.txt`), 'utf8'));
  const { sections } = await gather(makeFolder(), failure);
  expect(sections[1].text).toContain(detail);
  expect(sections[1].text).not.toMatch(repeated);
});

test('a function comes with the comment above it, but not with a long licence', async () => {
  const licence = padding(() => '// Terms of use', 30);
  const comment = '/**\n * How many pages the items need.\n */\n';
  const root = makeFolder({
    'main.js': `${licence}function main() {\n  return pages(3).length;\n}\n${padding(() => 'void 0;')}${comment}function pages(items) {}\n`,
  });
  const { code } = await gather(root, failureAt('javascript', { file: 'main.js', line: 32 }));
  expect(code).toContain(`${comment}function pages`);
  expect(code).toContain('function main');
  expect(code).not.toContain('Terms of use');
});
