import ts from 'typescript';
import { expect, it } from 'vitest';
import { placesOf, record, valueOf } from './record';

const cart = `const rates = { eur: { factor: 1.1 } };
class Cart {
  items = [{ price: 3 }];
  total(currency) {
    const count = this.items.length;
    return count * rates[currency].factor;
  }
}
const cart = new Cart();
cart.total('usd');
`;

it.each(['app.cjs', 'app.mjs'])('records arguments, locals, this and module variables of %s', async (file) => {
  const { recording, trial, plain } = await record({ [file]: cart }, `node ${file}`, { compare: true });
  expect(placesOf(recording)).toEqual([`${file}:10 <anonymous>`, `${file}:6 total`]);
  expect(recording?.frames[1]?.variables.map(({ name, preview }) => `${name} = ${preview}`)).toEqual([
    'currency = "usd"',
    'count = 1',
    'this = Cart {items: [{price: 3}]}',
    'rates = {eur: {factor: 1.1}}',
  ]);
  expect(valueOf(recording, 'rates')?.keys).toEqual(['eur']);
  expect(valueOf(recording, 'this')?.attributes).toEqual(expect.arrayContaining(['items', 'total']));
  expect(recording?.sources).toEqual({ [file]: cart });
  expect([trial.exitCode, trial.output]).toEqual([plain?.exitCode, plain?.output]);
});

const lookup = `function lookup(table, key) {\n  return table[key].name;\n}\n`;
const noise = (call: string) => `for (let n = 0; n < 1000; n++) try { ${call}; } catch {}\n`;

it.each([
  ['a rejection', 'app.js', `(async () => { await null; lookup({ a: 1 }, 'b'); })();`],
  ['top-level await', 'app.mjs', `await null;\nlookup({ a: 1 }, 'b');`],
  ['a timer', 'app.js', `setTimeout(() => lookup({ a: 1 }, 'b'));`],
  [
    'a logged error',
    'app.js',
    `try { lookup({ a: 1 }, 'b'); } catch (error) { console.error(error); process.exit(1); }`,
  ],
  ['an error thrown again', 'app.js', `try { lookup({ a: 1 }, 'b'); } catch (error) {\n  throw error;\n}`],
  [
    'a worker',
    'app.js',
    `const threads = require('node:worker_threads');\nif (threads.isMainThread) new threads.Worker(__filename);\nelse lookup({ a: 1 }, 'b');`,
  ],
  ['a program with a debugger statement', 'app.js', `debugger;\nlookup({ a: 1 }, 'b');`],
  [
    'a module after thousands elsewhere',
    'app.mjs',
    `function parse() { JSON.parse('{'); }\n${noise('parse()')}lookup({ a: 1 }, 'b');`,
  ],
  ['a script after thousands at one place', 'app.js', `${noise("lookup({ n }, 'b')")}lookup({ a: 1 }, 'b');`],
  ['a module after thousands at one place', 'app.mjs', `${noise("lookup({ n }, 'b')")}lookup({ a: 1 }, 'b');`],
  [
    'optimised code',
    'app.js',
    `function all() {\n  for (let n = 0; n <= 3e7; n++) lookup(n < 3e7 ? { b: {} } : { a: 1 }, 'b');\n}\nall();`,
  ],
])('records the failure of %s', async (_name, file, rest) => {
  const { recording, trial, plain } = await record({ [file]: `${lookup}${rest}\n` }, `node ${file}`, { compare: true });
  expect(valueOf(recording, 'table')?.preview, trial.output).toBe('{a: 1}');
  // A worker's error may arrive before its exit or with it, in any run.
  const steady = (output = '') => output.replace(/^ +at (?:\[kOnExit\]|Worker\.<computed>\.onexit) .*\n/gm, '');
  expect([trial.exitCode, steady(trial.output)]).toEqual([plain?.exitCode, steady(plain?.output)]);
});

