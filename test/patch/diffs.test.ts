import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import path from 'node:path';
import { parse } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { applyPatch, formatReadableDiff, patchFromDiff, patchFromEdits, reversePatch } from '../../src/patch';
import { makeFolder, snapshotFolder, writeFiles, type Files } from '../support/folders';
import { bytesOf, commitAll, formatDiff, git, makeProject, replace, storedForms, textOf } from './support';

const filesOf = (root: string) =>
  Object.entries(snapshotFolder(root)).filter(([name, entry]) => !name.startsWith('.git/') && entry !== 'folder');

async function applied(files: Files, diff: string | Buffer, folder?: string) {
  const project = makeProject(files);
  await applyPatch(project, await patchFromDiff(project, diff, { folder }));
  return project.root;
}

const casesFolder = path.join(__dirname, '../cases/verify');
test.each(fs.readdirSync(casesFolder).filter((name) => name.endsWith('.toml')))(
  '%s is read as git reads it',
  async (name) => {
    const { files, patch } = parse(fs.readFileSync(path.join(casesFolder, name), 'utf8')) as {
      files: Files;
      patch: string;
    };
    const byGit = makeFolder(files);
    if (spawnSync('git', ['apply'], { cwd: byGit, input: patch }).status === 0) {
      expect(filesOf(await applied(files, patch))).toEqual(filesOf(byGit));
    } else await expect(applied(files, patch)).rejects.toMatchObject({ name: 'TracefixError' });
  },
);

describe('a change to every kind of file', () => {
  const long = Array.from({ length: 60 }, (_, line) => `line ${line} ${line ** 5}\n`).join('');
  const forms = (line: string) =>
    Object.fromEntries(Object.entries(storedForms).map(([name, stored]) => [`${name}.py`, stored(line)]));
  const before = {
    ...forms('b = 2'),
    'my dir/café "x".txt': 'a\n',
    'old name.txt': long,
    'moved é.txt': 'only moved\n',
    'gone.txt': 'gone',
    'run.sh': 'echo\n',
    'loses-mark.json': '\uFEFF{}\n',
    'to-lf.sh': 'a\r\nb\r\n',
    'to-utf8.txt': Buffer.from('caf\xe9\n', 'latin1'),
    'long-utf16.txt': Buffer.from(`\uFEFF${long}`, 'utf16le'),
    'dashes.sql': '-- a\n-- b\n',
  };
  function changedRepository() {
    const root = makeFolder(before);
    commitAll(root);
    for (const name of ['old name.txt', 'moved é.txt', 'gone.txt']) fs.rmSync(path.join(root, name));
    writeFiles(root, {
      ...forms('b = 22'),
      'my dir/café "x".txt': 'b',
      'new name.txt': long.replace('line 30', 'line thirty'),
      'sub/moved é.txt': 'only moved\n',
      'empty file.txt': '',
      'new.sh': 'echo new\r\n',
      'loses-mark.json': '{}\n',
      'to-lf.sh': 'a\nb\n',
      'to-utf8.txt': 'café\n',
      'long-utf16.txt': Buffer.from(`\uFEFF${long}more\n`, 'utf16le'),
      'dashes.sql': '-- a\n++ b\n',
    });
    for (const name of ['run.sh', 'new.sh']) fs.chmodSync(path.join(root, name), 0o755);
    git(root, ['add', '-A']);
    git(root, ['commit', '-qm', 'Change\n\n- one\n+ two']);
    return root;
  }

  test.each([
    'diff --binary HEAD~',
    'diff --binary -U0 HEAD~',
    'diff --binary --no-prefix HEAD~',
    'diff --binary --no-renames HEAD~',
    'diff --binary --color=always HEAD~',
    '-c core.quotepath=false show --binary',
    'format-patch -1 --stdout',
  ])('is read from git %s', async (command) => {
    const root = changedRepository();
    expect(filesOf(await applied(before, git(root, command.split(' '))))).toEqual(filesOf(root));
  });

  test('is written so that git applies it, and its reverse, after a trip through JSON', async () => {
    const root = changedRepository();
    const project = makeProject(before);
    const original = filesOf(project.root);
    const patch = await patchFromDiff(project, git(root, ['diff', '--binary', 'HEAD~']));
    expect(await patchFromDiff(project, formatDiff(patch))).toEqual(patch);
    git(project.root, ['apply'], JSON.parse(JSON.stringify(formatDiff(patch))));
    expect(filesOf(project.root)).toEqual(filesOf(root));
    git(project.root, ['apply'], formatDiff(reversePatch(patch)));
    expect(filesOf(project.root)).toEqual(original);
  });
});

