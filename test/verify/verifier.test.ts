import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { makeFailure } from '../../src/failures';
import { patchFromTexts } from '../../src/patch';
import { Containment } from '../../src/run/containment/containment';
import { CopyRunner } from '../../src/run/copy-runner';
import { TracefixError } from '../../src/system/errors';
import type { Recipe } from '../../src/system/recipe';
import type { Goal } from '../../src/verify/goal';
import { createVerifier } from '../support/verifier';
import { withoutSandbox, withVariable } from '../run/real-things';
import { makeFolder, snapshotFolder, writeFiles, type Files } from '../support/folders';
import { expectEnded, familyScript, findFamily, patiently, processesWith, startHost } from './processes';

const never = new AbortController().signal;
const broken = 'size = 3\nprint("size " + size)\n';
const fixed = broken.replace('+ size', '+ str(size)');

function setUp(files: Files | string, recipe: Partial<Recipe> = {}, options: Partial<Goal> = {}) {
  const root = typeof files === 'string' ? files : makeFolder(files);
  const project = { root, overlay: new Map() };
  const verifier = createVerifier({
    project,
    recipe: { command: { kind: 'argv', argv: ['python3', 'main.py'] }, cwd: root, env: {}, ...recipe },
    failure: null,
    timeoutMs: 60_000,
    repeatMs: 0,
    ...options,
  });
  onTestFinished(() => verifier.dispose());
  const patchOf = (text: string, file = 'main.py') => patchFromTexts(project, new Map([[file, text]]));
  const verify = async (text: string, signal = never) => verifier.verify(await patchOf(text), signal);
  return { root, project, verifier, patchOf, verify };
}

it('judges patch after patch on one copy, which it removes at the end', async () => {
  const log = path.join(makeFolder(), 'log');
  // Without a sandbox, a cache is the one real place that a run may write to.
  withoutSandbox();
  withVariable('XDG_CACHE_HOME', path.dirname(log));
  const start = `import os\nprint(os.getcwd(), file=open(${JSON.stringify(log)}, "a"))\n`;
  const { root, verifier, verify } = setUp({ 'main.py': start + broken });
  const folders = () => fs.readFileSync(log, 'utf8').trim().split('\n');
  const { check, run: report } = await verifier.reproduce(never);
  await verifier.reproduce(never);
  expect([check.status, report?.failures[0].location?.file, folders().length]).toEqual([
    'passed',
    path.join(root, 'main.py'),
    1,
  ]);
  expect(report?.interpreter).toMatch(/python3$/);

  const texts = [fixed, broken.replace('3', '4'), fixed];
  const verdicts = await Promise.all(texts.map((text) => verify(start + text)));
  expect(verdicts.map(({ outcome }) => outcome)).toEqual(['verified', 'refuted', 'verified']);
  expect(verdicts[0].after).toMatchObject({ exitCode: 0, output: 'size 3\n' });
  expect(verdicts[0].checks[3].detail).toContain('No other test was found');
  expect(verdicts[0]).toMatchObject({ proof: 'run', checks: { 3: { status: 'passed', nothingToCheck: true } } });
  expect(new Set(folders()).size).toBe(1);
  await verifier.dispose();
  expect(fs.existsSync(folders()[0])).toBe(false);
});

it.each([
  ['require, and drops it from the cache', 'require(file); delete require.cache[file];'],
  ['vm', "require('vm').runInThisContext(require('fs').readFileSync(file, 'utf8'), file);"],
])('doubts a run that also loads the original through %s', async (_, load) => {
  const library = 'globalThis.size = () => 1;\n';
  const root = makeFolder({ 'size.js': library });
  const main = `require('./size.js');\nconst file = ${JSON.stringify(path.join(root, 'size.js'))};\nconst own = size;\n`;
  writeFiles(root, { 'main.js': `${main}${load}\nprocess.exitCode = own() === 2 ? 0 : 1;\n` });
  const { verifier, patchOf } = setUp(root, { command: { kind: 'argv', argv: ['node', 'main.js'] } });
  const verdict = await verifier.verify(await patchOf(library.replace('1', '2'), 'size.js'), never);
  expect(verdict).toMatchObject({ outcome: 'unverified', reason: expect.stringContaining('your own size.js') });
});

it('sees the crash of a Node program that has filled its pipe', async () => {
  const files = { 'main.js': "for (let line = 0; line < 5000; line++) console.error('line', line);\nmissing;\n" };
  const root = makeFolder(files);
  const recipe = { command: { kind: 'argv', argv: ['node', 'main.js'] }, cwd: root, env: {} } as const;
  const runner = await CopyRunner.create({ root, overlay: new Map() }, recipe, 60_000, never);
  onTestFinished(() => runner.copy.dispose());
  // Nothing reads the pipe for a second after the first output.
  const onOutput = vi
    .fn()
    .mockImplementationOnce(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1000));
  const run = await runner.run({ ...recipe, seed: 1, probes: ['values'], onOutput }, never);
  expect(run.failures).toMatchObject([{ type: 'ReferenceError' }]);
});