it('keeps the frames of a cause', async () => {
  const app = `${lookup}try {\n  lookup({ a: 1 }, 'b');\n} catch (cause) {\n  throw new Error('cannot load', { cause });\n}\n`;
  const { recording } = await record({ 'app.js': app }, 'node app.js');
  expect(placesOf(recording)).toEqual(['app.js:7 <anonymous>']);
  expect(valueOf(recording?.causes?.[0], 'key')?.preview).toBe('"b"');
});

const suite = `
it('expects an error', () => assert.throws(() => lookup({}, 'b')));
for (const size of [1, 2]) it('has size ' + size, () => lookup({ size }, 'b'));
it('adds up', async () => {
  const total = await 3;
  check(total, 4);
});
`;
const commonJs = (head: string) => ({
  'package.json': '{}',
  'app.js': `${lookup}exports.lookup = lookup;\n`,
  'app.test.js': `const assert = require('node:assert');\nconst { lookup } = require('./app');\n${head}${suite}`,
});
const withExpect = suite.replace('check(total, 4)', 'expect(total).toBe(4)');

it.each([
  [
    'jest',
    {
      ...commonJs(''),
      'app.test.js': `const assert = require('node:assert');\nconst { lookup } = require('./app');${withExpect}`,
    },
  ],
  ['mocha app.test.js', commonJs('const check = assert.equal;')],
  ['node --test', commonJs("const { it } = require('node:test'), check = assert.equal;")],
  [
    'vitest run',
    {
      'package.json': '{}',
      'app.ts': `export ${lookup.replace('table, key', 'table: any, key: string')}`,
      'app.test.ts': `import assert from 'node:assert';\nimport { expect, it } from 'vitest';\nimport { lookup } from './app';${withExpect}`,
    },
  ],
])('records each failing test of %s', async (command, files) => {
  const { recordings, trial } = await record(files, command);
  expect(
    recordings.slice(0, 2).map((each) => valueOf(each, 'table.size')?.preview),
    trial.output,
  ).toEqual(['1', '2']);
  expect(recordings[0]?.frames.at(-1)).toMatchObject({ path: expect.stringMatching(/^app\.[jt]s$/), line: 2 });
  expect(valueOf(recordings[2], 'total')?.preview).toBe('3');
});

const typed = `interface Row {\n  name: string;\n}\n\ntype Table = Record<string, Row>;\nfunction lookup(table: Table, key: string): string {\n  return table[key].name;\n}\nlookup({}, 'b');\nexport {};\n`;
const built = ts.transpileModule(typed, {
  fileName: 'app.ts',
  compilerOptions: { sourceMap: true, sourceRoot: '../src', module: ts.ModuleKind.CommonJS },
});

it.each(['tsx src/app.ts', 'node dist/app.js', 'node --enable-source-maps dist/app.js'])(
  'gives the TypeScript lines for %s',
  async (command) => {
    const files = {
      'src/app.ts': typed,
      'dist/app.js': built.outputText,
      'dist/app.js.map': built.sourceMapText ?? '',
    };
    const { recording, trial } = await record(files, command);
    expect(placesOf(recording), trial.output).toEqual(['src/app.ts:9 <anonymous>', 'src/app.ts:7 lookup']);
    expect(valueOf(recording, 'key')?.preview).toBe('"b"');
    expect(recording?.sources).toEqual({ 'src/app.ts': typed });
  },
);