test('a file that is not UTF-8 has a readable diff too', async () => {
  const project = makeProject({ 'a.py': Buffer.from('# coding: cp1252\na = "\xe9"\n', 'latin1') });
  const patch = await patchFromEdits(project, [replace('a.py', 'é', '€')]);
  expect(formatDiff(patch)).toContain('GIT binary patch');
  expect(formatReadableDiff(patch)).toContain('-a = "é"\n+a = "€"\n');
});

test('a series of mails may change one file twice', async () => {
  const root = makeFolder({ 'a.txt': '1\n' });
  commitAll(root);
  for (const text of ['2\n', '3\n']) {
    writeFiles(root, { 'a.txt': text });
    git(root, ['commit', '-qam', 'Count']);
  }
  expect(textOf(await applied({ 'a.txt': '1\n' }, git(root, ['format-patch', '-2', '--stdout'])), 'a.txt')).toBe('3\n');
});

test('diff -ruN of two trees', async () => {
  const before = { 'src/a b.txt': 'a\n', 'gone.txt': 'x\n' };
  const both = makeFolder();
  writeFiles(path.join(both, 'old'), before);
  writeFiles(path.join(both, 'new'), { 'src/a b.txt': 'b\n', 'added.txt': 'y\n' });
  const { stdout } = spawnSync('diff', ['-ruN', 'old', 'new'], { cwd: both });
  expect(filesOf(await applied(before, stdout))).toEqual(filesOf(path.join(both, 'new')));
});