it('tries a patch or a variable with one run, and says whether the failure is gone', async () => {
  const main = 'import os\nprint("run")\nsize = os.environ["SHOP_SIZE"]\nprint(size + 1)\n';
  const { verifier, patchOf } = setUp({ 'main.py': main });
  const withSize = (size: string) => patchOf(main.replace('os.environ["SHOP_SIZE"]', size));
  expect(await verifier.tryPatch(await withSize('2'), never)).toMatchObject({
    isFailureGone: true,
    run: { output: 'run\n3\n' },
  });
  expect(await verifier.tryPatch({ changes: [] }, never)).toMatchObject({ isFailureGone: false });
  expect(await verifier.tryPatch({ changes: [] }, never, { SHOP_SIZE: '2' })).toMatchObject({
    isFailureGone: true,
    run: { failures: [{ type: 'TypeError' }] },
  });
  withoutSandbox();
  expect(await verifier.tryPatch(await withSize('os.system("true")'), never)).toBeUndefined();
});

it('keeps two investigations of one project apart', async () => {
  const first = setUp({ 'main.py': broken });
  const verdicts = await Promise.all([first.verify(fixed), setUp(first.root).verify(`# note\n${broken}`)]);
  expect(verdicts.map(({ outcome }) => outcome)).toEqual(['verified', 'refuted']);
});

it('repeats cheap runs that show no sign of chance', async () => {
  const { checks } = await setUp({ 'main.py': broken }, {}, { repeatMs: 60_000 }).verify(fixed);
  expect(checks[1].detail).toContain('10 of 10 runs failed without the fix, and none failed with it');
});

it('gives no credit for a fix that the user saved meanwhile', async () => {
  const { root, verifier, verify } = setUp({ 'main.py': broken });
  await verifier.reproduce(never);
  writeFiles(root, { 'main.py': fixed });
  expect((await verify(`# note\n${fixed}`)).outcome).toBe('unverified');
});

it('patches a file that is not UTF-8', async () => {
  const start = '# coding: latin-1\nprint(ord("é"))\n';
  const { verify } = setUp({ 'main.py': Buffer.from(start + broken, 'latin1') });
  expect(await verify(start + fixed)).toMatchObject({ outcome: 'verified', after: { output: '233\nsize 3\n' } });
});

it('finds a failure that is far from the end of long output', async () => {
  const noise = 'import atexit\natexit.register(lambda: print("filler line\\n" * 200_000))\n';
  const { run: report } = await setUp({ 'main.py': noise + broken }).verifier.reproduce(never);
  expect([report?.output.includes('TypeError'), report?.failures.map(({ type }) => type)]).toEqual([
    false,
    ['TypeError'],
  ]);
});

it('takes the run as the failure when the user only described it', async () => {
  const failure = makeFailure({ language: 'unknown', type: null, message: 'it crashes on start' });
  expect((await setUp({ 'main.py': broken }, {}, { failure }).verify(fixed)).outcome).toBe('verified');
});

it('writes no patch through a link that leaves the copy', async () => {
  const { root, verifier } = setUp({ 'main.py': broken, '.venv/pyvenv.cfg': '', '.venv/tool.py': 'a\n' });
  const snapshot = snapshotFolder(root);
  const verdict = await verifier.verify({ changes: [{ path: '.venv/tool.py', before: 'a\n', after: 'b\n' }] }, never);
  expect([verdict.outcome, verdict.reason]).toEqual([
    'unverified',
    expect.stringContaining('cannot be changed on a copy'),
  ]);
  expect(snapshotFolder(root)).toEqual(snapshot);
});

it('without a sandbox, refuses a write to another part of the repository around the project', async () => {
  withoutSandbox();
  const top = makeFolder({ 'app/main.py': `open("../site/index.html", "w")\n${broken}`, 'site/index.html': 'mine' });
  execFileSync('git', ['init', '-q'], { cwd: top });
  const snapshot = snapshotFolder(top);
  const { check } = await setUp(path.join(top, 'app')).verifier.reproduce(never);
  expect([check.detail, snapshotFolder(top)]).toEqual([
    expect.stringContaining(path.join(top, 'site/index.html')),
    snapshot,
  ]);
});

