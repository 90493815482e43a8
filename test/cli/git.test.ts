import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { verifyPatch } from '../../src';
import { connect } from '../mcp/server';
import { git } from '../patch/support';
import { makeFolder, snapshotFolder, writeFiles } from '../support/folders';
import { scriptedModel } from '../support/model';
import { change, commit, roundingFix, roundingHistory, type Change } from '../support/repository';
import { analysisReply, editsReply } from '../support/scripted-model';
import { docsBlocks, withTracefix } from './docs-blocks';
import { tracefix } from './tracefix';

describe('a regression eight commits back', () => {
  const check = ['--', 'python3', '-B', 'check.py'];

  test('is named with no model, with only its hunk and a way to undo it', async () => {
    const root = makeFolder();
    const culprit = roundingHistory(root);
    const before = snapshotFolder(root);
    const env = { TRACEFIX_STATE_DIR: makeFolder() };
    const { stdout } = await tracefix(root, ['run', '--provider', 'none', '--bisect', ...check], { env });
    const origin = `commit ${culprit.slice(0, 7)} ("Tidy the money code")`;
    expect(stdout).toContain(`The failure came in with ${origin}.`);
    expect(stdout).toContain(`Choice 1: Undo this part of commit ${culprit.slice(0, 7)}\n`);
    expect(stdout).not.toContain('str(amount)');
    expect(snapshotFolder(root)).toEqual(before);
    const [id] = (await tracefix(root, ['history'], { env })).stdout.split(' ');
    expect((await tracefix(root, ['history', 'show', id!], { env })).stdout).toMatch(
      /## What changed[^]*-.*ROUND_HALF_UP/,
    );
  });

  test('is fixed by a model that is given the hunk, and the fix is applied later', async () => {
    const root = makeFolder();
    const culprit = roundingHistory(root);
    const env = { TRACEFIX_STATE_DIR: makeFolder() };
    const { flags, requests } = await scriptedModel([
      analysisReply({ rootCause: 'It rounds to even.' }),
      editsReply([roundingFix]),
    ]);
    const { json } = await tracefix(root, ['run', '--json', '--bisect', ...flags, ...check], { env });
    expect(requests[0]!.text).toContain('-    return Decimal(amount).quantize(CENT, rounding=ROUND_HALF_UP)');
    expect(json).toMatchObject({ outcome: 'verified', introducedBy: { commit: culprit, files: ['money.py'] } });
    const applied = await tracefix(root, ['history', 'apply', json.id], { env });
    expect(applied).toMatchObject({ status: 0, stdout: 'Applied the verified fix to money.py.\n' });
    expect(spawnSync('python3', ['-B', 'check.py'], { cwd: root }).status).toBe(0);
  });
});

describe('history apply', () => {
  const fix = '--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-x = 1\n+x = 2\n';
  const newTest =
    'diff --git a/test_a.py b/test_a.py\nnew file mode 100644\n--- /dev/null\n+++ b/test_a.py\n@@ -0,0 +1 @@\n+import a\n';

  function saved(more: object) {
    const root = makeFolder({ 'a.py': 'x = 1\n' });
    const now = new Date(Date.now() + 1000).toISOString();
    const failure = {
      language: 'python',
      type: null,
      message: '',
      count: 1,
      location: null,
      frames: [],
      causes: [],
      text: '',
    };
    const record = {
      ...{
        version: 1,
        id: 'one',
        root,
        createdAt: now,
        updatedAt: now,
        failure,
        origin: 'output',
        cwd: null,
        recipe: null,
      },
      ...{ outcome: 'verified', reason: 'It passes.', diagnosis: null, diff: fix, checks: [], output: {}, steps: [] },
      ...{ conversation: [], usage: { modelCalls: 0, inputTokens: 0, outputTokens: 0 }, ...more },
    };
    const state = makeFolder({ 'history/one.json': JSON.stringify(record) });
    const apply = (cwd = root) => tracefix(cwd, ['history', 'apply', 'one'], { env: { TRACEFIX_STATE_DIR: state } });
    return {
      root,
      record,
      apply,
      state,
      stored: () => JSON.parse(readFileSync(path.join(state, 'history/one.json'), 'utf8')),
    };
  }

  test('writes the fix with its test, once, and keeps the verdict', async () => {
    const { root, record, apply, stored } = saved({ diff: `diff --git a/a.py b/a.py\n${fix}${newTest}` });
    expect((await apply(makeFolder())).stderr).toContain('Run this command there.');
    expect((await apply()).stdout).toBe('Applied the verified fix to a.py, test_a.py.\n');
    expect(existsSync(path.join(root, 'test_a.py'))).toBe(true);
    expect(stored()).toEqual({ ...record, standing: 'accepted' });
    expect(await apply()).toMatchObject({ status: 0, stdout: 'The fix is in your files already.\n' });
  });

  test('going on with no command to run keeps the verdict', async () => {
    const diagnosis = { rootCause: 'It is too low.', manualChecks: [] };
    const { root, state, stored } = saved({ diff: `diff --git a/a.py b/a.py\n${fix}`, diagnosis });
    const args = ['history', 'continue', 'one', '--json', '--provider', 'none', '--regression-test'];
    expect((await tracefix(root, args, { env: { TRACEFIX_STATE_DIR: state } })).json.outcome).toBe('unverified');
    expect(stored().outcome).toBe('verified');
  });

  test("a removal at a file's end is not taken for applied", async () => {
    const { root, apply } = saved({ diff: '--- a/a.py\n+++ b/a.py\n@@ -1,2 +1 @@\n x = 1\n-del x\n' });
    writeFiles(root, { 'a.py': 'x = 1\ndel x\n' });
    await apply();
    expect(readFileSync(path.join(root, 'a.py'), 'utf8')).toBe('x = 1\n');
  });

  test.each([
    [{ diff: fix.replace('x = 2', 'x = "[REDACTED_SECRET_1]"') }, 'secrets are not saved'],
    [{ diff: fix.replace('x = 1', 'y = 1') }, 'no longer fits'],
    [{ outcome: 'refuted' }, 'was refuted'],
  ])('refuses %j', async (more, why) => {
    const { root, record, apply, stored } = saved(more);
    const before = snapshotFolder(root);
    expect(await apply()).toMatchObject({ status: 2, stderr: expect.stringContaining(why) });
    expect([snapshotFolder(root), stored()]).toEqual([before, record]);
  });
});

