import * as fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { snapshotFolder } from '../support/folders';
import { debug, makeProject, tracefix, windowsPath } from './machine';

test('fixes a failing `npm test` in a project with node_modules', async () => {
  const project = makeProject({
    'package.json': JSON.stringify({
      scripts: { test: 'banner && set NODE_OPTIONS=--no-deprecation&& node --test' },
      dependencies: { add: '1' },
    }),
    'node_modules/add/index.js': 'module.exports = (a, b) => a + b;\n',
    'node_modules/add/banner.js': 'console.log("✅ café");\n',
    'node_modules/.bin/banner.cmd': '@node "%~dp0\\..\\add\\banner.js" %*\n',
    'cart.js': `const add = require('add');\nexports.total = (prices) => {\n  const amount = prices.reduce(add);\n  return amuont;\n};\n`,
    'cart.test.js': `require('node:test')('total', () => require('node:assert').equal(require('./cart').total([1, 2]), 3));\n`,
  });
  const report = await tracefix(project, 'run', ['--apply', '--', 'npm', 'test']);
  expect(report, report.why).toMatchObject({ outcome: 'verified', applied: true, blocked: [] });
  expect(report.after.output).toContain('✅ café');
  expect(project.read('cart.js')).toContain('  return amount;\r\n');
});

test('fixes an ES module that a shell line starts, and leaves the project alone', async () => {
  const project = makeProject({
    'my app/main.mjs': 'const amount = 3;\nconsole.log(process.env.SHOP, amuont);\n',
  });
  const before = snapshotFolder(project.root);
  const report = await debug(project, { command: 'set "SHOP=a & b" && cd "my app" && node main.mjs 2>&1' });
  expect(report, report.why).toMatchObject({ outcome: 'verified', blocked: [] });
  expect(report.after.output).toContain('a & b 3');
  expect(snapshotFolder(project.root)).toEqual(before);
});

test('records the values at a crash', async () => {
  const app = 'function greet(user) {\n  return user.address.city;\n}\ngreet({ name: "José" });\n';
  const report = await debug(makeProject({ 'app.js': app }), { command: ['node', 'app.js'] });
  expect(report.failure.type, report.why).toBe('TypeError');
  expect(JSON.stringify(report.values)).toMatch(/greet.*user.*José/);
});

test('a time-out ends the whole process tree', async () => {
  // Each process adds to a file of its own for as long as it lives.
  const beat = `import os, subprocess, sys, time
depth = int(sys.argv[1])
if depth:
    subprocess.Popen([sys.executable, "beat.py", str(depth - 1)])
for _ in range(2400):
    with open(os.path.join(os.environ["BEATS"], f"beat{depth}"), "a") as file:
        file.write(".")
    time.sleep(0.05)
`;
  const project = makeProject({ 'beat.py': beat });
  const beats = path.join(project.home, 'beats');
  fs.mkdirSync(beats);
  const given = { env: { BEATS: windowsPath(beats) }, allow: [windowsPath(beats)], timeoutMs: 8000 };
  const report = await debug(project, { command: 'python beat.py 1', ...given });
  expect(report.reason).toContain('did not end within the limit of 8 s');
  const sizes = () => ['beat0', 'beat1'].map((name) => fs.statSync(path.join(beats, name)).size);
  const atEnd = sizes();
  await new Promise((resolve) => setTimeout(resolve, 1000));
  expect(sizes()).toEqual(atEnd);
});
