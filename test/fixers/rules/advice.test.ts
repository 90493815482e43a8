import { execSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { debug } from '../../../src/index';
import { makeFolder, type Files } from '../../support/folders';
import { run } from './run-rules';

// These go through the engine, since their answers depend on runs on the copy.
async function fix(cwd: string, command: string[]) {
  const report = await debug({ cwd, command, allowRisky: true });
  if (report.patch) execSync('git apply', { cwd, input: report.patch });
  return report;
}

interface RepairCase {
  setup: string[];
  command: string[];
  expect: 'fix' | 'abstain';
  stdout?: string;
  advice?: string;
  files: Files;
}

const folder = path.join(__dirname, '../../cases/repair-reported');
const hasReadfp = spawnSync('python3', ['-c', 'import configparser as c; c.ConfigParser.readfp']).status === 0;

test.each(readdirSync(folder).filter((name) => name.endsWith('.toml')))('%s', async (name) => {
  const repair = parse(readFileSync(path.join(folder, name), 'utf8')) as unknown as RepairCase;
  // Python 3.12 removed it.
  if (name === 'removed-api.toml' && hasReadfp)
    repair.files['oven.py'] = String(repair.files['oven.py']).replace(
      '\n',
      '\ndel configparser.RawConfigParser.readfp\n',
    );
  const root = makeFolder(repair.files);
  for (const line of repair.setup) execSync(line, { cwd: root });
  const report = await fix(root, repair.command);
  if (repair.expect === 'abstain') {
    expect(report).toMatchObject({ patch: null, userAction: expect.stringMatching(repair.advice!) });
    return expect(report.reason).not.toContain('No code change');
  }
  expect(report.outcome, `${report.reason}\n${report.patch}`).toBe('verified');
  expect(run(root, repair.command).stdout).toBe(repair.stdout);
});

/** Runs the first file. */
async function fixFirst(files: Files) {
  const [main] = Object.keys(files);
  const [root, command] = [makeFolder(files), [main.endsWith('.py') ? 'python3' : 'node', main]];
  return { report: await fix(root, command), output: () => run(root, command).stdout.trim() };
}

const fs = "const fs = require('fs');\n";
const child = "const { execFileSync } = require('child_process');\n";

describe('fixes', () => {
  test.each<[string, Files, string]>([
    [
      'a slash missing from an f-string',
      { 'a.py': 'd = "in"\nn = "x.txt"\nprint(open(f"{d}{n}").read())', 'in/x.txt': 'ok' },
      'ok',
    ],
    [
      'a line end on a path',
      { 'a.py': 'for name in open("list"):\n    print(open(name).read())', list: 'x.txt\n', 'x.txt': 'ok' },
      'ok',
    ],
    [
      'a name from readdir',
      {
        'a.js': `${fs}for (const n of fs.readdirSync('in')) console.log(fs.readFileSync(n, 'utf8'));`,
        'in/x.txt': 'ok',
      },
      'ok',
    ],
    [
      'a name from os.walk',
      {
        'a.py':
          'import os\nfor top, _, names in os.walk("in"):\n    for n in names:\n        print(os.path.getsize(n))',
        'in/b/x.txt': 'ok',
      },
      '2',
    ],
    [
      'a listed name that is also tested',
      {
        'a.py': 'import os\nfor n in os.listdir("in"):\n    if not os.path.isdir(n):\n        print(open(n).read())',
        'in/x.txt': 'ok',
        'in/old/y.txt': '',
      },
      'ok',
    ],
    [
      'a listed name that is also tested, in a generator',
      {
        'a.py': 'import os\nprint(*(open(n).read() for n in os.listdir("in") if not os.path.isdir(n)))',
        'in/x.txt': 'ok',
        'in/old/y.txt': '',
      },
      'ok',
    ],
    [
      'an option beside the program, before a variable of arguments',
      { 'a.js': `${child}const rest = ['b'];\nconsole.log(execFileSync('echo a', rest).toString());` },
      'a b',
    ],
    [
      'a whole command, before a variable of options',
      { 'a.js': `${child}const how = { encoding: 'utf8' };\nconsole.log(execFileSync('echo a', how));` },
      'a',
    ],
    [
      'a name from readdir, in a module with no import statement',
      {
        'a.mjs':
          "const fs = await import('fs');\nfor (const n of fs.readdirSync('in')) console.log(fs.readFileSync(n, 'utf8'));",
        'in/x.txt': 'ok',
      },
      'ok',
    ],
    ['a built command', { 'a.py': 'import subprocess\nw = "ok"\nsubprocess.run(f"echo {w}")' }, 'ok'],
    [
      'an option beside the program',
      { 'a.js': `${child}console.log(execFileSync('echo a', ['b']).toString());` },
      'a b',
    ],
    ["NumPy's alias of a built-in", { 'a.py': 'import numpy as np\nprint(np.float(2.5))' }, '2.5'],
    ['a name that NumPy replaced', { 'a.py': 'import numpy\nprint(numpy.NaN)\nprint(numpy.Inf)' }, 'nan\ninf'],
    [
      'a file that hides a package of no fame',
      { 'a.py': 'import iniconfig\nprint(iniconfig.IniConfig.__name__)', 'iniconfig.py': '' },
      'IniConfig',
    ],
    [
      'a word that Python corrects',
      { 'a.py': 'def f(cost):\n    print(cost)\n    return cast * 2\nprint(f(2))' },
      '2\n4',
    ],
    [
      'the one name that runs',
      { 'a.py': 'day_rate = 2\nrate_card = {}\nprint(day_rate, rate_card)\nprint(rate * 3)' },
      '2 {}\n6',
    ],
    ['a typo in an attribute that says removed', { 'a.py': 'class A:\n    removed = 1\nprint(A().remvoed)' }, '1'],
  ])('%s', async (_name, files, expected) => {
    const { report, output } = await fixFirst(files);
    expect(report.outcome, `${report.reason}\n${report.patch}`).toBe('verified');
    expect(output()).toBe(expected);
  });
});

describe('leaves as choices', () => {
  test.each<[string, string, string[]]>([
    [
      'only the names that run',
      'day_rate = eve_rate = 2\nrate_card = {}\nprint(day_rate, eve_rate, rate_card, rate * 3)',
      ['day_rate', 'eve_rate'],
    ],
    [
      'an opposite that is left',
      'min_price = 1\nprice_list = {}\nprint(min_price, price_list, max_price * 2)',
      ['min_price'],
    ],
    ['a getter that Python suggests', 'def get_level(name): ...\nset_level(1)', ['get_level']],
    ['another axis that Python suggests', 'pos_x = 1\nprint(pos_x, pos_y)', ['pos_x']],
  ])('%s', async (_name, source, names) => {
    const { report } = await fixFirst({ 'a.py': source });
    expect(report.patch).toBeNull();
    expect(report.choices.map(({ label }) => label)).toEqual(names.map((name) => `Use \`${name}\``));
  });
});

describe('makes no patch for', () => {
  test.each<[string, Files]>([
    ["a name that the project's own module lacks", { 'a.py': 'from ledger import refund', 'ledger.py': '' }],
    [
      'a function that a CommonJS package lacks',
      { 'a.js': "const acme = require('acme');\nacme.refund();", 'node_modules/acme/index.js': '' },
    ],
  ])('%s', async (_name, files) => expect((await fixFirst(files)).report.patch).toBeNull());
});

describe('says that no code change is needed', () => {
  test.each<[string, Files]>([
    ['from another folder', { 'tool/a.py': 'open("x.txt")', 'tool/x.txt': '' }],
    ['as a module', { 'shop/a.py': 'from . import b', 'shop/b.py': '', 'shop/__init__.py': '' }],
  ])('when the command passes %s', async (_name, files) => {
    expect((await fixFirst(files)).report.reason).toMatch(/^No code change is needed/);
  });

  test('never for advice that was not followed', async () => {
    const { report } = await fixFirst({ 'a.py': 'open("x.txt")' });
    expect(report.reason).toMatch(/^The cause may lie outside the code. Put the file/);
  });

  test('never, and gives no advice, when following it fails', async () => {
    const { report } = await fixFirst({ 'a.py': 'open("y.txt")\nopen("x.txt")', 'y.txt': '', 'in/x.txt': '' });
    expect(report).toMatchObject({ outcome: 'no-fix', userAction: null });
  });
});
