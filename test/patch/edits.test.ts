import * as fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { applyPatch, patchFromEdits, patchFromTexts, readSource, type Edit } from '../../src/patch';
import { snapshotFolder } from '../support/folders';
import { bytesOf, makeProject, modeOf, replace, storedForms, textOf } from './support';

async function edit(file: string, text: string, ...pairs: [string, string][]) {
  const edits = pairs.map(([search, replacement]) => replace(file, search, replacement));
  return (await patchFromEdits(makeProject({ [file]: text }), edits)).changes[0].after;
}
const refusal = (code: string, message = '') => ({ code, message: expect.stringContaining(message) });

const mean = 'class Stats:\n    def mean(self, xs):\n        total = sum(xs)\n\n        return total / len(xs)\n';
const last = 'return total / len(xs)';
const guarded = mean.replace(last, `if not xs:\n            return 0\n        ${last}`);

describe('a unique match is accepted', () => {
  test.each([
    ['exactly', `        ${last}\n`, `        if not xs:\n            return 0\n        ${last}\n`],
    ['with no indentation', last, `if not xs:\n    return 0\n${last}`],
    ['shifted', `    ${last}`, `    if not xs:\n        return 0\n    ${last}`],
    ['shifted too far', `            ${last}`, `            if not xs:\n                return 0\n            ${last}`],
    ['with only its first line trimmed', last, `if not xs:\n            return 0\n        ${last}`],
    ['with only the search trimmed', last, `        if not xs:\n            return 0\n        ${last}`],
    ['in tabs', `\t\t${last}`, `\t\tif not xs:\n\t\t\treturn 0\n\t\t${last}`],
    ['in steps of two', `    ${last}`, `    if not xs:\n      return 0\n    ${last}`],
    ['with other spacing', 'return total/len( xs )  ', 'if not xs:\n    return 0\nreturn total/len( xs )  '],
    ['with CRLF', `${last}\r\n`, `if not xs:\r\n    return 0\r\n${last}\r\n`],
    ['with stray blank lines', `\n\n${last}\n\n`, `\n\nif not xs:\n    return 0\n${last}\n\n`],
    ['with a newline on one side only', `${last}\n`, `if not xs:\n    return 0\n${last}`],
  ])('quoted %s', async (_, search, replacement) => {
    expect(await edit('a.py', mean, [search, replacement])).toBe(guarded);
  });

  test('a blank line that the search leaves out stays', async () => {
    const after = await edit('a.py', mean, [`total = sum(xs)\n${last}`, 'total = sum(xs)\nreturn total']);
    expect(after).toBe(mean.replace(last, 'return total'));
  });

  test.each([
    ['part of a line', 'x = f(a) + 1\n', 'f(a)', 'g(a)', 'x = g(a) + 1\n'],
    ['part of a word', 'recieved = 1\n', 'recieve', 'receive', 'received = 1\n'],
    ['a name that is part of another', 'max = 10\nx = 1\n', 'x = 1', 'x = 2', 'max = 10\nx = 2\n'],
    [
      'part-lines at both ends',
      'x = f(a,\n      b) + 1\n',
      'f(a,\n      b)',
      'g(a,\n      c)',
      'x = g(a,\n      c) + 1\n',
    ],
    ['a part-line that grows', 'if a:\n    x = f(a)\n', 'f(a)', 'f(a)\ng(x)', 'if a:\n    x = f(a)\n    g(x)\n'],
    ['a call wrapped differently', 'if a:\n    f(\n        b\n    )\n', 'f(b)', 'f(c)', 'if a:\n    f(c)\n'],
    ['a deleted line', 'if a:\n    b\n    c\n', 'b', '', 'if a:\n    c\n'],
    ['a deleted last line', 'a\nb', 'b', '', 'a'],
    ['a deleted only line', 'a\n', 'a\n', '', ''],
    ['a dropped blank line', 'a\n\nb\n', 'a\n\n', 'a\n', 'a\nb\n'],
    ['a line moved in', 'if a:\n    b\nc\n', 'c', '    c', 'if a:\n    b\n    c\n'],
    ['a line moved out', 'if a:\n    b\n    c\n', '    c', 'c', 'if a:\n    b\nc\n'],
    ['a mended indentation', 'if a:\n    b\n      c\n', '      c', '    c', 'if a:\n    b\n    c\n'],
    [
      'a function added after',
      'def f():\n    b\n',
      'b',
      'b\n\ndef g():\n    c',
      'def f():\n    b\n\ndef g():\n    c\n',
    ],
    ['a branch added', 'if a:\n    b\n', 'b', 'b\nelse:\n    c', 'if a:\n    b\nelse:\n    c\n'],
    [
      'spaces for a file in tabs',
      'if a:\n\tb\n',
      'if a:\n    b',
      'if a:\n    if c:\n        b',
      'if a:\n\tif c:\n\t\tb\n',
    ],
    [
      'a deeper line put first',
      'if a:\n    if b:\n        c\n    d\n',
      'd',
      '    e\nd',
      'if a:\n    if b:\n        c\n        e\n    d\n',
    ],
    [
      'a block after a comment',
      'if a:\n    if b:  # why\n',
      'if b:  # why',
      'if b:  # why\n    c',
      'if a:\n    if b:  # why\n        c\n',
    ],
    ['dollar signs', 'a = 1\n', '1', '"$& $1"', 'a = "$& $1"\n'],
  ])('%s', async (_, before, search, replacement, after) => {
    expect(await edit('a.py', before, [search, replacement])).toBe(after);
  });

  test.each<[string, [string, string][]]>([
    [
      'in reverse order',
      [
        ['c = 3', 'c = 4'],
        ['a = 1', 'a = 2'],
      ],
    ],
    [
      'that share context',
      [
        ['a = 1\nb = 2\nc = 3', 'a = 2\nb = 2\nc = 3'],
        ['a = 1\nb = 2\nc = 3', 'a = 1\nb = 2\nc = 4'],
      ],
    ],
    [
      'that build on each other',
      [
        ['a = 5', 'a = 2'],
        ['a = 1', 'a = 5'],
        ['c = 3', 'c = 4'],
      ],
    ],
    [
      'that repeat',
      [
        ['a = 1', 'a = 2'],
        ['a = 1', 'a = 2'],
        ['c = 3', 'c = 4'],
      ],
    ],
  ])('edits %s', async (_, pairs) => {
    expect(await edit('a.py', 'a = 1\nb = 2\nc = 3\n', ...pairs)).toBe('a = 2\nb = 2\nc = 4\n');
  });

  test('an edit is matched against the unsaved buffer', async () => {
    const project = makeProject({ 'a.py': 'a = 1\n' }, { 'a.py': 'a = 2\n' });
    const { changes } = await patchFromEdits(project, [replace('a.py', '2', '3')]);
    expect(changes).toEqual([{ path: 'a.py', before: 'a = 2\n', after: 'a = 3\n' }]);
  });
});

