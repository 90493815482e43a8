import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { debugTask, verifyTask } from '../../src/engine/tasks';
import { CopyRunner } from '../../src/run/copy-runner';
import { describeError } from '../../src/system/errors';
import { makeFolder, snapshotFolder, type Files } from '../support/folders';
import { inBothLayers } from './real-things';

const never = new AbortController().signal;

/** The data takes no room on the disk. */
function withData(files: Files, gibibytes: number) {
  const root = makeFolder({ ...files, 'data/deep/rows.bin': '' });
  fs.truncateSync(path.join(root, 'data/deep/rows.bin'), gibibytes * 2 ** 30);
  return root;
}

inBothLayers((isSandboxed) => {
  const isLayer = isSandboxed && process.platform === 'linux';

  it('fixes a typo beside 3 GB that git ignores, with the values at the crash', async () => {
    const cwd = withData(
      {
        '.gitignore': 'data/\n',
        'package.json': '{"scripts":{"start":"node src/app.js"}}',
        'src/app.js': 'const total = require("fs").readdirSync("data").length;\nconsole.log(totl);\n',
      },
      3,
    );
    const report = await debugTask({ cwd, command: 'npm start' }, {}, never);
    expect(report.outcome, report.reason).toBe('verified');
    expect(report.values.at(-1)?.variables).toContainEqual(expect.objectContaining({ name: 'total', preview: '1' }));
  });

  it('names the folder that is too large to copy', async () => {
    const cwd = withData({ 'app.py': 'total = 1\nprint(totl)\n' }, 3);
    const { outcome, reason } = await debugTask({ cwd, command: 'python3 app.py' }, {}, never).catch((error) => ({
      outcome: 'refused',
      reason: describeError(error),
    }));
    expect(reason.includes('Its largest part is data/.'), `${outcome}: ${reason}`).toBe(!isLayer);
  });
});

it('starts each run of a large project afresh, and shows it no cache and no deleted file', async () => {
  const root = withData(
    { 'lib/a.txt': 'a', 'lib/__pycache__/old.pyc': '', 'lib/gone.txt': '', 'lib/edited.txt': 'saved' },
    0.125,
  );
  const overlay = new Map([
    ['lib/gone.txt', null],
    ['lib/edited.txt', 'typed'],
  ]);
  const line = 'ls lib; cat lib/a.txt lib/edited.txt; rm -r lib; mkdir lib; echo new > lib/a.txt';
  const recipe = { command: { kind: 'shell', line } as const, cwd: root, env: {} };
  const before = snapshotFolder(path.join(root, 'lib'));
  const runner = await CopyRunner.create({ root, overlay }, recipe, 60_000, never);
  onTestFinished(() => runner.copy.dispose());
  expect(runner.copy.isLayer).toBe(process.platform === 'linux');
  for (const seed of [1, 2])
    expect((await runner.run({ ...recipe, seed }, never)).output).toBe('a.txt\nedited.txt\natyped');
  expect(snapshotFolder(path.join(root, 'lib'))).toEqual(before);
});

it("judges a patch to a large project by its tests, whatever bytecode the user's run left", async () => {
  const cwd = withData(
    {
      'shop/__init__.py': 'RATE = 2\n',
      'tests/test_shop.py': 'import shop\ndef test_rate():\n    assert shop.RATE == 3\n',
    },
    0.125,
  );
  const command = ['python3', '-m', 'pytest', '-q'];
  expect(() =>
    execFileSync('python3', command.slice(1), { cwd, env: { ...process.env, PYTHONDONTWRITEBYTECODE: '' } }),
  ).toThrow();
  const patch = '--- a/shop/__init__.py\n+++ b/shop/__init__.py\n@@ -1 +1 @@\n-RATE = 2\n+RATE = 3\n';
  const report = await verifyTask({ cwd, command, patch }, {}, never);
  expect(report.outcome, report.reason).toBe('verified');
});