it('says why a command could not start', async () => {
  const { verify } = setUp({ 'main.py': broken }, { command: { kind: 'argv', argv: ['no-such-program'] } });
  expect(await verify(fixed)).toMatchObject({
    outcome: 'unverified',
    reason: expect.stringContaining('no-such-program'),
  });
});

it('refutes no patch because the sandbox stopped working', async () => {
  const { verifier, verify } = setUp({ 'main.py': broken });
  await verifier.reproduce(never);
  const { begin } = Containment.prototype;
  const launch = () => Promise.reject(new TracefixError('copy-failed', 'The sandbox stopped working.', 'Try again.'));
  const spy = vi.spyOn(Containment.prototype, 'begin').mockImplementation(function (this: Containment, place) {
    return { ...begin.call(this, place), launch };
  });
  onTestFinished(() => spy.mockRestore());
  expect(await verify(fixed)).toMatchObject({
    outcome: 'unverified',
    reason: 'The sandbox stopped working. Try again.',
  });
});

it('judges masking even when nothing can be run', async () => {
  const { verifier, patchOf } = setUp(
    { 'main.py': broken },
    {},
    { recipe: null, noRecipeReason: 'There is no command.' },
  );
  const patch = await patchOf('size = 3\ntry:\n    print("size " + size)\nexcept Exception:\n    pass\n');
  const { outcome, reason, checks } = await verifier.verify(patch, never);
  expect([outcome, reason]).toEqual(['unverified', 'There is no command.']);
  expect(checks.map(({ status }) => status)).toEqual(['skipped', 'skipped', 'skipped', 'skipped', 'failed']);
});

it('ends the tree of a patched run that never ends, and counts it as proof of nothing', async () => {
  const PIDS = path.join(makeFolder(), 'pids');
  const { verify } = setUp({ 'main.py': broken }, { env: { PIDS } }, { timeoutMs: 4000 });
  expect(await verify(familyScript)).toMatchObject({
    outcome: 'unverified',
    reason: expect.stringContaining('"started"'),
  });
  await expect.poll(() => processesWith(PIDS), patiently).toEqual([]);
});

it('stops at once on cancel, and can be used again', async () => {
  const PIDS = path.join(makeFolder(), 'pids');
  const { verify } = setUp({ 'main.py': broken }, { env: { PIDS } });
  const controller = new AbortController();
  const ending = verify(familyScript, controller.signal).catch((error) => error);
  const family = await findFamily(PIDS);
  controller.abort(new Error('cancelled'));
  expect(await ending).toBe(controller.signal.reason);
  await expectEnded(family);
  expect((await verify(fixed)).outcome).toBe('verified');
});

it('leaves a repository with a submodule and a stash untouched, and no copy behind, when killed in a run', async () => {
  const identity = [
    'user.name=dev',
    'user.email=dev@example.invalid',
    'commit.gpgsign=false',
    'protocol.file.allow=always',
  ];
  const git = `git ${identity.map((setting) => `-c ${setting}`).join(' ')}`;
  const commit = `git add -A && ${git} commit -qm work`;
  const meddling = `import os\nos.system("echo x > new; ${commit}; git tag v1; cd lib; echo y > new; git add -A")\n`;
  const library = makeFolder({ 'lib.py': '' });
  const root = makeFolder({ 'main.py': meddling + familyScript, 'notes.txt': '' });
  execFileSync('sh', ['-c', `git init -q && ${commit}`], { cwd: library });
  const prepare = `git init -q && ${git} submodule -q add "$0" lib && ${commit} && echo a > notes.txt && ${git} stash -q`;
  execFileSync('sh', ['-c', prepare, library], { cwd: root });
  const snapshot = snapshotFolder(root);
  const [PIDS, TMPDIR] = [path.join(makeFolder(), 'pids'), makeFolder()];
  const host = startHost(
    `import { Verifier } from './verify/verifier';
     const root = ${JSON.stringify(root)};
     const recipe = { command: { kind: 'argv', argv: ['python3', 'main.py'] }, cwd: root, env: {} };
     const goal = { project: { root, overlay: new Map() }, recipe, failure: null, timeoutMs: 300_000 };
     new Verifier().reproduce(goal, new AbortController().signal);`,
    { PIDS, TMPDIR },
  );
  const family = await findFamily(PIDS);
  const [copy] = fs.readdirSync(TMPDIR);
  expect(execFileSync('git', ['tag'], { cwd: path.join(TMPDIR, copy, 'tree/project'), encoding: 'utf8' })).toBe('v1\n');
  host.kill('SIGKILL');
  await expectEnded(family);
  await expect.poll(() => fs.readdirSync(TMPDIR), patiently).toEqual([]);
  expect(snapshotFolder(root)).toEqual(snapshot);
});