describe('an edit is refused', () => {
  test('when the second of two files does not match, and neither changes', async () => {
    const project = makeProject({ 'a.py': 'a = 1\n', 'b.py': 'b = 1\n' });
    const before = snapshotFolder(project.root);
    const edits = [replace('a.py', '1', '2'), replace('b.py', 'b = 1\nc = 7', '')];
    await expect(patchFromEdits(project, edits)).rejects.toMatchObject(refusal('patch-no-match', 'c = 7'));
    expect(snapshotFolder(project.root)).toEqual(before);
  });

  test.each(['return 1', '    return 1\n', 'return   1'])('when %j has a twin', async (search) => {
    const twins = 'def f():\n    return 1\ndef g():\n    return 1';
    await expect(edit('a.py', twins, [search, 'return 2'])).rejects.toMatchObject({
      ...refusal('patch-ambiguous', 'lines 2, 4'),
      nextStep: expect.stringContaining('more of the lines'),
    });
  });

  test('when two edits change one line differently', async () => {
    await expect(edit('a.py', 'a = 1\n', ['a = 1', 'a = 2'], ['a = 1', 'a = 3'])).rejects.toMatchObject(
      refusal('patch-no-match'),
    );
  });

  test.each([
    '# ... rest of the code unchanged ...',
    '# Rest of the function remains the same',
    '// ... existing code ...',
    '/* other methods unchanged */',
    '{/* ... */}',
    '<!-- keep the rest as is -->',
    '# (remaining lines omitted for brevity)',
    '...  # existing implementation',
    '... rest of file ...',
    '...',
  ])('with the placeholder %s', async (line) => {
    await expect(
      edit('a.py', 'a = 1\nb = 2\nc = 3\n', ['a = 1\nb = 2\nc = 3', `a = 0\n${line}`]),
    ).rejects.toMatchObject(refusal('patch-placeholder'));
  });

  test.each([
    'def f():\n    ...',
    'class P(Protocol):\n    def f(self) -> int:\n        """Doc."""\n        ...',
    'a = b[..., 0]',
    '# The rest of the line is a comment\na = 2',
    '# Return the list unchanged\na = 2',
    'a = 2  # unchanged',
  ])('but not with %j', async (code) => {
    expect(await edit('a.py', 'a = 1\n', ['a = 1', code])).toBe(`${code}\n`);
  });

  test.each<[string, Edit, string]>([
    ['changes nothing', replace('a.py', 'a = 1', 'a = 1'), 'patch-empty'],
    ['has no search text', replace('a.py', '', 'b = 1'), 'patch-ambiguous'],
    ['writes a redaction marker', replace('a.py', '1', '"[REDACTED_SECRET_1]"'), 'patch-redaction-marker'],
    ['writes a mangled marker', replace('a.py', '1', '"REDACTED_SECRET_1"'), 'patch-redaction-marker'],
    ['names no file', replace('b.py', 'a', 'b'), 'patch-no-file'],
    ['deletes no file', { kind: 'delete', path: 'b.py' }, 'patch-no-file'],
    ['creates over a file', { kind: 'create', path: 'a.py', text: 'b' }, 'patch-file-exists'],
    ['renames over a file', { kind: 'rename', path: 'a.py', to: 'old.txt' }, 'patch-file-exists'],
    ['changes a binary file', replace('data.bin', 'a', 'b'), 'file-binary'],
    ['writes binary data', replace('old.txt', 'caf', '\0'), 'file-binary'],
    ['changes a huge file', replace('huge.txt', 'a', 'b'), 'file-too-large'],
    ['writes a huge file', { kind: 'create', path: 'b.txt', text: 'é'.repeat(2 ** 20 + 1) }, 'file-too-large'],
    ['is not ASCII, in a file of unknown encoding', replace('old.txt', 'caf', '→'), 'patch-encoding'],
    ['holds half a character', replace('a.py', '1', '"\ud83d"'), 'patch-encoding'],
  ])('when it %s', async (_, change, code) => {
    const project = makeProject({
      'a.py': 'a = 1\n',
      'data.bin': 'a\0',
      'huge.txt': Buffer.alloc(2 ** 21 + 1, 'a'),
      'old.txt': Buffer.from('caf\xe9\n', 'latin1'),
    });
    await expect(patchFromEdits(project, [change])).rejects.toMatchObject({ code });
  });
});

