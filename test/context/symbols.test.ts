import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Codebase } from '../../src/context/code/codebase';
import { makeFolder } from '../support/folders';

const open = (root: string, overlay = new Map<string, string | null>()) =>
  new Codebase({ root, overlay }, new AbortController().signal);
const definition = 'def total(): ...\n';

test('definitions are found nearest first, outside what any ignore file lists', async () => {
  const root = makeFolder({
    '.gitignore': 'built/\n',
    '.ignore': 'vendored.py\n',
    '.git/info/exclude': 'scratch.py\n',
    ...Object.fromEntries(
      ['built/a.py', 'vendored.py', 'scratch.py', 'far.py', 'shop/near.py'].map((file) => [file, definition]),
    ),
    'shop/bom.py': '\uFEFFtotal: int = 1\n',
    'shop/user.py': 'from far import total\nsubtotal = total()\n',
    'shop/other.js': 'function total() {}\n',
  });
  const found = await open(root).defining('total', 'shop/user.py');
  expect(found.map(({ file }) => file.path)).toEqual(['shop/bom.py', 'shop/near.py', 'far.py']);
});

test('a definition is found in a file that is not UTF-8', async () => {
  const root = makeFolder();
  writeFileSync(`${root}/wide.py`, Buffer.from('\uFEFFdef größe(): ...\r\n', 'utf16le'));
  writeFileSync(`${root}/legacy.py`, Buffer.from('# coding: latin-1\ndef größe(): ...\n', 'latin1'));
  const found = await open(root).defining('größe', 'a.py');
  expect(found.map(({ file }) => file.path).sort()).toEqual(['legacy.py', 'wide.py']);
});

test('a definition is found behind more mentions than are ever parsed', async () => {
  const users = Array.from({ length: 70 }, (_, index) => [`a/user${index}.py`, 'print(total())\n']);
  const root = makeFolder({ ...Object.fromEntries(users), 'z/home.py': definition });
  expect((await open(root).defining('total', 'a/user0.py')).map(({ file }) => file.path)).toEqual(['z/home.py']);
});

test('unsaved text is searched in place of the disk, and equal texts share one outline', async () => {
  const root = makeFolder({ 'a.py': definition, 'b.py': '', 'c.py': definition });
  const overlay = new Map(Object.entries({ 'a.py': '', 'b.py': definition }));
  const [unsaved, stored, ...others] = await open(root, overlay).mentioning('total', 'a.py');
  expect([unsaved.path, stored.path, others]).toEqual(['b.py', 'c.py', []]);
  expect(unsaved.definitions).toBe((await open(root).open('a.py'))?.definitions);
});
