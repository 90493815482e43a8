import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { debug, type DebugOptions } from '../../src';
import { debugTask } from '../../src/engine/api/tasks';
import { limits } from '../../src/system/limits';
import { git } from '../patch/support';
import { makeFolder, snapshotFolder, writeFiles } from '../support/folders';
import { scriptedModel } from '../support/model';
import { change, commit, type Change } from '../support/repository';
import { analysisReply } from '../support/scripted-model';

const python = ['python3', 'main.py'];
const pytest = ['python3', '-m', 'pytest', '-q'];
const main = { 'main.py': 'from rates import rate\n\nassert rate() == 20\n' };
const rates = (value: string) => ({ 'rates.py': `def rate():\n    return ${value}\n` });

async function run(root: string, command = python, more: DebugOptions = {}) {
  const before = snapshotFolder(root);
  const progress: string[] = [];
  const onEvent: DebugOptions['onEvent'] = (event) => event.kind === 'progress' && progress.push(event.message);
  const report = await debug({ cwd: root, command, bisect: true, onEvent, ...more });
  expect(snapshotFolder(root)).toEqual(before);
  return { ...report, hasSearched: progress.some((line) => line.startsWith('Looking for what changed')) };
}

function limitUnaskedSearch(ms: number) {
  const { unaskedBisectMs } = limits;
  onTestFinished(() => void Object.assign(limits, { unaskedBisectMs }));
  Object.assign(limits, { unaskedBisectMs: ms });
}

function brokenByLastCommit() {
  const root = makeFolder();
  commit(root, 'Start', { ...main, ...rates('20') });
  commit(root, 'Lower the rate', rates('2'));
  return root;
}

test('an uncommitted edit is named unasked, and untracked data stays in place', async () => {
  limitUnaskedSearch(600_000);
  const root = makeFolder();
  commit(root, 'Start', { ...main, ...rates('int(open("rate.txt").read())') });
  change(root, { 'rate.txt': '20', ...rates('int(open("rate.txt").read(1))') });
  const { introducedBy, choices } = await run(root, python, { bisect: undefined });
  expect(introducedBy).toMatchObject({ commit: null, files: ['rates.py'] });
  expect(choices).toMatchObject([{ label: 'Undo this part of your uncommitted changes' }]);
});

test("a new test goes back past commits that cannot run, and a merged branch's own commit is named", async () => {
  const root = makeFolder();
  const old = 'from rates import rate\n\n\ndef test_positive():\n    assert rate() > 0\n';
  commit(root, 'Start', { ...rates('20'), 'test_rates.py': old });
  git(root, ['checkout', '-qb', 'work']);
  const culprit = commit(root, 'Lower the rate', rates('2'));
  commit(root, 'Add notes', { 'notes.md': 'Notes.\n' });
  git(root, ['checkout', '-q', 'main']);
  git(root, ['merge', '-q', '--no-ff', '-m', 'Merge work', 'work']);
  commit(root, 'Break the syntax', rates('2 +'));
  commit(root, 'Add a module', {
    ...rates('2'),
    'newer.py': '',
    'test_newer.py': 'import newer\n\ndef test_it():\n    pass\n',
  });
  change(root, { 'test_rates.py': `${old}\n\ndef test_rate():\n    assert rate() == 20\n` });
  expect((await run(root, pytest)).introducedBy).toMatchObject({ commit: culprit, files: ['rates.py'] });
});

test('a script that has been renamed since goes back under its new name', async () => {
  const root = brokenByLastCommit();
  commit(root, 'Rename the script', { 'main.py': null, 'app.py': main['main.py'] });
  expect((await run(root, ['python3', 'app.py'])).introducedBy?.subject).toBe('Lower the rate');
});

test('nothing is named for what never worked', async () => {
  const root = makeFolder();
  commit(root, 'Start', { ...main, ...rates('3') });
  commit(root, 'Change the rate', rates('2'));
  expect(await run(root)).toMatchObject({ hasSearched: true, introducedBy: null, choices: [], bisectSeconds: null });
});