it("runs none of the program's code, and bounds cycles and huge values", async () => {
  const app = `const trap = () => process.exit(7);
const traps = Object.fromEntries(Object.getOwnPropertyNames(Reflect).map((name) => [name, trap]));
class Hostile {
  get total() { trap(); }
  toString() { trap(); }
  toJSON() { trap(); }
  static get name() { trap(); }
  [Symbol.for('nodejs.util.inspect.custom')]() { trap(); }
}
class Table extends Map {
  get size() { trap(); }
  entries() { trap(); }
}
function crash(hostile, proxy, heir, getter, table) {
  const loop = []; loop.push(loop);
  const huge = new Array(1e6).fill(0), long = 'word '.repeat(1e6), bytes = new Float64Array(1e6);
  const others = [new Set([3]), new Date(0), /a+/, 10n, Symbol('s'), null, new RangeError('bad')];
  const environment = process.env;
  return null.name;
}
const proxy = new Proxy({}, traps);
crash(new Hostile(), proxy, Object.create(proxy), { get a() { trap(); } }, new Table([['a', 1], [1, 2]]));
`;
  const { recording, trial, plain } = await record({ 'app.js': app }, 'node app.js', { compare: true });
  expect([trial.exitCode, trial.output]).toEqual([1, plain?.output]);
  const previews = ['proxy', 'heir', 'getter', 'table', 'loop', 'bytes', 'others'].map(
    (name) => valueOf(recording, name)?.preview,
  );
  expect(previews).toEqual([
    '<Proxy>',
    '{}',
    '{a: <getter>}',
    'Table {"a": 1, 1: 2}',
    '[<cycle>]',
    'Float64Array shape (1000000)',
    '[Set [3], 1970-01-01T00:00:00.000Z, /a+/, 10n, Symbol(s), null, RangeError {message: "bad"}]',
  ]);
  expect(valueOf(recording, 'hostile')?.attributes).toContain('total');
  expect(valueOf(recording, 'huge')).toMatchObject({ size: 1e6, cut: true });
  expect(valueOf(recording, 'environment')?.keys).toContain('PATH');
  expect(valueOf(recording, 'environment')?.children).toBeUndefined();
  expect(JSON.stringify(recording).length).toBeLessThan(200_000);
});

it('reads private fields, and lists the callers that await', async () => {
  const app = `class Cart {
  #items = [{ price: 3 }];
  #rate = NaN;
  async total() {
    await null;
    return this.#items[1].price * this.#rate;
  }
}
async function main() {
  await new Cart().total();
}
main();
`;
  const { recording } = await record({ 'app.js': app }, 'node app.js');
  expect(placesOf(recording)).toEqual(['app.js:10 main', 'app.js:6 total']);
  expect(valueOf(recording, 'this')?.preview).toBe('Cart {#items: [{price: 3}], #rate: NaN}');
});

it('gives no wrong value for a variable that is optimised away', async () => {
  const app = `function step(n) {\n  if (n === 3e7) throw new Error('far');\n  return n;\n}
function outer(label, n) {\n  const twice = n * 2;\n  const later = step(n);\n  return later;\n}
for (let n = 0; ; n++) outer('unused', n);\n`;
  const { recording } = await record({ 'app.js': app }, 'node app.js');
  expect(valueOf(recording, 'n')?.preview).toBe('30000000');
  expect(['<undefined, or optimised away>', '"unused"']).toContain(valueOf(recording, 'label', 1)?.preview);
  expect(['<undefined, or optimised away>', '60000000']).toContain(valueOf(recording, 'twice', 1)?.preview);
});

it.each([
  [
    'is reworded',
    `try { lookup({ a: 1 }, 'b'); } catch (error) {\n  error.message = 'Loading: ' + error.message;\n  throw error;\n}`,
  ],
  [
    'has a getter',
    `let reads = 0;\nclass Lazy extends Error { get message() { return String(reads++); } }\ntry { throw new Lazy(); } catch {}\nconsole.error(reads);\nlookup({ a: 1 }, 'b');`,
  ],
])('leaves the output as it is when an error %s', async (_name, rest) => {
  const { recording, trial, plain } = await record({ 'app.js': lookup + rest }, 'node app.js', { compare: true });
  expect(trial.output).toBe(plain?.output);
  expect(recording?.message).toBe(plain?.failures.at(-1)?.message);
  expect(valueOf(recording, 'table')?.preview).toBe('{a: 1}');
});
