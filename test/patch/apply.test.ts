import fs from 'node:fs';
import promises from 'node:fs/promises';
import path from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import {
  applyPatch,
  guardApply,
  patchFromEdits,
  recoverInterruptedApplies,
  writeOverlay,
  writePatch,
  type Edit,
} from '../../src/patch';
import { snapshotFolder, writeFiles } from '../support/folders';
import { decorate, journals, makeProject, metadataOf, modeOf, replace, textOf } from './support';

afterEach(() => vi.restoreAllMocks());

async function prepared(overlay = {}) {
  const project = makeProject({ 'a.txt': 'a\n', 'lib/b.txt': 'b\n', 'gone.txt': 'x\n' }, overlay);
  const patch = await patchFromEdits(project, [
    replace('a.txt', 'a', 'A'),
    { kind: 'delete', path: 'gone.txt' },
    { kind: 'create', path: 'new/deep/c.txt', text: 'c\n' },
    replace('lib/b.txt', 'b', 'B'),
  ]);
  return { project, patch, root: project.root };
}

/** Runs `action` just before the system call whose arguments mention `name`. */
function before(call: 'open' | 'rename', name: string, action: () => void) {
  const real = promises[call] as (...args: unknown[]) => Promise<never>;
  vi.spyOn(promises, call).mockImplementation(async (...args: unknown[]) => {
    if (args.some((each) => String(each).includes(name))) action();
    return real(...args);
  });
}
const fail = (code: string) => () => {
  throw Object.assign(new Error(code), { code });
};

test.each<[string, string, (root: string) => void]>([
  ['a file was edited', 'patch-conflict', (root) => writeFiles(root, { 'lib/b.txt': 'mine' })],
  ['a file was removed', 'patch-conflict', (root) => fs.rmSync(path.join(root, 'lib/b.txt'))],
  ['the new file exists', 'patch-conflict', (root) => writeFiles(root, { 'new/deep/c.txt': 'mine' })],
  ['a file is read-only', 'file-read-only', (root) => fs.chmodSync(path.join(root, 'lib/b.txt'), 0o444)],
  ['a folder became a link out', 'patch-path', (root) => fs.symlinkSync('..', path.join(root, 'new'))],
  ['the disk is too full for the journal', 'apply-failed', () => before('open', '.partial', fail('ENOSPC'))],
  ['the disk fills up', 'apply-failed', () => before('open', 'lib/.tracefix', fail('ENOSPC'))],
  ['the last file is locked', 'apply-failed', () => before('rename', 'b.txt', fail('EBUSY'))],
])('no file changes when %s', async (_, code, spoil) => {
  const { project, patch, root } = await prepared();
  spoil(root);
  const snapshot = snapshotFolder(root);
  await expect(applyPatch(project, patch)).rejects.toMatchObject({ code });
  expect(snapshotFolder(root)).toEqual(snapshot);
  await recoverInterruptedApplies();
  expect(journals()).toEqual([]);
});

test('a file saved in the middle of an apply is kept, and the others go back', async () => {
  const { project, patch, root } = await prepared();
  before('rename', 'a.txt', () => writeFiles(root, { 'lib/b.txt': 'mine' }));
  await expect(applyPatch(project, patch)).rejects.toMatchObject({ code: 'patch-conflict' });
  expect(['a.txt', 'gone.txt', 'lib/b.txt'].map((name) => textOf(root, name))).toEqual(['a\n', 'x\n', 'mine']);
});

test('a write to a copy never goes through a hard link', async () => {
  const { patch, root } = await prepared();
  fs.linkSync(path.join(root, 'a.txt'), path.join(root, '../store.txt'));
  await writePatch(root, patch);
  expect([textOf(root, 'a.txt'), textOf(root, '../store.txt')]).toEqual(['A\n', 'a\n']);
});

describe('ACLs, extended attributes, owner, group and hard links', () => {
  async function shared(...edits: Edit[]) {
    const project = makeProject({ 'a.txt': 'a longer text\n', 'z.txt': 'z\n' });
    const file = path.join(project.root, 'a.txt');
    decorate(file);
    fs.linkSync(file, path.join(project.root, '../twin.txt'));
    const patch = await patchFromEdits(project, [...edits, replace('z.txt', 'z', 'Z')]);
    return { project, patch, root: project.root, original: metadataOf(file) };
  }
  const edit = replace('a.txt', 'a longer text', 'short');
  const move: Edit = { kind: 'rename', path: 'a.txt', to: 'lib/b.txt' };

  test.each([
    ['an edit', [edit], 'a.txt'],
    ['a rename', [edit, move], 'lib/b.txt'],
  ])('are kept by %s', async (_, edits, name) => {
    const { project, patch, root, original } = await shared(...edits);
    await applyPatch(project, patch);
    expect(metadataOf(path.join(root, name))).toEqual(original);
    expect([textOf(root, name), textOf(root, '../twin.txt')]).toEqual(['short\n', 'short\n']);
  });

  test.each<[string, Edit[], string]>([
    ['an edit', [edit], '-1.tmp'],
    ['an edit, at the last moment', [edit], '-1.kept'],
    ['a rename, at the last moment', [edit, move], '-2.kept'],
    ['a deletion', [{ kind: 'delete', path: 'a.txt' }], '-1.tmp'],
  ])('are kept when a locked file undoes %s', async (_, edits, locked) => {
    const { project, patch, root, original } = await shared(...edits);
    const snapshot = snapshotFolder(root);
    before('rename', locked, vi.fn().mockImplementationOnce(fail('EBUSY')));
    await expect(applyPatch(project, patch)).rejects.toMatchObject({ code: 'apply-failed' });
    expect([snapshotFolder(root), metadataOf(path.join(root, 'a.txt'))]).toEqual([snapshot, original]);
    expect(textOf(root, '../twin.txt')).toBe('a longer text\n');
  });

  test('give the group nothing even while the file is being replaced', async () => {
    const { project, patch, root } = await shared(edit);
    const modes: number[] = [];
    before('rename', '-0.kept', () => modes.push(modeOf(root, 'a.txt')));
    await applyPatch(project, patch);
    expect(modes).toEqual([0o600]);
  });
});

