import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseFailures } from '../../../src/failures';
import { makeFolder, writeFiles, type Files } from '../../support/folders';
import { adviceOn, failureOf, run } from './run-rules';

function diagnose(root: string, argv: string[]) {
  return adviceOn({ root, overlay: new Map() }, failureOf(root, argv), argv);
}

/** Runs the first file. Python's -S hides whatever packages this machine has. */
async function actionFor(files: Files) {
  const [main] = Object.keys(files);
  const argv = main.endsWith('.py') ? ['python3', '-S', main] : ['node', main];
  return (await diagnose(makeFolder(files), argv))?.userAction;
}

test('names the interpreter of the environment that has the package', async () => {
  const root = makeFolder({ 'api/main.py': 'import only_in_venv\n' });
  execFileSync('python3', ['-m', 'venv', '--without-pip', 'api/.venv'], { cwd: root });
  const interpreter = path.join(root, 'api/.venv/bin/python');
  const packages = run(root, [interpreter, '-c', 'import site; print(site.getsitepackages()[0])']).stdout.trim();
  writeFiles(packages, { 'only_in_venv/__init__.py': '' });

  expect((await diagnose(root, ['python3', 'api/main.py']))?.userAction).toContain(interpreter);
  expect(run(root, [interpreter, 'api/main.py']).status).toBe(0);
  expect(await diagnose(root, [interpreter, '-S', 'api/main.py'])).toBeUndefined();
});

test('does not advise installing a package that lies above the project', async () => {
  const root = makeFolder({ 'a.js': "require('acme/nothing')", '../node_modules/acme/index.js': '' });
  expect(await diagnose(root, ['node', 'a.js'])).toBeUndefined();
});

test.each([
  ['TypeError: Object.groupBy is not a function', 'Node 21 or later'],
  ['Error [ERR_UNKNOWN_BUILTIN_MODULE]: No such built-in module: node:sqlite', 'Node 22.13 or later'],
  ['TypeError: rows.groupBy is not a function', undefined],
])('knows which Node is needed after %s', async (message, needed) => {
  const [failure] = parseFailures(`${message}\n    at main (a.js:1:1)\n`);
  const project = { root: makeFolder({ 'a.js': '' }), overlay: new Map() };
  const advice = await adviceOn(project, failure);
  expect(advice?.rootCause.match(/Node [\d.]+ or later/)?.[0]).toBe(needed);
});

describe('advises on', () => {
  test.each<[string, Files, string]>([
    [
      'a listed Python package',
      { 'a.py': 'import acme_sdk', 'requirements.txt': 'Acme-SDK>=1\n' },
      'install -r requirements.txt',
    ],
    [
      'a uv project',
      { 'a.py': 'import yaml', 'pyproject.toml': '[project]\ndependencies = ["PyYAML>=6"]', 'uv.lock': '' },
      'uv sync',
    ],
    ['a package with another name', { 'a.py': 'from PIL import Image' }, 'pip install Pillow'],
    ['an unknown package', { 'a.py': 'import zanzibar_client' }, "Check the package's name"],
    [
      'a listed Node package',
      { 'a.js': "require('@acme/sdk/x')", 'package.json': '{"dependencies":{"@acme/sdk":"1"}}', 'pnpm-lock.yaml': '' },
      'pnpm install',
    ],
    [
      'a package that an ES module imports',
      { 'web/a.mjs': "import 'acme'", 'web/package.json': '{"dependencies":{"acme":"1"}}' },
      '`npm install` in web',
    ],
    ['a missing program', { 'a.py': 'import subprocess\nsubprocess.run(["acmetool"])' }, 'Install `acmetool`'],
    ['os.environ', { 'a.py': 'import os\nname = "ACME_BUCKET"\nos.environ[name]' }, 'Set `ACME_BUCKET`'],
    ['int of getenv', { 'a.py': 'import os\nint(os.getenv("ACME_PORT"))', '.env': '' }, '.env file'],
    ['process.env', { 'a.js': "process.env.ACME_HOSTS.split(',')" }, 'Set `ACME_HOSTS`'],
    [
      "a program's own check",
      { 'a.js': "if (!process.env.ACME_URL) throw new Error('ACME_URL is required')" },
      'Set `ACME_URL`',
    ],
  ])('%s', async (_name, files, action) => expect(await actionFor(files)).toContain(action));
});

describe('says nothing of', () => {
  test.each<[string, Files]>([
    ['a misspelt standard module', { 'a.py': 'import jsno' }],
    ['a misspelt package', { 'a.py': 'import reqeusts' }],
    ['a misspelt project module', { 'a.py': 'import biling', 'billing.py': '' }],
    ['a misplaced project module', { 'a.py': 'import billing', 'shop/billing.py': '' }],
    ['a renamed project module', { 'a.py': 'from billing import charge', 'payments.py': 'def charge(): ...' }],
    ['a missing submodule', { 'a.py': 'import json.nothing' }],
    ['a require with no ./', { 'a.js': "require('billing')", 'billing.js': '' }],
    ['a relative path', { 'a.js': "require('./billing')" }],
    ['a wrong path in an installed package', { 'a.js': "require('acme/nothing')", 'node_modules/acme/index.js': '' }],
    ['a misspelt dependency', { 'a.js': "require('acmme-sdk')", 'package.json': '{"dependencies":{"acme-sdk":"1"}}' }],
    ['a key of a plain dictionary', { 'a.py': 'import os\n{}["ACME_BUCKET"]' }],
    ['a misspelt variable', { 'a.py': 'import os\nos.environ["PAHT"]' }],
    [
      'a variable that the code sets too late',
      { 'a.py': 'import os\nos.environ["ACME_MODE"]\nos.environ["ACME_MODE"] = "a"' },
    ],
    ['a path with a line end', { 'a.py': 'open("x.txt\\n")' }],
    ['a path that lacks a slash', { 'a.py': 'open("inx.txt")', 'in/x.txt': '' }],
    ['a path that lacks its extension', { 'a.py': 'open("notes")', 'notes.txt': '' }],
    ['a file that the code writes later', { 'a.py': 'open("x.txt")\nopen("x.txt", "w")' }],
    ['a folder that the code must make', { 'a.py': 'import os\nos.mkdir("out/today")' }],
    ["a shell's own command", { 'a.py': 'import subprocess\nsubprocess.run(["source", "x"])' }],
    ['a script with no ./', { 'a.py': 'import subprocess\nsubprocess.run(["build.sh"])', 'build.sh': '' }],
    ['a misspelt program', { 'a.py': 'import subprocess\nsubprocess.run(["pyhton3"])' }],
    ['a missing working folder', { 'a.py': 'import subprocess\nsubprocess.run(["ls"], cwd="acmeout")' }],
    ['an undefined constant', { 'a.js': 'process.env.ACME_URL; ACME_URL;' }],
  ])('%s', async (_name, files) => expect(await actionFor(files)).toBeUndefined());
});