describe('an imperfect diff', () => {
  const text = 'def f():\n    a = 1\n\n    return é\n';
  const body = ' def f():\n     a = 1\n \n-    return é\n+    return a\n';
  const names = '--- a/src/a.py\n+++ b/src/a.py\n';
  const diff = `${names}@@ -1,4 +1,4 @@\n${body}`;
  const crlf = diff.replaceAll('\n', '\r\n');

  test.each<[string, string | Buffer]>([
    ['wrong line numbers', `${names}@@ -70,4 +70,4 @@\n${body}`],
    ['counts too small', `${names}@@ -1,2 +1,2 @@\n${body}`],
    ['counts too large', `${names}@@ -1,9 +1,9 @@\n${body}\n`],
    ['no numbers', `${names}@@ ... @@\n${body}`],
    ['trimmed blank lines', diff.replace('\n \n', '\n\n').trimEnd()],
    ['other indentation', diff.replace(/(?<=^.) {4}/gm, '\t')],
    ['Markdown around it', `Try this:\n\`\`\`diff\n${diff}\`\`\`\n- it returns a\n`],
    [
      'a fence in a list',
      `1. Try this:\n\n   \`\`\`diff\n${diff.replace(/^(?=.)/gm, '   ')}   \`\`\`\n- it returns a\n`,
    ],
    [
      'an indented fence, trimmed',
      `- Try:\r\n  ~~~\r\n${crlf.replace(/^(?=.)/gm, '    ').replace(/ +\r/g, '\r')}  ~~~\r\n`,
    ],
    ['quote marks', `You wrote:\n${diff.replace(/^(?=.)/gm, '> ')}\nThanks.\n`],
    [
      'another quoted in its commit message',
      `commit 1234abc\n\n    --- a/x\n    +++ b/x\n    @@ -1 +1 @@\n    -a\n    +b\n\n${diff}`,
    ],
    ['colours, below the prompt', `$ git diff\n${diff.replace(/^[-+@].*/gm, '\x1b[1m$&\x1b[m')}`],
    ['CRLF', crlf],
    ['CR', diff.replaceAll('\n', '\r')],
    ['a BOM', Buffer.from(`\uFEFF${crlf}`)],
    ['UTF-16', Buffer.from(`\uFEFF${crlf}`, 'utf16le')],
    ['no prefixes', diff.replace(/ [ab]\//g, ' ')],
    ['backslashes', diff.replace(names, '--- a\\src\\a.py\n+++ b\\src\\a.py\n')],
    ['a backup as its old name', diff.replace(names, '--- src/a.py.orig\t2024-01-01 10:00:00\n+++ src/a.py\n')],
    ['a draft as its new name', diff.replace(names, '--- src/a.py\n+++ /elsewhere/fixed.py\n')],
    ["paths from the repository's top", diff.replaceAll('/src', '/project/src')],
  ])('with %s applies to LF, CRLF and BOM files', async (_, given) => {
    for (const store of [
      (t: string) => t,
      (t: string) => `\uFEFF${t.replaceAll('\n', '\r\n')}`,
      (t: string) => t.trimEnd(),
    ]) {
      expect(textOf(await applied({ 'src/a.py': store(text) }, given), 'src/a.py')).toBe(store(text.replace('é', 'a')));
    }
  });

  test('in UTF-8 applies to a file of unknown encoding, if it adds only ASCII', async () => {
    const root = await applied({ 'src/a.py': Buffer.from(text, 'latin1') }, diff);
    expect(bytesOf(root, 'src/a.py')).toEqual(Buffer.from(text.replace('é', 'a')));
  });

  test('is tried from the working folder first, then from the root', async () => {
    const root = await applied({ 'src/a.py': text, 'api/src/a.py': text }, diff, 'api');
    expect([textOf(root, 'src/a.py'), textOf(root, 'api/src/a.py')]).toEqual([text, text.replace('é', 'a')]);
    expect(textOf(await applied({ 'src/a.py': text }, diff, 'api'), 'src/a.py')).toContain('return a');
  });

  test('that only adds a file under the working folder does not double that folder', async () => {
    const root = await applied({ 'api/a.py': '' }, '--- /dev/null\n+++ b/api/b.py\n@@ -0,0 +1 @@\n+b\n', 'api');
    expect(textOf(root, 'api/b.py')).toBe('b\n');
  });

  test('with spaces after its header lines still renames', async () => {
    const given = 'diff --git a/a.py b/b.py  \nsimilarity index 100%  \nrename from a.py  \nrename to b.py  \n';
    expect(textOf(await applied({ 'a.py': text }, given), 'b.py')).toBe(text);
  });

  test.each([
    ['renames', 'diff --git a/a.py b/voilà\nsimilarity index 100%\nrename from a.py\nrename to voilà\n', text],
    ['creates an empty file', 'diff --git a/voilà b/voilà\nnew file mode 100644\n', ''],
    ['creates a file', '--- /dev/null\n+++ b/voilà\n@@ -0,0 +1 @@\n+a\n', 'a\n'],
  ])('%s under a name whose last byte is a space in Latin-1', async (_, given, expected) => {
    expect(textOf(await applied({ 'a.py': text }, given), 'voilà')).toBe(expected);
  });

  test('chooses between twins by its line number', async () => {
    const root = await applied({ 'src/a.py': text + text }, diff.replace('-1,4 +1,4', '-5,4 +5,4'));
    expect(textOf(root, 'src/a.py')).toBe(text + text.replace('é', 'a'));
  });

  test.each([
    ['no diff', 'hello', 'diff-malformed'],
    ['no file name', `@@ -1,4 +1,4 @@\n${body}`, 'diff-malformed'],
    ['a line without a sign', `${names}@@ -1,4 +1,4 @@\n-def f():\n+def g():\nlost\n+more\n`, 'diff-malformed'],
    ['other content', diff.replace('a = 1', 'a = 2'), 'diff-mismatch'],
    ['twins and a wrong line number', diff.replace('-1,4', '-3,4'), 'diff-mismatch'],
    ['a deletion of other content', '--- a/src/a.py\n+++ /dev/null\n@@ -1 +0,0 @@\n-def f():\n', 'diff-mismatch'],
    ['a missing file', diff.replaceAll('a.py', 'b.py'), 'patch-no-file'],
    ['a new file that exists', '--- /dev/null\n+++ b/src/a.py\n@@ -0,0 +1 @@\n+a\n', 'patch-file-exists'],
    ['an absolute path', '--- /dev/null\n+++ /elsewhere/a.py\n@@ -0,0 +1 @@\n+a\n', 'patch-path'],
    ['a hook', '--- /dev/null\n+++ b/.git/hooks/pre-commit\n@@ -0,0 +1 @@\n+a\n', 'patch-path'],
    ['a link', 'diff --git a/l b/l\nnew file mode 120000\n', 'diff-unsupported'],
    ['a binary file', 'diff --git a/l b/l\nBinary files a/l and b/l differ\n', 'file-binary'],
    [
      'a damaged binary patch',
      'diff --git a/l b/l\nnew file mode 100644\nGIT binary patch\nliteral 1\nAabcde\n\n',
      'diff-malformed',
    ],
    ['a redaction marker', diff.replace('return a', 'return "[REDACTED_SECRET_2]"'), 'patch-redaction-marker'],
  ])('with %s is refused', async (_, given, code) => {
    await expect(applied({ 'src/a.py': text + text }, given)).rejects.toMatchObject({ code });
  });
});
