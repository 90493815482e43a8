import * as fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import {
  applyPatch,
  combinePatches,
  patchFromEdits,
  rebasePatch,
  reversePatch,
  withPatch,
  type Edit,
} from '../../src/patch';
import { snapshotFolder, writeFiles } from '../support/folders';
import { bytesOf, makeProject, modeOf, replace, textOf } from './support';

async function rebasedOnto(typed: string | null, edit: Edit = replace('a.txt', 'b', 'B')) {
  const project = makeProject({ 'a.txt': 'a\nb\nc\n' });
  const patch = await patchFromEdits(project, [edit]);
  return rebasePatch({ ...project, overlay: new Map([[edit.path, typed]]) }, patch);
}

test('typing before Accept and before Undo survives both', async () => {
  const project = makeProject({ 'a.txt': 'a\nb\nc\n' });
  const patch = await patchFromEdits(project, [replace('a.txt', 'b', 'B')]);
  expect(await rebasePatch(project, patch)).toEqual({ patch, moved: false });
  writeFiles(project.root, { 'a.txt': 'mine\na\nb\nc\n' });
  const accepted = await rebasePatch(project, patch);
  expect(accepted.moved).toBe(true);
  await applyPatch(project, accepted.patch);
  expect(textOf(project.root, 'a.txt')).toBe('mine\na\nB\nc\n');
  fs.appendFileSync(path.join(project.root, 'a.txt'), 'more');
  await applyPatch(project, (await rebasePatch(project, reversePatch(accepted.patch))).patch);
  expect(textOf(project.root, 'a.txt')).toBe('mine\na\nb\nc\nmore');
});

test.each([
  ['on the lines beside it', 'A\nb\nC\n', 'A\nB\nC\n'],
  ['a line just before it', 'a\nnew\nb\nc\n', 'a\nnew\nB\nc\n'],
  ['other line endings', 'a\r\nb\r\nc\r\n', 'a\r\nB\r\nc\r\n'],
])('the user may have typed %s', async (_, typed, after) => {
  expect((await rebasedOnto(typed)).patch.changes).toEqual([{ path: 'a.txt', before: typed, after }]);
});

test('a change that the user already made drops out', async () => {
  expect(await rebasedOnto('a\nB\nc\nd\n')).toEqual({ patch: { changes: [] }, moved: true });
});

test.each<[string, string | null, Edit?]>([
  ['edited the same line', 'a\nbb\nc\n'],
  ['removed the line', 'a\nc\n'],
  ['inserted at the same place', 'a\nb\nx\nc\n', replace('a.txt', 'b', 'b\ny')],
  ['deleted the file', null],
  ['edited a file to be deleted', 'a\n', { kind: 'delete', path: 'a.txt' }],
  ['created the same file', 'mine', { kind: 'create', path: 'b.txt', text: 'b' }],
])('it is a conflict when the user %s', async (_, typed, edit) => {
  await expect(rebasedOnto(typed, edit)).rejects.toMatchObject({ code: 'patch-conflict' });
});

test('Undo brings back encodings and modes, even of deleted files', async () => {
  const legacy = Buffer.from('caf\xe9\n', 'latin1');
  const project = makeProject({ 'a.txt': legacy, 'b.txt': legacy, 'c.txt': '\uFEFFc\n' });
  for (const name of ['b.txt', 'c.txt']) fs.chmodSync(path.join(project.root, name), 0o700);
  const before = snapshotFolder(project.root);
  const patch = await patchFromEdits(project, [
    replace('a.txt', 'caf', 'th'),
    { kind: 'delete', path: 'b.txt' },
    { kind: 'rename', path: 'c.txt', to: 'd.txt' },
    { kind: 'create', path: 'e.txt', text: '' },
  ]);
  await applyPatch(project, patch);
  await applyPatch(project, (await rebasePatch(project, reversePatch(patch))).patch);
  expect(snapshotFolder(project.root)).toEqual(before);
});

test('a combined patch follows a file through a rename', async () => {
  const project = makeProject({ 'a.txt': Buffer.from('caf\xe9\n', 'latin1') });
  fs.chmodSync(path.join(project.root, 'a.txt'), 0o700);
  const first = await patchFromEdits(project, [{ kind: 'rename', path: 'a.txt', to: 'b.txt' }]);
  const second = await patchFromEdits(withPatch(project, first), [replace('b.txt', 'caf', 'th')]);
  const combined = combinePatches(first, second);
  expect(combined.changes).toMatchObject([{ path: 'b.txt', renamedFrom: 'a.txt' }]);
  await applyPatch(project, combined);
  expect([bytesOf(project.root, 'b.txt').toString('latin1'), modeOf(project.root, 'b.txt')]).toEqual(['thé\n', 0o700]);
});

test('Undo of an edit and then a deletion brings back the mode', async () => {
  const project = makeProject({ 'a.txt': 'a' });
  fs.chmodSync(path.join(project.root, 'a.txt'), 0o700);
  const first = await patchFromEdits(project, [replace('a.txt', 'a', 'b')]);
  const second = await patchFromEdits(withPatch(project, first), [{ kind: 'delete', path: 'a.txt' }]);
  expect(reversePatch(combinePatches(first, second)).changes).toEqual([
    { path: 'a.txt', before: null, after: 'a', newMode: 0o700 },
  ]);
});
