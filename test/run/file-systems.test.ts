// The copy on file systems that behave as those of Windows do. `node:fs` is real, but for the behaviour in question.
import * as fs from 'node:fs';
import path from 'node:path';
import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { CopyRunner } from '../../src/run/copy-runner';
import { ProjectCopy } from '../../src/run/copy/project-copy';
import { largestNeighbour } from '../../src/run/copy/sizes';
import { makeFolder, snapshotFolder } from '../support/folders';

vi.mock('node:fs', async (importOriginal) => {
  const real = await importOriginal<typeof fs>();
  const [readdirSync, copyFileSync, symlinkSync] = [real.readdirSync, real.copyFileSync, real.symlinkSync].map((each) =>
    vi.fn(each as () => unknown),
  );
  return { ...real, readdirSync, copyFileSync, symlinkSync };
});
const real = await vi.importActual<typeof fs>('node:fs');
afterEach(() => void vi.resetAllMocks());

const never = new AbortController().signal;
const failure = (code: string) => Object.assign(new Error(code), { code });

async function copyOf(root: string) {
  const copy = await ProjectCopy.create(root, never);
  onTestFinished(() => copy.dispose());
  return copy;
}

it('copies OneDrive placeholders, which libuv lists as links because they are reparse points', async () => {
  const root = makeFolder({ 'app.py': 'a', 'lib/cart.py': 'b', 'node_modules/dep/index.js': 'c', '../notes.txt': 'd' });
  const asLink = { isFile: () => false, isDirectory: () => false, isSymbolicLink: () => true };
  vi.mocked(fs.readdirSync).mockImplementation(((folder: string, options: { withFileTypes: true }) => {
    const items = real.readdirSync(folder, options);
    return options && folder.startsWith(path.dirname(root)) ? items.map(({ name }) => ({ name, ...asLink })) : items;
  }) as never);
  const copy = await copyOf(root);
  expect(copy.files).toEqual(['app.py', 'lib/cart.py']);
  const read = (name: string) => fs.readFileSync(path.join(copy.root, name), 'utf8');
  expect(['app.py', 'lib/cart.py', 'node_modules/dep/index.js', '../notes.txt'].map(read).join('')).toBe('abcd');
});

it('leaves out a file that another program has locked, which libuv reports as EBUSY, until it is free', async () => {
  const root = makeFolder({ 'app.py': '', 'locked.xlsx': '', '../locked.pst': '' });
  vi.mocked(fs.copyFileSync).mockImplementation((source, ...rest) => {
    if (String(source).includes('locked.')) throw failure('EBUSY');
    real.copyFileSync(source, ...rest);
  });
  const copy = await copyOf(root);
  expect([fs.readdirSync(copy.root), fs.readdirSync(path.dirname(copy.root))]).toEqual([['app.py'], ['project']]);
  vi.mocked(fs.copyFileSync).mockReset();
  await copy.reset(never);
  expect(fs.readdirSync(copy.root)).toEqual(['app.py', 'locked.xlsx']);
});

/** A project with packages, an environment, inner links, and small and large neighbours. */
function makeLinkedProject() {
  const root = makeFolder({
    'z/settings.py': 'settings',
    'node_modules/dep/index.js': 'dep',
    '.venv/pyvenv.cfg': 'home',
    '../data/prices.csv': 'prices',
    '../medium.bin': Buffer.alloc(2_000_000),
    '../film.mp4': '',
    '../films/film.mp4': '',
  });
  for (const name of ['../film.mp4', '../films/film.mp4'])
    fs.truncateSync(path.join(root, name), largestNeighbour.bytes + 1);
  // The link comes before its target, in the order of copying.
  fs.symlinkSync('z/settings.py', path.join(root, 'a.py'));
  fs.symlinkSync('..', path.join(root, 'z/up'));
  return root;
}

it.each([
  ['links to files need a privilege', 'EPERM', ['file'], ['data', 'films', 'medium.bin', 'project']],
  ['no link can be made', 'ENOTSUP', ['file', 'junction'], ['data', 'medium.bin', 'project']],
])('where %s, copies what runs need and no large neighbour', async (_name, code, refused, neighbours) => {
  const root = makeLinkedProject();
  vi.mocked(fs.symlinkSync).mockImplementation((target, file, type) => {
    if (refused.includes(type!)) throw failure(code);
    real.symlinkSync(target, file);
  });
  const copy = await copyOf(root);
  const read = (name: string) => fs.readFileSync(path.join(copy.root, name), 'utf8');
  const needed = ['a.py', 'node_modules/dep/index.js', '.venv/pyvenv.cfg', '../data/prices.csv'];
  expect(needed.map(read)).toEqual(['settings', 'dep', 'home', 'prices']);
  expect(fs.readdirSync(path.dirname(copy.root))).toEqual(neighbours);
});

it('runs nothing in the real folder when the project is known by another spelling, as on a mapped drive', async () => {
  const folder = makeFolder({ 'app.js': '' });
  const root = path.join(makeFolder(), 'drive');
  fs.symlinkSync(folder, root);
  const before = snapshotFolder(folder);
  const recipe = { command: { kind: 'shell', line: 'echo ran > ran.txt' }, cwd: root, env: {} } as const;
  const runner = new CopyRunner(await copyOf(root), { root, overlay: new Map() }, recipe, 60_000);
  await expect(runner.run({ ...recipe, seed: 1 }, never)).rejects.toMatchObject({ code: 'no-copy' });
  expect(snapshotFolder(folder)).toEqual(before);
});
