import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { limits } from '../../src/system/limits';
import { removeAbandonedCopies } from '../../src/run/copy/copy-folders';
import { ProjectCopy } from '../../src/run/copy/project-copy';
import { PathMap } from '../../src/run/path-map';
import { makeFolder, snapshotFolder, writeFiles } from '../support/folders';

const never = new AbortController().signal;

async function copyOf(root: string) {
  const copy = await ProjectCopy.create(root, never);
  onTestFinished(() => copy.dispose());
  return copy;
}

it('keeps contents, modes and times, in a folder that only its owner can enter', async () => {
  const root = makeFolder({ 'run.sh': 'echo', 'deep/er/.env': 'A=1', 'big.bin': Buffer.alloc(3_000_000, 7) });
  fs.chmodSync(path.join(root, 'run.sh'), 0o750);
  fs.utimesSync(path.join(root, 'run.sh'), 1000, 2000);
  const copy = await copyOf(root);
  expect(snapshotFolder(copy.root)).toEqual(snapshotFolder(root));
  expect(fs.statSync(path.join(copy.root, 'run.sh')).mtimeMs).toBe(2_000_000);
  expect(fs.statSync(copy.folder).mode & 0o777).toBe(0o700);
});

it.each([
  ['an edit that keeps size and time', 'cp -p a.txt ../time; echo b > a.txt; touch -r ../time a.txt'],
  ['a changed mode', 'chmod 400 a.txt'],
  ['new and deleted files', 'rm a.txt; mkdir -p x/y; touch x/y/z lib/new ../beside'],
  ['a file that became a folder, and the reverse', 'rm -r a.txt lib; mkdir a.txt; touch lib'],
  ['a locked folder', 'mkdir locked; touch locked/f; chmod 0 locked lib'],
  ['a folder swapped for a link to the original', 'rm -r lib; ln -s "$0/lib" lib'],
  ['the loss of the whole copy', 'rm -r ../project'],
])('undoes %s', async (_name, script) => {
  const root = makeFolder({ 'a.txt': 'a\n', 'lib/b.txt': 'b\n' });
  const copy = await copyOf(root);
  const [original, fresh] = [snapshotFolder(root), snapshotFolder(copy.folder)];
  execFileSync('sh', ['-ec', script, root], { cwd: copy.root });
  await copy.reset(never);
  expect([snapshotFolder(root), snapshotFolder(copy.folder)]).toEqual([original, fresh]);
});

it('rewrites only what changed', async () => {
  const copy = await copyOf(makeFolder({ 'same.txt': 'a', 'other.txt': 'b' }));
  const changeTime = () => fs.statSync(path.join(copy.root, 'same.txt'), { bigint: true }).ctimeNs;
  const before = changeTime();
  writeFiles(copy.root, { 'other.txt': 'changed' });
  await copy.reset(never);
  expect([changeTime(), fs.readFileSync(path.join(copy.root, 'other.txt'), 'utf8')]).toEqual([before, 'b']);
});

it('points inner links at the copy, and knows which paths lead out of it', async () => {
  const outside = makeFolder({ 'far.txt': '' });
  const root = makeFolder({
    'lib/a.txt': '',
    '.venv/pyvenv.cfg': '',
    'node_modules/dep/index.js': '',
    'node_modules/.cache/old': '',
    '__pycache__/a.pyc': '',
  });
  fs.symlinkSync(path.join(root, 'lib'), path.join(root, 'inner'));
  fs.symlinkSync(outside, path.join(root, 'outer'));
  fs.symlinkSync(path.join(outside, 'missing'), path.join(root, 'dangling'));
  const copy = await copyOf(root);
  expect(fs.realpathSync(path.join(copy.root, 'inner'))).toBe(path.join(copy.root, 'lib'));
  expect(copy.files).toEqual(['lib/a.txt']);
  expect(['__pycache__', 'node_modules/.cache'].filter((name) => fs.existsSync(path.join(copy.root, name)))).toEqual(
    [],
  );
  const paths = [
    'inner/a.txt',
    'new/b.txt',
    'outer/far.txt',
    'outer/new',
    'dangling',
    '.venv/x',
    'node_modules/dep/index.js',
    '../x',
  ];
  expect(paths.filter((file) => copy.contains(file))).toEqual(['inner/a.txt', 'new/b.txt']);
});

it('refuses a project past the size limit', async () => {
  const root = makeFolder({ 'sparse.bin': '' });
  fs.truncateSync(path.join(root, 'sparse.bin'), limits.copyBytes + 1);
  await expect(ProjectCopy.create(root, never, { mayLayer: false })).rejects.toThrow('limit of 2 GiB');
});

it('lets other work run during a copy, which can cancel it', async () => {
  const root = makeFolder(Object.fromEntries(Array.from({ length: 1500 }, (_, n) => [`d${n % 30}/${n}`, 'x'])));
  const copy = await copyOf(root);
  fs.rmSync(copy.root, { recursive: true });
  const controller = new AbortController();
  setImmediate(() => controller.abort(new Error('cancelled')));
  await expect(copy.reset(controller.signal)).rejects.toThrow('cancelled');
});

it('removes the copies of processes that are gone, and no others', async () => {
  const copy = await copyOf(makeFolder({ 'a.txt': 'a' }));
  const abandoned = copy.folder.replace(`-${process.pid}-`, `-${spawnSync('true').pid}-`);
  fs.cpSync(copy.folder, abandoned, { recursive: true });
  await removeAbandonedCopies();
  expect([fs.existsSync(copy.root), fs.existsSync(abandoned)]).toEqual([true, false]);
});

it('translates whole paths only, in the forms that programs print', async () => {
  const root = path.join(makeFolder({ 'my app/a.py': '' }), 'my app');
  const copy = await copyOf(root);
  const paths = new PathMap(copy, []);
  const untouched = `${root}2/a.py ${root}.bak /mnt${root}`;
  expect(paths.toCopy(`${untouched} -I${root}:${root}/a.py`)).toBe(`${untouched} -I${copy.root}:${copy.root}/a.py`);
  const printed = (folder: string) =>
    `\x1b[2m${folder}/a.py file://${folder.replaceAll(' ', '%20')}/a.py in ${folder}.`;
  expect(paths.toOriginal(printed(copy.root))).toBe(printed(root));
});