test('on a disk with no hard links, files are replaced and keep their modes', async () => {
  const { project, patch, root } = await prepared();
  fs.chmodSync(path.join(root, 'a.txt'), 0o660);
  vi.spyOn(promises, 'link').mockRejectedValue(new Error('EPERM'));
  await applyPatch(project, patch);
  expect([textOf(root, 'a.txt'), modeOf(root, 'a.txt')]).toEqual(['A\n', 0o660]);
});

test('a rename may change only the case', async () => {
  const project = makeProject({ 'util.py': 'a = 1\n' });
  await applyPatch(project, await patchFromEdits(project, [{ kind: 'rename', path: 'util.py', to: 'Util.py' }]));
  expect(fs.readdirSync(project.root)).toEqual(['Util.py']);
});

test('a rename may change only the case on a disk that ignores case', async () => {
  const project = makeProject({ 'util.py': 'a = 1\n' });
  const stored = (file: string) => {
    if (path.dirname(file) !== project.root) return file;
    const name = fs.readdirSync(project.root).find((each) => each.toLowerCase() === path.basename(file).toLowerCase());
    return name ? path.join(project.root, name) : file;
  };
  const ignoreCase = (owner: object, ...calls: string[]) => {
    const functions = owner as Record<string, (...args: unknown[]) => unknown>;
    for (const [call, real] of calls.map((name) => [name, functions[name]] as const)) {
      vi.spyOn(functions, call).mockImplementation((...args) =>
        real(...args.map((each) => (typeof each === 'string' ? stored(each) : each))),
      );
    }
  };
  ignoreCase(promises, 'stat', 'lstat', 'access', 'readFile', 'rm', 'rename');
  ignoreCase(fs, 'statSync', 'readFileSync');
  ignoreCase(fs.realpathSync, 'native');
  const patch = await patchFromEdits(project, [
    { kind: 'rename', path: 'util.py', to: 'Util.py' },
    replace('Util.py', '1', '2'),
  ]);
  await applyPatch(project, patch);
  expect([fs.readdirSync(project.root), textOf(project.root, 'Util.py')]).toEqual([['Util.py'], 'a = 2\n']);
});

test('the journal of a write in progress is private and is left alone', async () => {
  const { project, patch, root } = await prepared();
  await guardApply(project, patch, async () => {
    writeFiles(root, { 'a.txt': 'A\n' });
    expect(await recoverInterruptedApplies()).toEqual([]);
    expect(modeOf(process.env.TRACEFIX_STATE_DIR!, `applies/${journals()[0]}`)).toBe(0o600);
  });
  expect([journals(), textOf(root, 'lib/b.txt')]).toEqual([[], 'b\n']);
});

test("when the editor's write fails, saved files go back to the user's unsaved text", async () => {
  const { project, patch, root } = await prepared({ 'a.txt': 'a\nunsaved\n' });
  const write = async () => {
    writeFiles(root, { 'a.txt': 'A\nunsaved\n', 'new/deep/c.txt': '' });
    throw new Error('Could not save');
  };
  await expect(guardApply(project, patch, write)).rejects.toThrow('Could not save');
  expect([textOf(root, 'a.txt'), fs.existsSync(path.join(root, 'new')), journals()]).toEqual([
    'a\nunsaved\n',
    false,
    [],
  ]);
});

test('an overlay keeps encodings and modes, and never follows a link out of the copy', async () => {
  const { root } = makeProject({ 'a.txt': '\uFEFFa', 'gone.txt': '', '../real/b.txt': 'b' });
  fs.chmodSync(path.join(root, 'a.txt'), 0o555);
  fs.symlinkSync('../real', path.join(root, 'linked'));
  await writeOverlay(
    root,
    new Map(Object.entries({ 'a.txt': 'A', 'gone.txt': null, 'linked/b.txt': 'B', 'new/c.txt': 'c' })),
  );
  expect(['a.txt', 'linked/b.txt', 'new/c.txt'].map((name) => textOf(root, name))).toEqual(['\uFEFFA', 'b', 'c']);
  expect([modeOf(root, 'a.txt'), fs.existsSync(path.join(root, 'gone.txt'))]).toEqual([0o555, false]);
});