describe('syntax', () => {
  const rewrite = (file: string, before: string, after: string) =>
    patchFromTexts(makeProject({ [file]: before }), new Map([[file, after]]));

  test.each([
    ['a.py', 'a = 1\n', 'a = f(1,\n'],
    ['a.py', 'a = 1\n', 'a = "cut off\n'],
    ['a.py', 'a = 1\n', 'if a:\n'],
    ['a.py', 'a = 1\n', 'if a:\nb\n'],
    ['a.py', 'a = 1\n', 'a = 1\n    b = 2\n'],
    ['a.py', 'a = 1\n', 'if a:\n        b\n    c\n'],
    ['a.py', 'a = 1\n', 'if a:\n\tb\n        c\n'],
    ['a.py', 'a = 1\n', 'if a:\n    b\n  else:\n    c\n'],
    ['a.py', 'a = 1\n', 'try:\n    a\nb\n'],
    ['a.py', 'a = 1\n', 'print "a"\n'],
    ['a.py', 'print "a"\nb = 1\n', 'print "a"\nb = (1\n'],
    ['a.js', 'a();\n', 'function a() {\n'],
    ['a.js', 'a();\n', 'const a: number = 1;\n'],
    ['a.ts', 'a();\n', 'export type * from "a";\nconst a: = 1;\n'],
    ['a.go', 'package a\n', 'package a\nfunc f( {\n'],
    ['a.json', '{"a": 1}', '{"a": 1,}'],
    ['tsconfig.json', '{}', '{"a": }'],
    ['a.toml', 'a = 1\n', 'a = \n'],
  ])('%s: %j may not become %j', async (file, before, after) => {
    await expect(rewrite(file, before, after)).rejects.toMatchObject({ code: 'patch-syntax' });
  });

  test.each([
    ['a.py', 'def f(:\n    a\nprint "b"\n', 'def f():\n    a\nprint "b"\n'],
    ['a.py', 'print "a"\nb = 1\n', 'print "a"\nb = 2\n'],
    ['a.py', '', 'def f[T = int](a): pass\n'],
    ['a.py', '', 'def f():\n    a = (b +\n  c)\n    return a\n'],
    ['a.py', '', 'if a: b; c\nelse: d\nx = 1 if a \\\n  else 2\nmatch a:\n    case 1:\n        pass\n'],
    ['a.ts', '', 'export type * from "a";\ninterface A<in out T> {}\nf<typeof import("a")>();\n'],
    ['a.ts', '', 'let a: import("a").B<string>[];\nfor (let i = 0; i < unique.length; i++) {}\n'],
    ['a.tsx', '', 'const a = <a href="?b&c=1">d & e</a>;\n'],
    ['a.mjs', '', 'export { a } from "a" with { type: "json" };\nimport defer * as b from "b";\n'],
    ['flow.js', 'function f(a: number) {}\n', 'function f(a: number) {}\nfunction g(b: string) {}\n'],
    ['a.go', '', 'package a\nvar p = new(1 + 2)\n'],
    ['A.java', '', 'import module java.base;\nclass A {}\n'],
    ['a.rs', '', 'unsafe extern "C" { pub safe fn a(); }\n'],
    ['a.json', '{"a": 1', '{"a": 1}'],
    ['a.json', '{ // why\n"a": 1,}', '{ // why\n"a": "//",}'],
    ['tsconfig.json', '{}', '{ /* why */ }'],
  ])('%s: %j may become %j', async (file, before, after) => {
    expect((await rewrite(file, before, after)).changes[0].after).toBe(after);
  });
});

