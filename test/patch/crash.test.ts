import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { buildSync } from 'esbuild';
import fc from 'fast-check';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { recoverInterruptedApplies, writePatch, type FileChange, type Patch } from '../../src/patch';
import { stateFolder } from '../../src/system/state-folder';
import { makeFolder, snapshotFolder, writeFiles } from '../support/folders';
import interrupted from './interrupted-by-0.1.0.json';
import { decorate, journals, metadataOf, textOf } from './support';

const scratch = fs.mkdtempSync(path.join(tmpdir(), 'tracefix-crash-'));
afterAll(() => fs.rmSync(scratch, { recursive: true }));
const program = path.join(scratch, 'apply-process.cjs');
buildSync({
  entryPoints: [path.join(__dirname, 'apply-process.ts')],
  outfile: program,
  bundle: true,
  platform: 'node',
});

async function start(action: string, root: string, patch: Patch, dieAtRename?: number) {
  const patchFile = path.join(scratch, 'patch.json');
  fs.writeFileSync(patchFile, JSON.stringify(patch));
  const child = spawn(process.execPath, [program, action, root, patchFile], {
    stdio: ['ignore', 'pipe', 'inherit'],
    env: { ...process.env, DIE_AT_RENAME: String(dieAtRename) },
  });
  const ended = once(child, 'exit');
  const kill = async () => {
    child.kill('SIGKILL');
    await ended;
  };
  onTestFinished(kill);
  await once(child.stdout, 'data');
  return { kill, ended };
}

const content = (version: string, index: number) => `${version} ${index}\n`.repeat(200);
const changes = Array.from({ length: 16 }, (_, index): FileChange => {
  const [file, before, after] = [`lib${index % 3}/${index}.txt`, content('old', index), content('new', index)];
  if (index % 8 === 2) return { path: `new/${file}`, before: null, after };
  if (index % 8 === 4) return { path: file, before, after: null };
  return index % 8 === 6 ? { path: `${file}.moved`, renamedFrom: file, before, after } : { path: file, before, after };
});
const patch = { changes };
const makeOld = () =>
  makeFolder(
    Object.fromEntries(changes.flatMap((each) => (each.before ? [[each.renamedFrom ?? each.path, each.before]] : []))),
  );
async function bothSides() {
  const root = makeOld();
  const old = snapshotFolder(root);
  await writePatch(root, patch);
  return { old, patched: snapshotFolder(root) };
}
function isApplied(root: string, { path: file, after }: FileChange) {
  try {
    return textOf(root, file) === after;
  } catch {
    return after === null;
  }
}

/** Waits by watching the disk, so that the moment of a kill does not depend on the machine's speed. */
function spinUntil(condition: () => boolean) {
  const [deadline, pause] = [Date.now() + 30_000, new Int32Array(new SharedArrayBuffer(4))];
  while (!condition()) {
    if (Date.now() > deadline) throw new Error('The apply never got that far.');
    Atomics.wait(pause, 0, 0, 0.25);
  }
}

test('after a kill at 50 random points every file is whole, and the next start leaves all old or all new', async () => {
  const { old, patched } = await bothSides();
  const names = Object.keys({ ...old, ...patched }).filter((name) => (old[name] ?? patched[name]) !== 'folder');
  await recoverInterruptedApplies();
  const seen = { halfApplied: 0, finished: 0, undone: 0 };
  const points = fc.sample(fc.noBias(fc.integer({ min: -changes.length, max: changes.length - 1 })), {
    seed: 7,
    numRuns: 50,
  });
  for (const [round, point] of points.entries()) {
    const root = makeOld();
    const { kill } = await start('apply', root, patch);
    // A negative point falls while files are being staged, and any other just after that file's turn.
    const staged = () =>
      fs.readdirSync(root, { recursive: true }).filter((name) => String(name).endsWith('.tmp')).length;
    const hasBegun = () => journals().length > 0 && staged() >= point + changes.length - 3;
    spinUntil(() => isApplied(root, changes[Math.max(0, point)]) || (point < 0 && hasBegun()));
    await kill();

    const crashed = snapshotFolder(root);
    for (const name of names) expect([old[name], patched[name]], name).toContain(crashed[name]);
    const halfApplied = new Set(names.map((name) => crashed[name] === old[name])).size === 2;
    if (halfApplied) seen.halfApplied++;
    if (halfApplied && round % 3 === 0) {
      const recovery = await start('recover', root, patch);
      const [next] = changes.filter((change) => !isApplied(root, change));
      spinUntil(() => !next || isApplied(root, next));
      await recovery.kill();
    }

    const messages = await recoverInterruptedApplies();
    const result = snapshotFolder(root);
    expect([old, patched]).toContainEqual(result);
    expect(journals()).toEqual([]);
    if (halfApplied && round % 3 !== 0) expect(messages).toHaveLength(1);
    for (const message of messages) {
      const finished = message.endsWith('finished.');
      expect(result).toEqual(finished ? patched : old);
      seen[finished ? 'finished' : 'undone']++;
    }
  }
  expect(Math.min(seen.halfApplied, seen.finished, seen.undone), JSON.stringify(seen)).toBeGreaterThanOrEqual(3);
}, 400_000);

