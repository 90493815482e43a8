import * as fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { Codebase } from '../../src/context/code/codebase';
import { languages, nodeTypes, typesIn } from '../../src/languages';
import { declaredPythonPackages } from '../../src/languages/python/manifests';
import type { NodeKind } from '../../src/languages/support';
import { findFunctionSites } from '../../src/debugger/function-sites';
import grammars from '../../src/languages/grammars.json';
import { withSyntaxTree } from '../../src/languages/syntax';
import { makeFolder } from '../support/folders';

type Files = Record<string, string | object>;
const texts = (files: Files) =>
  Object.fromEntries(
    Object.entries(files).map(([name, value]) => [name, typeof value === 'string' ? value : JSON.stringify(value)]),
  );

async function resolve(root: string, module: string, overlay: Record<string, string | null> = {}) {
  const project = { root, overlay: new Map(Object.entries({ 'src/main.ts': '', ...overlay })) };
  const codebase = new Codebase(project, new AbortController().signal);
  return codebase.resolve((await codebase.open('src/main.ts'))!, module);
}

describe('a JavaScript import', () => {
  const paths = (baseUrl?: string) => ({ compilerOptions: { baseUrl, paths: { '@lib/*': ['gone/*', 'lib/*'] } } });
  const exports = { '.': './lib/x.js', './y': { import: './lib/y.js' } };
  // prettier-ignore
  const found: [string, string, Files, string][] = [
    ['a subpath import', '#lib/x.js', { 'package.json': { imports: { '#lib/*': './lib/*' } } }, 'lib/x.js'],
    ['a subpath import of TypeScript', '#lib/x.js', { 'package.json': { imports: { '#lib/*': './lib/*' } } }, 'lib/x.ts'],
    ['its own package', 'shop', { 'package.json': { name: 'shop', exports } }, 'lib/x.js'],
    ['a part of its own package', '@a/shop/y', { 'package.json': { name: '@a/shop', exports } }, 'lib/y.ts'],
    ['a manifest with a byte order mark', '#x', { 'package.json': '\uFEFF{"imports":{"#x":"./x.js"}}' }, 'x.js'],
    ['a folder, beside a broken manifest', './cart', { 'package.json': '{"name":' }, 'src/cart/index.js'],
    ['the source of a file that will be emitted', './x.mjs', { 'src/x.mjs': '' }, 'src/x.mts'],
    ['the second target of an alias', '@lib/x', { 'tsconfig.json': paths() }, 'lib/x.ts'],
    ['an alias behind extends', '@lib/x', { 'tsconfig.json': '{ /* a */ "extends": "./conf/all", }', 'conf/all.json': paths() }, 'conf/lib/x.ts'],
    ['an inherited alias under a new baseUrl', '@lib/x', { 'tsconfig.json': { extends: ['./conf/all.json'], compilerOptions: { baseUrl: 'src' } }, 'conf/all.json': paths('.') }, 'src/lib/x.ts'],
    ['an alias in files that extend each other', '@lib/x', { 'tsconfig.json': { extends: './b.json' }, 'b.json': { extends: './tsconfig.json', ...paths() } }, 'lib/x.ts'],
    ['an alias from a package', '@lib/x', { 'tsconfig.json': { extends: '@a/conf' }, 'node_modules/@a/conf/tsconfig.json': paths('${configDir}/src') }, 'src/lib/x.ts'],
  ];

  test.each(found)('finds %s, on disk or unsaved', async (_name, module, files, target) => {
    const all = { ...texts(files), [target]: '' };
    expect(await resolve(makeFolder(all), module)).toEqual([target]);
    expect(await resolve(makeFolder(), module, all)).toEqual([target]);
  });

  test('finds a workspace package by its exports', async () => {
    const root = makeFolder(texts({ 'b/package.json': { exports }, 'b/lib/y.js': '', 'node_modules/.keep': '' }));
    fs.symlinkSync('../b', path.join(root, 'node_modules/b'));
    expect(await resolve(root, 'b/y')).toEqual(['b/lib/y.js']);
  });

  test('finds nothing that is installed, deleted or outside the project', async () => {
    const outer = makeFolder({ 'x.js': '', 'app/node_modules/a/index.js': '', 'app/src/gone.js': '' });
    for (const module of ['a', './gone', '../../x', '#x', '', 'a\0'])
      expect(await resolve(path.join(outer, 'app'), module, { 'src/gone.js': null })).toEqual([]);
  });
});

test('every grammar belongs to one language', () => {
  expect(languages.flatMap((language) => language.grammars).sort()).toEqual(Object.keys(grammars).sort());
});

// Most callers ask for a kind in all the grammars at once, so a type must not mean one thing here and another there.
test.each(languages)('the node types of $name are real, and agree with the other languages', async (language) => {
  const parsers = await Promise.all(
    language.grammars.map((grammar) => withSyntaxTree(`a${grammars[grammar][0]}`, '', (root) => root.tree.language)),
  );
  const exists = (type: string) => parsers.some((parser) => parser!.idForNodeType(type, true));
  expect(typesIn(language, ...(Object.keys(language.nodes) as NodeKind[])).filter((type) => !exists(type))).toEqual([]);
  const shared = 'function lambda class call loop while loopClause comprehension conditional catch raise string number';
  for (const kind of shared.split(' ') as NodeKind[])
    expect(nodeTypes(kind).filter(exists).sort()).toEqual(typesIn(language, kind).sort());
});

test("Python's dependencies are read from each kind of manifest, and nothing else in them is", async () => {
  const root = makeFolder({
    'pyproject.toml': '[project]\nversion = "1"\ndependencies = ["Flask_Login>=1"]\n',
    Pipfile: '[packages]\nrich = "*"\n',
    'setup.py': '# install_requires=["old"]\nsetup(install_requires=["celery[redis]", "six"])\n',
    'requirements.txt': '# why\nhttpx==1\n',
  });
  const declared = await declaredPythonPackages({ root, overlay: new Map() });
  expect([...declared.keys()].sort()).toEqual(['celery', 'flask-login', 'httpx', 'rich', 'six']);
});

test.each(['function', 'function*'])('a function begins its work after an inner %s', async (keyword) => {
  const root = makeFolder({ 'a.js': `function total() {\n  ${keyword} each() {}\n  return each();\n}\n` });
  expect(await findFunctionSites('total', 'javascript', root, [])).toMatchObject([{ line: 3 }]);
});