describe('paths', () => {
  function linkedProject() {
    const project = makeProject({ 'src/a.py': 'a = 1\n', 'env/pyvenv.cfg': '', '.git/config': '', '../out/b.py': '' });
    const links = {
      out: '../out',
      'b.py': '../out/b.py',
      broken: '../none',
      meta: '.git',
      'alias.py': 'src/a.py',
      loop: 'loop',
    };
    for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, path.join(project.root, name));
    return project;
  }

  test.each([
    ...['../x.py', 'src/../../x.py', '..\\x.py', '/x.py', 'C:\\x.py', 'c:x.py', '\\\\host\\x.py', '~/x.py'],
    ...['out/x.py', 'out/new/x.py', 'b.py', 'broken', 'broken/x.py', 'loop', 'meta/hooks/x'],
    ...['.git/hooks/x', '.GIT/x', '.git./x', 'GIT~1/x', 'sub/.git', 'src/node_modules/x.js', 'env/bin/x', '.venv/x.py'],
    ...['', '.', 'src', 'src/a.py/x', 'x\n.py'],
  ])('%j is refused', async (file) => {
    const project = linkedProject();
    for (const change of [
      { kind: 'create', path: file, text: 'x' },
      { kind: 'rename', path: 'src/a.py', to: file },
    ] as const) {
      await expect(patchFromEdits(project, [change])).rejects.toMatchObject({ code: 'patch-path' });
    }
  });

  test('every spelling of a file, and a link to it, is that file', async () => {
    const project = linkedProject();
    const names = ['./src//a.py', 'src\\a.py', path.join(project.root, 'src/a.py'), 'alias.py'];
    const patch = await patchFromEdits(
      project,
      names.map((name, index) => replace(name, `${index + 1}`, `${index + 2}`)),
    );
    expect(patch.changes).toEqual([{ path: 'src/a.py', before: 'a = 1\n', after: 'a = 5\n' }]);
    await applyPatch(project, patch);
    expect(fs.readlinkSync(path.join(project.root, 'alias.py'))).toBe('src/a.py');
  });

  test('deleting a link does not delete its target', async () => {
    await expect(patchFromEdits(linkedProject(), [{ kind: 'delete', path: 'alias.py' }])).rejects.toMatchObject(
      refusal('patch-path', 'link'),
    );
  });

  test('readSource stays inside the project', async () => {
    const project = linkedProject();
    expect(await readSource(project, 'alias.py')).toBe('a = 1\n');
    expect(await readSource(project, 'src')).toBeNull();
    expect(await readSource(project, 'none.py')).toBeNull();
    await expect(readSource(project, 'b.py')).rejects.toMatchObject({ code: 'patch-path' });
  });
});