describe('ACLs, attributes, owner and hard links', () => {
  const both: Patch = {
    changes: [
      { path: 'a.txt', before: 'old a\n', after: 'A\n' },
      { path: 'c.txt', renamedFrom: 'b.txt', before: 'b\n', after: 'new B\n' },
    ],
  };

  /** The renames are the journal's, two of stand-ins and two of originals. */
  async function killedAt(rename: number) {
    const root = makeFolder({ 'a.txt': 'old a\n', 'b.txt': 'b\n' });
    for (const name of ['a.txt', 'b.txt']) {
      decorate(path.join(root, name));
      fs.linkSync(path.join(root, name), path.join(root, '..', name));
    }
    const original = metadataOf(path.join(root, 'a.txt'));
    expect(await (await start('apply', root, both, rename)).ended).toEqual([null, 'SIGKILL']);
    return { root, original };
  }

  test.each([2, 3, 4, 5])('outlast a kill before rename %i', async (rename) => {
    const { root, original } = await killedAt(rename);
    await recoverInterruptedApplies();
    const expected = rename === 2 ? { 'a.txt': 'old a\n', 'b.txt': 'b\n' } : { 'a.txt': 'A\n', 'c.txt': 'new B\n' };
    const names = fs.readdirSync(root);
    expect(Object.fromEntries(names.map((name) => [name, textOf(root, name)]))).toEqual(expected);
    expect(names.map((name) => metadataOf(path.join(root, name)))).toEqual([original, original]);
    expect([textOf(root, '../a.txt'), textOf(root, '../b.txt')]).toEqual(Object.values(expected));
  });

  test.each([
    ['a write that was cut short is finished', 'A\nd a\n', 'A\n'],
    ['an edit through the other link stands', 'mine', 'mine'],
  ])('%s', async (_, found, expected) => {
    const { root } = await killedAt(4);
    writeFiles(root, { '../a.txt': found });
    await recoverInterruptedApplies();
    expect([textOf(root, 'a.txt'), textOf(root, '../a.txt')]).toEqual(['A\n', expected]);
  });
});

test('an apply that release 0.1.0 left half done is finished', async () => {
  const root = makeFolder(interrupted.files);
  const file = path.join(stateFolder('applies'), `${interrupted.journal.id}.elsewhere-1-1.json`);
  fs.writeFileSync(file, JSON.stringify({ ...interrupted.journal, root }));
  fs.utimesSync(file, 0, 0);
  expect(await recoverInterruptedApplies()).toEqual([expect.stringMatching(/finished\.$/)]);
  expect(snapshotFolder(root)).toEqual(
    snapshotFolder(makeFolder({ 'a.txt': 'A\n', 'b.txt': 'B\n', 'lib/d.txt': 'C\n' })),
  );
});

describe('what the user does after a crash stands', () => {
  async function halfApplied() {
    for (let attempt = 0; attempt < 20; attempt++) {
      const root = makeOld();
      const { kill } = await start('apply', root, patch);
      spinUntil(() => isApplied(root, changes[1]));
      await kill();
      if (!isApplied(root, changes[15])) return root;
      await recoverInterruptedApplies();
    }
    throw new Error('No kill landed inside the apply.');
  }

  test.each([
    ['editing a patched file finishes the rest', 0, 'mine', 'patched'],
    ['editing an unpatched file undoes the rest', 15, 'mine', 'old'],
    ['putting a patched file back undoes the rest', 0, content('old', 0), 'old'],
  ] as const)('%s', async (_, index, text, side) => {
    const expected = (await bothSides())[side];
    const [root, file] = [await halfApplied(), changes[index].path];
    writeFiles(root, { [file]: text });
    const [message] = await recoverInterruptedApplies();
    expect(textOf(root, file)).toBe(text);
    expect(snapshotFolder(root)).toEqual({ ...expected, [file]: expect.anything() });
    expect(message.includes(file)).toBe(text === 'mine');
  });
});

describe("the editor's saves", () => {
  const saves: Patch = {
    changes: [
      { path: 'a.txt', before: 'a\nunsaved\n', after: 'A\nunsaved\n' },
      { path: 'b.txt', before: 'b\n', after: 'B\n' },
    ],
  };

  test.each([
    ['are undone if none happened', {}, ['a\n', 'b\n']],
    ['are finished, with the unsaved text', { 'b.txt': 'B\n' }, ['A\nunsaved\n', 'B\n']],
    ['are finished if one was cut short', { 'a.txt': '' }, ['A\nunsaved\n', 'B\n']],
    ['are undone if one was put back', { 'a.txt': 'A\nunsaved\n', 'b.txt': 'b\n' }, ['a\nunsaved\n', 'b\n']],
    ['give way to a later edit', { 'a.txt': 'A\nunsaved\n', 'b.txt': 'mine' }, ['A\nunsaved\n', 'mine']],
  ])('%s', async (_, written, expected) => {
    const root = makeFolder({ 'a.txt': 'a\n', 'b.txt': 'b\n' });
    const { kill } = await start('guard', root, saves);
    writeFiles(root, written);
    const whileAlive = snapshotFolder(root);
    expect([await recoverInterruptedApplies(), snapshotFolder(root)]).toEqual([[], whileAlive]);
    await kill();
    const twoStarts = await Promise.all([recoverInterruptedApplies(), recoverInterruptedApplies()]);
    expect(twoStarts.flat()).toHaveLength(1);
    expect([fs.readdirSync(root).map((name) => textOf(root, name)), journals()]).toEqual([expected, []]);
  });

  test('are left to a newer Tracefix if it wrote the journal', async () => {
    const root = makeFolder({ 'a.txt': 'a\n', 'b.txt': 'b\n' });
    await (await start('guard', root, saves)).kill();
    const file = path.join(process.env.TRACEFIX_STATE_DIR!, 'applies', journals()[0]);
    fs.writeFileSync(file, JSON.stringify({ ...JSON.parse(fs.readFileSync(file, 'utf8')), version: 2 }));
    expect([await recoverInterruptedApplies(), fs.existsSync(file)]).toEqual([[], true]);
    fs.rmSync(file);
  });
});
