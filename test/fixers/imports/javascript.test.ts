import { describe, test } from 'vitest';
import { expectFix, expectNoPatch, type Fix, type Trap } from './programs';

const [cjs, esm, tsx] = ['node main.js', 'node main.mjs', 'tsx main.ts'];
const typeModule = '== package.json\n{ "type": "module" }\n';
const tsconfig = (module: string) =>
  `== tsconfig.json\n{ "compilerOptions": { "module": "${module}", "noEmit": true, "lib": ["es5"], "types": [], "skipLibCheck": true } }\n`;

describe('mends', () => {
  // prettier-ignore
  test.each<Fix>([
    ['a misspelt member named default', 'node main.js', 'const m = require("./m");\nconsole.log(m.defualt());\n== m.js\nexports.default = () => 1;\n', '1', 'm.default()'],
    ['a built-in in two files', cjs, "#!/usr/bin/env node\n'use strict';\nconsole.log(path.extname('a.b'), require('./a').f());\n== a.js\nexports.f = () => path.sep;\n", '.b /', "'use strict';\nconst path = require('node:path');"],
    ['an awaited fs', esm, "console.log((await fs.readFile('a.txt', 'utf8')).trim())\n== a.txt\nhi\n", 'hi', "import fs from 'node:fs/promises'\n"],
    ['one more name of a built-in', esm, 'import { join } from "path";\r\nconsole.log(basename(join("a", "b")));\r\n', 'b', '{ join, basename }'],
    ["Node's crypto", cjs, "console.log(crypto.createHash('md5').digest('hex').length);\n", '32'],
    ['an export of the project', esm, 'console.log(slugify());\n== lib/text.mjs\nexport const slugify = () => 1;\n', '1', "'./lib/text.mjs'"],
    ['a class that is module.exports', cjs, 'console.log(new Cart().n);\n== cart.js\nclass Cart { n = 1; }\nmodule.exports = Cart;\n', '1'],
    ['a whole module', cjs, 'console.log(utils.one());\n== utils.js\nmodule.exports = { one: () => 1 };\n', '1'],
    ['endings in every file', cjs, `import { a } from './a';\nimport { c } from './lib';\nconsole.log(a, c);\n== a.js\nexport { c as a } from './lib/c';\n== lib/index.js\nexport * from './c';\n== lib/c.js\nexport const c = 1;\n${typeModule}`, '1 1'],
    ['a wrong ending', esm, "import { a } from './a.js';\nconsole.log(a);\n== a.mjs\nexport const a = 1;\n", '1'],
    ['a moved file, from two folders', cjs, "console.log(require('./text').a, require('./x/b'));\n== x/b.js\nconst { a } = require('../text');\nmodule.exports = a;\n== lib/text.js\nexports.a = 1;\n", '1 1'],
    ['a missing ./', cjs, "const { a } = require('helpers');\nconsole.log(a);\n== helpers.js\nexports.a = 1;\n", '1'],
    ['a missing ./ in a module', esm, "import { a } from 'lib/a.mjs';\nconsole.log(a);\n== lib/a.mjs\nexport const a = 1;\n", '1'],
    ['a misspelt file', esm, "import { a } from './fromat.mjs';\nconsole.log(a);\n== format.mjs\nexport const a = 1;\n", '1'],
    ['a misspelt built-in', cjs, "const path = require('paht');\nconsole.log(path.sep);\n", '/'],
    ['JSON', esm, "import data from './a.json';\nconsole.log(data.a);\n== a.json\n{ \"a\": 1 }\n", '1'],
    ['named for default', esm, "import { Cart, n } from './a.mjs';\nconsole.log(Cart.name, n);\n== a.mjs\nexport default class Cart {}\nexport const n = 1;\n", 'Cart 1'],
    ['default for a namespace', esm, "import math from './a.mjs';\nconsole.log(math.n);\n== a.mjs\nexport const n = 1;\n", '1', '* as math'],
    ['a namespace for default', esm, "import * as go from './a.mjs';\nconsole.log(go());\n== a.mjs\nexport default function () { return 1; }\n", '1'],
    ['named from CommonJS', esm, "import { a, b } from './old.cjs';\nconsole.log(a, b);\n== old.cjs\nconst api = { a: 1, b: 2 };\nmodule.exports = api;\n", '1 2'],
    ['require without braces', cjs, "const go = require('./a');\nconsole.log(go());\n== a.js\nfunction go() { return 1; }\nmodule.exports = { go };\n", '1'],
    ['require with braces', cjs, "const { Cart } = require('./a');\nconsole.log(new Cart().n);\n== a.js\nmodule.exports = class Cart { n = 1; };\n", '1'],
    ['a moved export', esm, "import { a, check } from './a.mjs';\nconsole.log(a, check());\n== a.mjs\nexport const a = 1, checks = 2;\n== b.mjs\nexport function check() { return 3; }\n", '1 3'],
    ['a forgotten export', cjs, "const { a, twice } = require('./a');\nconsole.log(twice(a));\n== a.js\nconst a = 1;\nfunction twice(n) { return n * 2; }\nmodule.exports = { a };\n", '2'],
    ['CommonJS in modules', cjs, `const os = require('os');\nconst { a } = require('./a');\nconst data = require('./d.json');\nif (require.main === module) console.log(a(), data, __dirname.length > 0);\n== a.js\nfunction a() { return 1; }\nmodule.exports = { a };\n== d.json\n2\n${typeModule}`, '1 2 true'],
    ['import in CommonJS', 'node main.cjs', "import path, { sep } from 'node:path';\nconsole.log(path.sep, sep);\n", '/ /'],
    ['a CommonJS cycle', cjs, "console.log(require('./a').a());\n== a.js\nconst { b } = require('./b');\nfunction a() {\n  return b();\n}\nconst one = () => 1;\nmodule.exports = { a, one };\n== b.js\nconst { one } = require('./a');\nfunction b() {\n  return one();\n}\nmodule.exports = { b };\n", '1', '`a.js` → `b.js` → `a.js`'],
    ['a cycle through an index', esm, "import { Child } from './index.mjs';\nconsole.log(Child.name);\n== index.mjs\nexport * from './child.mjs';\nexport * from './base.mjs';\n== child.mjs\nimport { Base } from './index.mjs';\nexport class Child extends Base {}\n== base.mjs\nexport class Base {}\n", 'Child'],
    ['default for named under tsx', tsx, "import go from './a';\nconsole.log(go());\n== a.ts\nexport function go(): number { return 1; }\n", '1'],
    ['a type for tsc', 'tsc -p .', `== main.ts\nexport const a: Task = { n: 1 };\n== task.ts\nexport interface Task { n: number }\n${tsconfig('nodenext')}${typeModule}`, '', "'./task.js'"],
    ['a type for tsc, with nodenext behind extends', 'tsc -p .', `== main.ts\nexport const a: Task = { n: 1 };\n== task.ts\nexport interface Task { n: number }\n${tsconfig('nodenext').replace('tsconfig', 'base')}== tsconfig.json\n{ "extends": "./base" }\n${typeModule}`, '', "'./task.js'"],
    ['a misspelt name from a subpath import', cjs, `import { slugfy } from '#lib/a.js';\nconsole.log(slugfy());\n== lib/a.js\nexport const slugify = () => 1;\n== package.json\n{ "type": "module", "imports": { "#lib/*": "./lib/*" } }\n`, '1'],
    ['endings for tsc', 'tsc -p .', `== main.ts\nexport { a } from './a';\n== a.ts\nexport { b as a } from './b';\n== b.ts\nexport const b = 1;\n${tsconfig('nodenext')}${typeModule}`, ''],
    ['__dirname in a function', esm, "import { join } from 'node:path';\nconst at = (name) => join(__dirname, name);\nconsole.log(at('a').endsWith('/project/a'));\n", 'true'],
    ['module.exports in a module', cjs, `import { a } from './a.js';\nconsole.log(a);\n== a.js\nconst a = 1;\nmodule.exports = { a };\n${typeModule}`, '1'],
    ['a folder in another case', esm, "import { a } from './Lib/a.mjs';\nconsole.log(a);\n== lib/a.mjs\nexport const a = 1;\n", '1'],
    ['one folder too high', 'node src/main.js', "const { a } = require('../a');\nconsole.log(a);\n== src/a.js\nexports.a = 1;\n", '1'],
    ['a renamed file', cjs, "const { netTotal } = require('./costing');\nconsole.log(netTotal());\n== pricing.js\nfunction netTotal() { return 1; }\nmodule.exports = { netTotal };\n", '1'],
    ['a misspelt require', cjs, "const { slugfy } = require('./a');\nconsole.log(slugfy());\n== a.js\nexports.slugify = () => 1;\n", '1'],
    ['a destructured object', cjs, "const { config } = require('./config');\nconsole.log(config.port);\n== config.js\nmodule.exports = { port: 1 };\n", '1'],
    ['module.export and exports =', cjs, "const { a } = require('./a');\nconsole.log(a(), require('./b').b);\n== a.js\nmodule.export = { a: () => 1 };\n== b.js\nexports = { b: 2 };\n", '1 2'],
    ['two wrong forms on one line', cjs, "const A = require('./a');\nconst { b } = require('./b');\nconsole.log(b(new A()));\n== a.js\nexports.A = class A {};\n== b.js\nmodule.exports = function b() { return 1; };\n", '1'],
    ['one more name of node:test', esm, "import { it } from 'node:test';\nconsole.log(typeof describe.skip, typeof it);\n", 'function function', '{ it, describe }'],
    ['a member of an enumeration, as an index', tsx, "enum Level { Info, Warning }\nconsole.log(['i', 'w'][Level.Warnning].trim());\n", 'w'],
    ['a cycle whose require shares its line', cjs, "require('./a');\n== a.js\nconst { B } = require('./b');\nclass A extends B {}\nmodule.exports = { A };\nconsole.log(new B().a().name);\n== b.js\nconsole.log('loaded'); const { A } = require('./a');\nclass B {\n  a() {\n    return new A().constructor;\n  }\n}\nmodule.exports = { B };\n", 'loaded\nA'],
    ['a base class in a CommonJS cycle', cjs, "console.log(require('./base').make().kind);\n== base.js\nconst { Child } = require('./child');\nclass Base {\n  kind = 'b';\n}\nfunction make() {\n  return new Child();\n}\nmodule.exports = { Base, make };\n== child.js\nconst { Base } = require('./base');\nclass Child extends Base {}\nmodule.exports = { Child };\n", 'b'],
    ['a base class without braces', cjs, "const Base = require('./a');\nclass Child extends Base {}\nconsole.log(new Child().n);\n== a.js\nexports.Base = class { n = 1; };\n", '1'],
    ['a misspelt require among several', cjs, "const os = require('os'),\n  { slugfy } = require('./a');\nconsole.log(slugfy());\n== a.js\nexports.slugify = () => 1;\n", '1'],
  ])('%s', expectFix);
});

