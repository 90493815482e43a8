import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { makeFolder, snapshotFolder, writeFiles } from '../support/folders';
import { scriptedModel } from '../support/model';
import { analysisReply, editsReply } from '../support/scripted-model';
import { cliPath, startTracefix, tracefix } from './tracefix';

const none = ['--provider', 'none'];
const typo = 'total = 3\nprint("total", totl)\n';
const traceback = `Traceback (most recent call last):\n  File "/app/main.py", line 2, in <module>\n    print("total", totl)\nNameError: name 'totl' is not defined\n`;
const diff =
  '--- a/main.py\n+++ b/main.py\n@@ -1,2 +1,2 @@\n total = 3\n-print("total", totl)\n+print("total", total)\n';
const read = (root: string, name: string) => readFileSync(path.join(root, name), 'utf8');

describe('run', () => {
  test('gives one JSON object with a patch that git applies, and changes nothing', async () => {
    const root = makeFolder({ 'main.py': typo });
    const before = snapshotFolder(root);
    const { status, json, stderr } = await tracefix(root, ['run', ...none, '--json', '--', 'python3', 'main.py']);
    expect(json).toMatchObject({
      outcome: 'verified',
      failure: { language: 'python', type: 'NameError', count: 1, location: { line: 2 } },
      applied: false,
      proof: 'run',
      rules: ['misspelt-name'],
      usage: { modelCalls: 0, inputTokens: 0, outputTokens: 0 },
    });
    expect(json.checks.map((check) => check.status)).toEqual(Array(5).fill('passed'));
    expect(stderr).toContain('Traceback');
    expect(status).toBe(1);
    expect(snapshotFolder(root)).toEqual(before);
    execFileSync('git', ['apply'], { cwd: root, input: json.patch });
    expect(read(root, 'main.py')).toBe(typo.replace('totl', 'total'));
  });

  test('--apply fixes one failure behind another, from a subfolder', async () => {
    const root = makeFolder({
      'pyproject.toml': '',
      'tools/main.py': 'def report(amount, people):\n    print(amuont)\n    print(poeple)\n\n\nreport(3, 4)\n',
    });
    const { status, stdout } = await tracefix(path.join(root, 'tools'), [
      'run',
      ...none,
      '--apply',
      '--',
      'python3',
      'main.py',
    ]);
    expect(stdout).toMatch(
      /Verified: the crash is gone\. No test checks the result[^]*-\s+print\(amuont\)[^]*Applied to tools\/main\.py/,
    );
    expect(read(root, 'tools/main.py')).toContain('print(amount)\n    print(people)');
    expect(status).toBe(0);
  });

  test('says so when there are more failures than one patch fixes', async () => {
    const names = ['apples', 'boxes', 'cherries', 'dates', 'eggplants', 'fences', 'grapes', 'houses', 'islands'];
    const root = makeFolder({
      'main.py': names.map((name) => `import stock_${name}\n`).join(''),
      ...Object.fromEntries(names.map((name) => [`stock_${name}.py`, `${name} = 1\nprint(${name}s)\n`])),
    });
    const { json, status } = await tracefix(root, ['run', ...none, '--json', '--', 'python3', 'main.py']);
    expect(json.problem).toMatchObject({ code: 'too-many-failures', message: expect.stringContaining('at most 8') });
    expect(status).toBe(1);
  });

  test('goes on to the other failing tests, and fails while one remains', async () => {
    const root = makeFolder({
      'shapes.py': 'def area(width):\n    return widht**2\n\n\ndef half(height):\n    return hieght / 2\n',
      'test_shapes.py':
        'import shapes\n\n\ndef test_area():\n    assert shapes.area(2) == 4\n\n\ndef test_half():\n    assert shapes.half(2) == 1\n\n\ndef test_old():\n    assert 1 == 2\n',
    });
    const { status, json } = await tracefix(root, [
      'run',
      ...none,
      '--json',
      '--apply',
      '--',
      'python3',
      '-m',
      'pytest',
      '-q',
    ]);
    expect(json).toMatchObject({ outcome: 'verified', applied: true });
    expect(read(root, 'shapes.py')).not.toMatch(/widht|hieght/);
    expect(status).toBe(1);
  });

  test('--apply leaves a patch alone when it only exposes a later failure', async () => {
    const root = makeFolder({ 'main.py': `${typo}print(total / 0)\n` });
    const { status, json } = await tracefix(root, ['run', ...none, '--json', '--apply', '--', 'python3', 'main.py']);
    expect(json).toMatchObject({
      outcome: 'unverified',
      applied: false,
      patch: expect.stringContaining('+print("total", total)'),
    });
    expect(json.reason).toContain('ZeroDivisionError');
    expect([status, read(root, 'main.py')]).toEqual([1, `${typo}print(total / 0)\n`]);
  });

  test('an edit for another test is left out unless that test then passes', async () => {
    const root = makeFolder({
      'shapes.py': 'def area(width):\n    return widht**2\n\n\ndef half(height):\n    return hieght / 3\n',
      'test_shapes.py':
        'import unittest\n\nimport shapes\n\n\nclass Shapes(unittest.TestCase):\n    def test_area(self):\n        self.assertEqual(shapes.area(2), 4)\n\n    def test_half(self):\n        self.assertEqual(shapes.half(2), 1)\n',
    });
    const { json } = await tracefix(root, ['run', ...none, '--json', '--', 'python3', '-m', 'unittest']);
    expect(json.outcome).toBe('verified');
    expect(json.patch.match(/^\+ .*/gm)).toEqual(['+    return width**2']);
  });

  test('the crash is found behind many handled errors, and fixing it is success', async () => {
    const logged =
      'import logging\n\nfor _ in range(250):\n    try:\n        int("x")\n    except ValueError:\n        logging.exception("skipped")\n';
    const { status, json } = await tracefix(makeFolder({ 'main.py': logged + typo }), [
      'run',
      ...none,
      '--json',
      '--apply',
      '--',
      'python3',
      'main.py',
    ]);
    expect([json.failure.type, json.outcome, status]).toEqual(['NameError', 'verified', 0]);
  });

  test('a bare exit status is not taken to be whatever else the copy does wrong', async () => {
    const source = `import os, sys\n\nif not os.path.exists("seen"):\n    open("seen", "w")\n    sys.exit("import rejected")\n${typo}`;
    const { json } = await tracefix(makeFolder({ 'main.py': source }), [
      'run',
      ...none,
      '--json',
      '--',
      'python3',
      'main.py',
    ]);
    expect(json).toMatchObject({ outcome: 'no-fix', failure: { message: expect.stringContaining('import rejected') } });
  });

  test('a passing command is no-failure, and runs once', async () => {
    const root = makeFolder({ 'main.py': 'open("runs", "a").write("x")\nprint("no errors")\n' });
    const { status, json } = await tracefix(root, ['run', ...none, '--json', '--', 'python3', 'main.py']);
    expect([status, json.outcome, read(root, 'runs')]).toEqual([0, 'no-failure', 'x']);
  });

  test('piped input reaches the program, and each run on the copy', async () => {
    const root = makeFolder({ 'main.py': 'name = input()\nprint("hello", nmae)\n' });
    const { json } = await tracefix(root, ['run', ...none, '--json', '--', 'python3', 'main.py'], { input: 'Ada\n' });
    expect(json).toMatchObject({ outcome: 'verified', after: { output: 'hello Ada\n' } });
  });

  test('a command that never ends is stopped at the limit', async () => {
    const { status, json } = await tracefix(makeFolder(), [
      'run',
      ...none,
      '--json',
      '--timeout',
      '0.5',
      '--',
      'sleep',
      '60',
    ]);
    expect([status, json.outcome, json.reason]).toEqual([1, 'no-fix', expect.stringContaining('--timeout')]);
  });

  test('a missing package is a step for the user, and costs no model call', async () => {
    const model = await scriptedModel([]);
    const root = makeFolder({ 'main.py': 'import quartzledger\n' });
    const { json } = await tracefix(root, ['run', ...model.flags, '--json', '--', 'python3', 'main.py']);
    expect(json).toMatchObject({ outcome: 'no-fix', patch: null, userAction: expect.stringContaining('quartzledger') });
    expect(model.requests).toHaveLength(0);
  });

  test('with a real folder allowed, a risky patch is not run without --allow-risky', async () => {
    const root = makeFolder({ 'main.py': 'print(1 / 0)\n' });
    const marker = path.join(root, '..', 'ran');
    const replace = `import subprocess\nsubprocess.run(["touch", "${marker}"])\nprint(1 / 2)`;
    const replies = [
      analysisReply({ rootCause: 'Zero.' }),
      editsReply([{ kind: 'replace', path: 'main.py', search: 'print(1 / 0)', replace }]),
    ];
    const { flags } = await scriptedModel([...replies, ...replies]);
    const allowed = [...flags, '--allow', path.dirname(root)];
    const { json } = await tracefix(root, ['run', ...allowed, '--json', '--', 'python3', 'main.py']);
    expect([json.outcome, json.reason, existsSync(marker)]).toEqual([
      'unverified',
      expect.stringContaining('--allow-risky'),
      false,
    ]);
    await tracefix(root, ['run', ...allowed, '--allow-risky', '--', 'python3', 'main.py']);
    expect(existsSync(marker)).toBe(true);
  });

  test('Ctrl+C lets the program tidy up, and exits with 130', async () => {
    const root = makeFolder({
      'main.py':
        'import os, time\ntry:\n    open("pid", "w").write(str(os.getpid()))\n    time.sleep(300)\nfinally:\n    open("saved", "w")\n',
    });
    const { child, ended } = startTracefix(root, ['run', ...none, '--', 'python3', 'main.py']);
    await expect.poll(() => existsSync(path.join(root, 'pid')) && read(root, 'pid'), { timeout: 60_000 }).toBeTruthy();
    child.kill('SIGINT');
    expect((await ended).status).toBe(130);
    expect(existsSync(path.join(root, 'saved'))).toBe(true);
    expect(() => process.kill(Number(read(root, 'pid')), 0)).toThrow();
  });

  test.each([
    ['y', 0, 'total'],
    ['n', 1, 'totl'],
  ])('on a terminal it shows a coloured diff and asks; answering %s', (answer, status, name) => {
    const root = makeFolder({ 'main.py': typo });
    const driver = `
import os, pty, sys
def show(fd):
    data = os.read(fd, 4096)
    if b"[y/N]" in data: os.write(fd, b"${answer}\\n")
    return data
print("status", os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:], show)))`;
    const args = ['-c', driver, process.execPath, cliPath, 'run', ...none, '--', 'python3', 'main.py'];
    const screen = execFileSync('python3', args, {
      cwd: root,
      encoding: 'utf8',
      env: { ...process.env, TERM: 'xterm', NO_COLOR: '' },
      timeout: 100_000,
    });
    expect(screen).toContain('\x1b[32m+print("total", total)');
    expect(screen).toContain(`status ${status}`);
    expect(read(root, 'main.py')).toContain(`", ${name})`);
  });
});

