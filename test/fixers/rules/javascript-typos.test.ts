import { describe, expect, test } from 'vitest';
import { makeFailure, parseFailures } from '../../../src/failures';
import { makeFolder } from '../../support/folders';
import { proposalsFor } from './run-rules';
import { checkProgram, type Program } from './typos';

const check = (programs: Record<string, Program>) =>
  test.each(Object.entries(programs))('%s', (_name, program) => checkProgram('js', program));

describe('mends', () => {
  check({
    'a variable named like a global class': `const response = 1;\nconsole.log(«reponse|response»);\n`,
    'variables only, not keys, properties or strings':
      'const total = 1;\nconsole.log(«totl|total», { totl: 2 }.totl, "totl", `${«totl|total»}`);\n',
    'around a block that has its own': `function a(totl) { return totl; }\nfunction b({ total = 1 }) { return [1].map((x) => x + «totl|total»); }\nb({});\n`,
    'a shorthand export': `function paginate() {}\nmodule.exports = { «paginte|paginate» };\n`,
    'a shorthand whose key is read': `const total = 1;\nconst o = { «totl|totl: total» };\nconsole.log(o.totl);\n`,
    'a hoisted function and var': `«gret|greet»();\nfunction greet() {}\n`,
    'a global': `«consle|console».log(1);\n`,
    'a global in lower case': `«math|Math».floor(1);\n`,
    'a method of an array': `const rows = [];\nrows.«psuh|push»(1);\n`,
    'a method of a parameter': `const f = (text) => text\n  .trim()\n  .«toUppercase|toUpperCase»();\nf('a');\n`,
    "a function of Node's": `const fs = require('node:fs');\nfs.«readFileSnyc|readFileSync»('a');\n`,
    'a key of a known object': `const config = { server: { port: 1 } };\nconsole.log(config.«servr|server».port, config?.«servr|server»);\n`,
    'a method of an imported class': {
      'main.js': `const Cart = require('./cart');\nconst cart = new Cart();\ncart.«addItme|addItem»();\n`,
      'cart.js': `class Cart { addItem() {} }\nmodule.exports = Cart;\n`,
    },
    'a destructured require': {
      'main.js': `const { «slugfy|slugify» } = require('./tools');\n«slugfy|slugify»('a');\n`,
      'tools.js': `exports.slugify = () => 1;\n`,
    },
    'an ES import through a barrel': {
      'main.mjs': `import { «slugfy|slugify» } from './index.mjs';\n«slugfy|slugify»('a');\n`,
      'index.mjs': `export * from './tools.mjs';\n`,
      'tools.mjs': `export const slugify = () => 1;\n`,
    },
  });
});

describe('abstains from', () => {
  check({
    'a name out of its block': `const totals = 1;\n{ const total = 2; }\nconsole.log(total);\n`,
    'a missing catch binding': `try { null.a; } catch { console.log(error.message); }\n`,
    'a missing callback parameter': `const users = [1];\nusers.forEach(() => console.log(user));\n`,
    "a browser's global": `const windows = [];\nconsole.log(window);\n`,
    'a function that is not exported': {
      'main.js': `const { loadUser } = require('./users');\nloadUser();\n`,
      'users.js': `function loadUser() {}\nexports.loadUsers = () => loadUser();\n`,
    },
    'a real method on the wrong type': `const f = (x) => x.splice(1);\nf('abc');\n`,
    'a property of unknown data': `const f = (o) => o.adress.city + o.address;\nf({});\n`,
  });
});

describe('with a failure as tsc prints it', () => {
  async function patched(source: string, line: number, message: string) {
    const root = makeFolder({ 'a.tsx': source });
    const [failure] = parseFailures(`a.tsx(${line},1): error TS2304: ${message}\n`);
    const [proposal] = await proposalsFor({ root, overlay: new Map() }, failure);
    return proposal?.patch?.changes[0].after;
  }

  test('mends types, and both tags of an element', async () => {
    const types = 'interface Order {}\nconst f = <T,>(a: Ordr, b: T): Ordr[] => [a];\n';
    expect(await patched(types, 2, "Cannot find name 'Ordr'.")).toBe(types.replaceAll('Ordr', 'Order'));
    const tags = "import { Button } from 'ui';\nconst a = <Buton>Buton</Buton>;\n";
    expect(await patched(tags, 2, "Cannot find name 'Buton'.")).toContain('<Button>Buton</Button>');
  });

  test("does not take tsc's suggestion when it means something else", async () => {
    const source = 'const minPrice = 1;\nconsole.log(maxPrice);\n';
    expect(await patched(source, 2, "Cannot find name 'maxPrice'. Did you mean 'minPrice'?")).toBeUndefined();
  });
});

describe('the fixer', () => {
  const failureIn = (file: string) =>
    makeFailure({
      language: 'javascript',
      type: 'ReferenceError',
      message: 'totl is not defined',
      frames: [{ file, line: 1 }],
    });
  const source = 'const total = 1; totl + totl;\n';

  test('patches the unsaved text, and explains the cause', async () => {
    const project = { root: makeFolder({ 'a.js': 'saved();\n' }), overlay: new Map([['a.js', source]]) };
    const [{ diagnosis, patch }] = await proposalsFor(project, failureIn('a.js'));
    expect(patch?.changes).toMatchObject([{ before: source, after: 'const total = 1; total + total;\n' }]);
    expect(diagnosis.rootCause).toBe('`totl` is not defined: it is a misspelling of `total` (2 places).');
  });

  test('leaves build output alone', async () => {
    const root = makeFolder({ 'dist/a.js': source, '.gitignore': 'dist\n' });
    expect(await proposalsFor({ root, overlay: new Map() }, failureIn('dist/a.js'))).toEqual([]);
  });

  test("sees the names of a notebook's other cells", async () => {
    const overlay = new Map([
      ['n.ipynb.cell-1.py', 'revenue = 1\n'],
      ['n.ipynb.cell-2.py', 'print(revenu)\n'],
    ]);
    const failure = makeFailure({ language: 'python', type: 'NameError', message: "name 'revenu' is not defined" });
    const place = { path: 'n.ipynb.cell-2.py', line: 1 };
    const [proposal] = await proposalsFor({ root: makeFolder(), overlay }, failure, { place });
    expect(proposal.patch?.changes[0].after).toBe('print(revenue)\n');
  });
});