describe('leaves alone', () => {
  // prettier-ignore
  test.each<Trap>([
    ['a variable named like a built-in', cjs, "console.log(path.split('/'));\n"],
    ['a name that two files export', esm, 'fmt();\n== a.mjs\nexport function fmt() {}\n== b.mjs\nexport function fmt() {}\n', 2],
    ["another year's data", cjs, "require('./sales-2024.json');\n== sales-2023.json\n{}\n"],
    ['a listed package beside a namesake', cjs, "require('fancy');\n== fancy.js\n== package.json\n{ \"dependencies\": { \"fancy\": \"1\" } }\n"],
    ['a default import with two exports to mean', esm, "import fmt from './a.mjs';\nfmt();\n== a.mjs\nexport function fmtUs() {}\nexport function fmtUk() {}\n", 2],
    ['a cycle of modules that need each other', esm, "import './a.mjs';\n== a.mjs\nimport { b } from './b.mjs';\nexport const a = b;\n== b.mjs\nimport { a } from './a.mjs';\nexport const b = a;\n", 0],
    ['exports as an alias of module.exports', cjs, "require('./a').b();\n== a.js\nexports = module.exports = { a: 1 };\n"],
    ['a cycle whose unused require may be there for what it does', cjs, "require('./app');\n== app.js\nconst routes = require('./routes');\nclass App {}\nmodule.exports = { App };\n== routes.js\nconst { App } = require('./app');\nclass Admin extends App {}\nconsole.log('routes added');\n", 1],
  ])('%s', expectNoPatch);
});
