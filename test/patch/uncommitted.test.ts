import * as fs from 'node:fs';
import path from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { readSource, uncommittedPatch, writeOverlay, writePatch } from '../../src/patch';
import { makeFolder, snapshotFolder, writeFiles } from '../support/folders';
import { commitAll, git, makeProject, textOf } from './support';

afterEach(() => vi.unstubAllEnvs());

test('holds staged, unstaged, untracked and unsaved changes below the root, and leaves .git as it was', async () => {
  const top = makeFolder({ 'outside.txt': '1', '.gitignore': '.env\n' });
  const root = path.join(top, 'my äpp');
  const tracked = ['staged', 'edited é', 'unsaved', 'touched', 'deleted', 'moved'];
  writeFiles(root, {
    ...Object.fromEntries(tracked.map((name) => [name, `${name}\n`])),
    'image.png': '\0',
    '.env': 'A=1',
  });
  commitAll(top);
  writeFiles(root, { staged: 'new\n' });
  git(root, ['add', 'staged']);
  writeFiles(root, { 'edited é': 'new\n', 'sub/untracked': 'new\n', 'image.png': '\0\0', '../outside.txt': '2' });
  fs.utimesSync(path.join(root, 'touched'), 1, 1);
  fs.rmSync(path.join(root, 'deleted'));
  fs.renameSync(path.join(root, 'moved'), path.join(root, 'sub/moved'));
  const before = snapshotFolder(top);

  const overlay = new Map(Object.entries({ unsaved: 'typed\n', '.env': 'A=2' }));
  const { base, patch, leftOut } = await uncommittedPatch({ root, overlay });

  expect(snapshotFolder(top)).toEqual(before);
  expect(patch.changes).toMatchObject([
    { path: 'deleted', before: 'deleted\n', after: null },
    { path: 'edited é', before: 'edited é\n', after: 'new\n' },
    { path: 'staged', before: 'staged\n', after: 'new\n' },
    { path: 'sub/moved', renamedFrom: 'moved' },
    { path: 'sub/untracked', before: null, after: 'new\n' },
    { path: 'unsaved', before: 'unsaved\n', after: 'typed\n' },
  ]);
  expect(leftOut).toEqual(['image.png']);
  expect(await readSource(base, '.env')).toBe('A=2');
  await writeOverlay(root, base.overlay);
  expect(git(root, ['diff', '--name-only', '--relative', 'HEAD']).toString()).toBe('image.png\n');
  await writePatch(root, patch);
  expect(['unsaved', 'sub/moved'].map((name) => textOf(root, name))).toEqual(['typed\n', 'moved\n']);
});

test.each([
  ['true', 'a\r\nb\r\n'],
  ['false', 'a\nb\n'],
])('with autocrlf %s the committed text is %j', async (autocrlf, before) => {
  const project = makeProject({ 'a.txt': 'a\nb\n' });
  commitAll(project.root);
  git(project.root, ['config', 'core.autocrlf', autocrlf]);
  writeFiles(project.root, { 'a.txt': 'a\r\nB\r\n' });
  expect((await uncommittedPatch(project)).patch.changes).toEqual([{ path: 'a.txt', before, after: 'a\r\nB\r\n' }]);
});

test("the repository's filters do not run", async () => {
  const project = makeProject({ 'a.txt': 'a', 'b.dat': 'b', '.gitattributes': '*.dat filter=store\n' });
  commitAll(project.root);
  git(project.root, ['config', 'filter.store.clean', 'tee .git/stored']);
  git(project.root, ['config', 'filter.store.required', 'true']);
  writeFiles(project.root, { 'a.txt': 'A', 'b.dat': 'B' });
  const before = snapshotFolder(project.root);
  expect((await uncommittedPatch(project)).leftOut).toEqual(['b.dat']);
  expect(snapshotFolder(project.root)).toEqual(before);
});

test.each<[string, (root: string) => unknown]>([
  ['git-missing', (root) => vi.stubEnv('PATH', root)],
  ['git-no-repository', () => undefined],
  ['git-no-commit', (root) => git(root, ['init', '-q'])],
  ['git-no-changes', commitAll],
])('%s', async (code, prepare) => {
  const project = makeProject({ 'a.txt': 'a' });
  prepare(project.root);
  await expect(uncommittedPatch(project)).rejects.toMatchObject({ code });
});