test('a search that would take too long is offered', async () => {
  limitUnaskedSearch(1);
  const report = await run(brokenByLastCommit(), python, { bisect: undefined });
  expect(report).toMatchObject({ hasSearched: false, introducedBy: null, bisectSeconds: expect.any(Number) });
});

test('old commits never run with real effects, in an untrusted project or against the wish of the caller', async () => {
  const root = brokenByLastCommit();
  const nothing = { introducedBy: null, bisectSeconds: null };
  expect(await run(root, python, { allow: [makeFolder()] })).toMatchObject({ ...nothing, hasSearched: false });
  expect(await run(root, python, { bisect: false })).toMatchObject({ ...nothing, hasSearched: false });
  const task = { cwd: root, command: python, bisect: true };
  expect(await debugTask(task, { isUntrusted: true }, new AbortController().signal)).toMatchObject(nothing);
});

test('a secret that a commit took out is not shown, and not offered back', async () => {
  const secret = 'ghp_' + 'q7Zp2LmX9vB4nR8tY1wK5cD3fH6jS0aE2uGi';
  const root = makeFolder();
  commit(root, 'Start', { ...main, ...rates(`len("${secret}") // 2`) });
  commit(root, 'Drop the token', rates('len("") // 2'));
  const report = await run(root);
  expect(report).toMatchObject({ introducedBy: { subject: 'Drop the token' }, choices: [] });
  expect(JSON.stringify(report)).not.toContain(secret);
});

describe('a renamed name is fixed at its stale uses, and nowhere else', () => {
  const cart =
    'class Cart:\n    def OLD(self):\n        return 3\n\n\nclass Bill:\n    def tally(self):\n        return 4\n';
  // Each file has OLD where the old name stands. The first is the one in which a commit renames it.
  const cases: [string, string[], Record<string, string>][] = [
    [
      'a function',
      python,
      {
        'cart.py': 'def OLD(items):\n    return sum(items)\n',
        'main.py': 'from cart import OLD\n\nprint(OLD([1, 2]))\n',
        'unrun.py':
          'import cart\nfrom cart import OLD as add\n\n\ndef show(tally):\n    return cart.OLD(tally), add([])\n',
      },
    ],
    [
      'a method',
      python,
      {
        'cart.py': cart,
        'main.py': 'from cart import Bill, Cart\n\nprint(Cart().OLD(), Bill().tally())\n',
        'unrun.py': 'from cart import Cart\n\nbasket = Cart()\nprint(basket.OLD())\n',
      },
    ],
    [
      'a parameter',
      python,
      {
        'cart.py': 'def price(net=0, OLD=0, tax=0):\n    return net + OLD + tax\n',
        'main.py': 'from cart import price\n\nprint(price(OLD=2), dict(tally=1))\n',
        'unrun.py': 'import cart\n\ncart.price(OLD=3)\n',
      },
    ],
    [
      'a column',
      python,
      {
        'rows.csv': 'name,OLD,size\ntea,2,3\n',
        'main.py': 'import csv\n\nfor row in csv.DictReader(open("rows.csv")):\n    print(row["OLD"])\n',
      },
    ],
    [
      'a module',
      python,
      {
        'OLD.py': 'def add(items):\n    return sum(items)\n',
        'main.py': 'import OLD\n\nprint(OLD.add([1]))\n',
        'unrun.py': 'from OLD import add\n\ntally = add([])\n',
      },
    ],
    [
      'an export',
      ['node', 'main.mjs'],
      {
        'cart.mjs':
          'export function OLD(items) {\n  return items.length;\n}\nexport const rate = 2;\nexport const tax = () => 1;\n',
        'main.mjs': "import { OLD } from './cart.mjs';\n\nconsole.log(OLD([1]), { tally: 1 }.tally);\n",
        'unrun.mjs': "import * as cart from './cart.mjs';\n\nconsole.log(cart.OLD([]));\n",
      },
    ],
  ];
  const named = (files: [string, string][], name: string): Change =>
    Object.fromEntries(files.map((file) => file.map((text) => text.replaceAll('OLD', name))));

  test.each(cases)('%s', async (_, command, template) => {
    const root = makeFolder();
    const files = Object.entries(template);
    commit(root, 'Start', named(files, 'tally'));
    const gone = files[0]![0].includes('OLD') ? { 'tally.py': null } : {};
    commit(root, 'Rename', { ...gone, ...named(files.slice(0, 1), 'reckoning') });
    const { outcome, rules, patch, introducedBy } = await run(root, command);
    expect({ outcome, rules }).toEqual({ outcome: 'verified', rules: ['stale-name'] });
    expect(introducedBy?.subject).toBe('Rename');
    execFileSync('git', ['apply'], { cwd: root, input: patch! });
    for (const [file, text] of Object.entries(named(files, 'reckoning')))
      expect(readFileSync(path.join(root, file), 'utf8')).toBe(text);
  });

  test('though a similar name would get past the failure too', async () => {
    const root = makeFolder();
    const shop = (name: string) => ({
      'shop.py': `class Cart:\n    def ${name}(self):\n        return 3\n\n    def total_tax(self):\n        return 1\n`,
    });
    commit(root, 'Start', { ...shop('total'), 'main.py': 'from shop import Cart\n\nprint(Cart().total())\n' });
    commit(root, 'Rename', shop('amount_due'));
    expect((await run(root)).patch).toContain('+print(Cart().amount_due())');
  });

  test('another function in the place of a removed one is no rename', async () => {
    const root = makeFolder();
    const uses = 'import shapes\n\nprint(shapes.area(2))\n';
    commit(root, 'Start', { 'shapes.py': 'def area(side):\n    return side * side\n', 'main.py': uses });
    commit(root, 'Replace', { 'shapes.py': 'def sketch(side):\n    print("#" * side)\n    return None\n' });
    const { rules, introducedBy } = await run(root);
    expect(introducedBy?.subject).toBe('Replace');
    expect(rules).not.toContain('stale-name');
  });
});