describe('untouched bytes stay', () => {
  test.each(Object.entries(storedForms))('%s', async (_, stored) => {
    const project = makeProject({ 'a.py': stored('b = 2') });
    fs.chmodSync(path.join(project.root, 'a.py'), 0o751);
    await applyPatch(project, await patchFromEdits(project, [replace('a.py', 'b = 2\n', 'b = 22\n')]));
    expect(bytesOf(project.root, 'a.py')).toEqual(stored('b = 22'));
    expect(modeOf(project.root, 'a.py')).toBe(0o751);
  });

  test('new lines take the ending of their place', async () => {
    expect(await edit('a.txt', 'a\nb\r\nc\n', ['b', 'b\nb2'])).toBe('a\nb\r\nb2\r\nc\n');
  });

  test('a whole text neither doubles the BOM nor flips the endings', async () => {
    const project = makeProject({ 'a.py': '\uFEFFa = 1\r\n' });
    await applyPatch(project, await patchFromTexts(project, new Map([['a.py', '\uFEFFa = 2\n']])));
    expect(textOf(project.root, 'a.py')).toBe('\uFEFFa = 2\r\n');
  });

  test('new text is written in the encoding that the file declares', async () => {
    const project = makeProject({ 'a.py': '# -*- coding: latin-1 -*-\na = "e"\n' });
    await applyPatch(project, await patchFromEdits(project, [replace('a.py', '"e"', '"é"')]));
    expect(bytesOf(project.root, 'a.py').toString('latin1')).toContain('"é"');
  });
});

test.each(['old.py', 'lib/new.py'])(
  'files are created, deleted and renamed, with an edit that names %s',
  async (name) => {
    const project = makeProject({ 'old.py': '\uFEFFa = 1\n', 'gone.py': '' });
    const edits: Edit[] = [
      replace(name, '1', '2'),
      { kind: 'rename', path: 'old.py', to: 'lib/new.py' },
      { kind: 'delete', path: 'gone.py' },
      { kind: 'create', path: 'lib/__init__.py', text: '' },
    ];
    await applyPatch(project, await patchFromEdits(project, edits));
    expect(Object.keys(snapshotFolder(project.root))).toEqual(['lib', 'lib/__init__.py', 'lib/new.py']);
    expect(textOf(project.root, 'lib/new.py')).toBe('\uFEFFa = 2\n');
  },
);