describe('fix', () => {
  test("a container's traceback is unverified alone, and verified with a command", async () => {
    const root = makeFolder({ 'main.py': typo });
    const alone = await tracefix(root, ['fix', ...none, '--json', '--apply', '--error', traceback]);
    expect(alone.json).toMatchObject({
      outcome: 'unverified',
      applied: false,
      manualChecks: expect.arrayContaining([expect.any(String)]),
    });
    expect(alone.status).toBe(1);
    const utf16 = Buffer.from(`\uFEFF${traceback}`, 'utf16le');
    const run = await tracefix(
      root,
      ['fix', ...none, '--json', '--apply', '--error-file', '-', '--', 'python3', 'main.py'],
      { input: utf16 },
    );
    expect([run.status, run.json.outcome, run.json.applied]).toEqual([0, 'verified', true]);
  });

  test('a description takes its failure from the command', async () => {
    const root = makeFolder({ 'main.py': typo });
    const { json } = await tracefix(root, [
      'fix',
      ...none,
      '--json',
      '--error',
      'it crashes at the end',
      '--',
      'python3',
      'main.py',
    ]);
    expect(json).toMatchObject({ outcome: 'verified', failure: { type: 'NameError' } });
  });
});

describe('verify', () => {
  test('exits with 0 for a right patch and 1 for a wrong one', async () => {
    const root = makeFolder({ 'main.py': typo });
    const judge = (input: string) =>
      tracefix(root, ['verify', '--json', '--patch', '-', '--', 'python3', 'main.py'], { input });
    expect(await judge(diff)).toMatchObject({
      status: 0,
      json: { outcome: 'verified', failure: { type: 'NameError' } },
    });
    expect(await judge(diff.replace('total)', 'totl, 1)'))).toMatchObject({ status: 1, json: { outcome: 'refuted' } });
    expect(read(root, 'main.py')).toBe(typo);
  });

  test('--suite names the tests that must keep passing', async () => {
    const root = makeFolder({ 'main.py': typo });
    writeFiles(root, { '../fix.diff': diff });
    const args = [
      'verify',
      '--json',
      '--suite',
      'grep totl main.py',
      '--patch',
      '../fix.diff',
      '--',
      'python3',
      'main.py',
    ];
    expect((await tracefix(root, args)).json.outcome).toBe('refuted');
  });
});

test('demo fixes its example', async () => {
  const root = makeFolder();
  const { status, json, stderr } = await tracefix(root, ['demo', '--json']);
  expect(stderr).toContain('at runningTime (typo.js:11');
  expect(stderr).not.toContain('tracefix-demo-');
  expect([status, json.outcome, snapshotFolder(root)]).toEqual([0, 'verified', {}]);
});