test("a package's change of version is told, and the model gets its signature and deprecation text", async () => {
  const root = makeFolder();
  const manifest = (version: string) => ({ 'package.json': `{\n"dependencies": {\n"slugs": "${version}"\n}\n}\n` });
  const uses = "const { slug } = require('slugs');\n\nconsole.log(slug('A b', '-'));\n";
  commit(root, 'Start', { ...manifest('1.4.0'), 'main.js': uses, '.gitignore': 'node_modules\n' });
  const upgrade = commit(root, 'Upgrade', manifest('2.0.0'));
  commit(root, 'Add notes', { 'notes.md': 'Notes.\n' });
  writeFiles(root, {
    'node_modules/slugs/package.json': '{ "name": "slugs", "version": "2.0.0" }',
    'node_modules/slugs/index.js':
      'function slug(text, options) {\n  return text.replace(" ", options.joiner.trim());\n}\nexports.slug = slug;\n',
    'node_modules/slugs/CHANGELOG.md': '# 2.0.0\n\nThe string argument of slug was removed: pass { joiner }.\n',
  });
  const server = await scriptedModel([analysisReply({ rootCause: 'The call is out of date.' })]);
  const model = { provider: 'ollama', baseUrl: server.url, model: 'scripted' } as const;
  const { packageChanges } = await run(root, ['node', 'main.js'], { model, budget: { modelCalls: 1 } });
  expect(packageChanges).toMatchObject([{ package: 'slugs', from: '1.4.0', to: '2.0.0', commit: upgrade }]);
  for (const part of ['slugs went from 1.4.0 to 2.0.0', 'slug(text, options)', 'was removed: pass { joiner }'])
    expect(server.requests[0]!.text).toContain(part);
});