describe('the working tree', () => {
  const mean = (body: string) => ({ 'stats.py': `def mean(values):\n    return ${body}\n` });
  const [faulty, right] = [mean('sum(values) // len(values)'), mean('sum(values) / len(values)')];
  const old = 'from stats import mean\n\n\ndef test_whole():\n    assert mean([1, 3]) == 2\n';
  const half = '\n\ndef test_half():\n    assert mean([1, 2]) == 1.5\n';
  const fixWithTest = { ...right, 'test_stats.py': old + half };
  const command = ['python3', '-m', 'pytest', '-q'];

  function edited(edits: Change) {
    const root = makeFolder();
    commit(root, 'Start', { ...faulty, 'test_stats.py': old });
    change(root, edits);
    return root;
  }

  test('a fix is proved by the test that came with it, and nothing is written', async () => {
    const root = edited(fixWithTest);
    const before = snapshotFolder(root);
    const { status, json } = await tracefix(root, ['verify', '--json', '--', ...command]);
    expect({ status, ...json }).toMatchObject({ status: 0, outcome: 'verified', proof: 'tests', editedTests: [] });
    expect(snapshotFolder(root)).toEqual(before);
  });

  test('a weakened test is found though it ran on both sides', async () => {
    const cwd = edited({ ...right, 'test_stats.py': old.replace('== 2', '> 0') + half });
    expect(await verifyPatch({ cwd, command })).toMatchObject({
      outcome: 'unverified',
      editedTests: ['test_stats.py'],
    });
  });

  test('over MCP, changes since a named commit that fix nothing are unverified', async () => {
    const cwd = edited({});
    commit(cwd, 'Divide', right);
    const { call, errorOf, client } = await connect(cwd);
    const report = await call('verify_patch', { cwd, command, against: 'HEAD~1' });
    expect(report).toMatchObject({ outcome: 'unverified', reason: expect.stringContaining('with and without') });
    expect(await errorOf('verify_patch', { cwd, command })).toContain('no uncommitted changes');
    await client.close();
  });

  test.each([
    [['--against', 'nowhere'], 'has no commit "nowhere"'],
    [['--against', '--output=x'], 'has no commit'],
    [['--apply'], 'Leave out --apply'],
    [['--patch', '-', '--against', 'HEAD'], 'either --patch or --against'],
    [['--patch', '-'], 'leave out --patch'],
  ])('verify %j is refused', async (flags, why) => {
    const root = edited(right);
    const { status, stderr } = await tracefix(root, ['verify', ...flags, '--', ...command], {
      input: git(root, ['diff']),
    });
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining(why) });
  });

  test("the docs' stop hook sends an agent back once for an edit that breaks a test, and never for no edit", () => {
    const [text, env] = [docsBlocks('docs/recipes.md', 'Beside a coding agent', 'js')[0]!, withTracefix()];
    const hook = path.join(makeFolder(), 'verify.mjs');
    writeFileSync(hook, text);
    const stop = (cwd: string, isActive = false) =>
      spawnSync('node', [hook], { cwd, env, encoding: 'utf8', input: JSON.stringify({ stop_hook_active: isActive }) });
    const broken = edited(mean('sum(values)'));
    expect(stop(broken)).toMatchObject({ status: 2, stderr: expect.stringMatching(/test_whole fails/) });
    expect(stop(broken, true).status).toBe(0);
    expect(stop(edited({}))).toMatchObject({ status: 0, stderr: '' });
  });

  test("the docs' CI step passes a branch that fixes something, though its base has moved on", () => {
    const [text, env] = [docsBlocks('docs/recipes.md', 'CI', 'yaml')[0]!, withTracefix()];
    const origin = edited({});
    git(origin, ['checkout', '-qb', 'fix']);
    commit(origin, 'Fix the mean', { ...right, 'tests/test_half.py': `from stats import mean\n${half}` });
    git(origin, ['checkout', '-q', 'main']);
    writeFiles(origin, { 'test_later.py': 'def test_later():\n    pass\n' });
    commit(origin, 'Move on', {});
    const cwd = makeFolder();
    git(cwd, ['clone', '-q', '--branch', 'fix', origin, '.']);
    const line = /run: (.*)/.exec(text)![1]!;
    const { status, stdout } = spawnSync('sh', ['-c', line], {
      cwd,
      env: { ...env, GITHUB_BASE_REF: 'main' },
      encoding: 'utf8',
    });
    expect({ status, stdout }).toEqual({ status: 0, stdout: expect.stringContaining('Verified') });
  });
});
