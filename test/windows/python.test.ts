import * as fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { snapshotFolder } from '../support/folders';
import { debug, makeProject, runNode, tracefix, windowsPath } from './machine';

const cart = 'def total(prices):\n    amount = sum(prices)\n    return amuont\n';
const cartTest = 'from cart import total\n\ndef test_total():\n    assert total([1, 2]) == 3\n';

test('fixes and applies a typo, keeping CRLF, in a program that prints more than ASCII', async () => {
  const app = 'import sys\nfrom cart import total\nprint("✅ café", sys.argv[1:])\nprint(total([1, 2]))\n';
  const project = makeProject({ 'app.py': app, 'cart.py': `# Größe\n${cart}`, '../data/prices.csv': '1\n' });
  const report = await tracefix(project, 'run', ['--apply', '--', 'python', 'app.py', 'a b&c', '"%OS%"']);
  expect(report, report.why).toMatchObject({ outcome: 'verified', applied: true, status: 0, blocked: [] });
  expect(report.root).toBe(windowsPath(project.root));
  expect(report.before.output).toContain(`File "${windowsPath(path.join(project.root, 'cart.py'))}"`);
  expect(report.after.output).toContain(`✅ café ['a b&c', '"%OS%"']`);
  expect(project.read('cart.py')).toBe(`# Größe\n${cart}`.replace('amuont', 'amount').replaceAll('\n', '\r\n'));
  expect(fs.readdirSync(project.temporary)).toEqual([]);
});

test('records the values at a crash', async () => {
  const app = 'def share(name, count):\n    return 10 / count\n\nshare("José", 0)\n';
  const report = await debug(makeProject({ 'app.py': app }), { command: ['python', 'app.py'] });
  expect(report.failure.type, report.why).toBe('ZeroDivisionError');
  expect(JSON.stringify(report.values)).toMatch(/share.*name.*José.*count/);
});

test("runs pytest from a virtual environment's Scripts", async () => {
  const project = makeProject({ 'cart.py': cart, 'test_cart.py': cartTest });
  // The launcher is made by the code that pip makes it with.
  const setUp = `import ensurepip, glob, os, sys, venv
venv.create(".venv", system_site_packages=True)
sys.path += glob.glob(os.path.join(ensurepip.__path__[0], "_bundled", "pip-*.whl"))
from pip._vendor.distlib.scripts import ScriptMaker
maker = ScriptMaker(None, r".venv\\Scripts")
maker.executable = os.path.abspath(r".venv\\Scripts\\python.exe")
maker.make("pytest = pytest:console_main")`;
  const made = await runNode(project, ['-e', 'child_process.execFileSync("python", ["-c", process.argv[1]])', setUp]);
  expect(made.status, made.stderr).toBe(0);
  const before = snapshotFolder(project.root);
  const report = await debug(project, { command: String.raw`.venv\Scripts\pytest -q` });
  expect(report, report.why).toMatchObject({ outcome: 'verified', blocked: [] });
  expect(report.after.output).toContain('1 passed');
  expect(snapshotFolder(project.root)).toEqual(before);
});

test('reads a batch file, and keeps the probes when that sets PYTHONPATH', async () => {
  const project = makeProject({
    'src/cart.py': cart,
    'app.py': 'from cart import total\nprint(total([1, 2]))\n',
    'shop.bat': `@echo off
rem Starts the shop (it's small)
setlocal
cd /d "%~dp0"
set PYTHONPATH=src
if not exist out mkdir out
python app.py %* > out\\log.txt 2>&1
if errorlevel 1 goto failed
del /q out\\log.txt 2>nul
exit /b 0
:failed
type out\\log.txt
exit /b 1
`,
  });
  const report = await debug(project, { command: 'shop.bat' });
  expect(report, report.why).toMatchObject({ outcome: 'verified', blocked: [] });
});
