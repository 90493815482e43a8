import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { readStaticSigns, reduceLog, type Spectrum, type TestRun } from '../../src/context';
import { recentChanges } from '../../src/context/suspects/recent-changes';
import { makeFailure, type Failure } from '../../src/failures';
import { estimateTokens } from '../../src/system/tokens';
import { makeFolder, snapshotFolder, writeFiles, type Files } from '../support/folders';
import { gather, padding } from './support';

const { signal } = new AbortController();
const projectAt = (root: string) => ({ root, overlay: new Map() });
const range = (first: number, last: number) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

describe('with a spectrum', () => {
  // Sixty functions of four lines, far more than the budget holds. Function N starts at line 4N + 1.
  const steps = padding((n) => `def step${n}(x):\n    y = x * ${n} + offset_of_the_step(x)\n    return y\n`, 60);
  const test = 'from app import run\ndef test_it():\n    assert run(1) == 2\n';
  const failure = makeFailure({
    language: 'python',
    type: 'AssertionError',
    message: 'assert 3 == 2',
    test: 'test_it',
    frames: [{ file: 'test_app.py', line: 3, function: 'test_it' }],
  });
  const everything = range(1, 240);
  const run = (failed: boolean, lines: number[], more: Partial<TestRun> = {}): TestRun => ({
    name: failed ? 'test_it' : 'other',
    failed,
    lines: new Map([['app.py', new Set(lines)]]),
    ...more,
  });
  const shown = async (files: Files, tests: TestRun[], changes?: Map<string, Map<number, number>>) => {
    const spectrum: Spectrum = { tests, loading: new Map() };
    const root = makeFolder({ 'test_app.py': test, ...files });
    const evidence = await gather(root, failure, { cwd: root, tokenBudget: 700, suspects: { spectrum, changes } });
    expect(estimateTokens(evidence.text)).toBeLessThanOrEqual(700);
    expect(evidence.code).toContain('assert run(1) == 2');
    return evidence;
  };
  const allBut = (...lines: number[]) =>
    range(1, 5).map(() =>
      run(
        false,
        everything.filter((line) => !lines.includes(line)),
      ),
    );

  it('shows first the function that only the failing test ran', async () => {
    const { code, notes } = await shown({ 'app.py': steps }, [run(true, everything), ...allBut(30, 31)]);
    expect(code).toContain('x * 7 +');
    expect(code).not.toContain('x * 50 +');
    expect(notes[0]).toContain('5 passing tests: step7 in app.py');
  });

  it('prefers code that every failing test ran to rarer code that only some did', async () => {
    const failing = [run(true, [30, 50]), run(true, [30, 50]), run(true, [30]), run(true, [30])];
    const passing = range(1, 4).map(() => run(false, [30]));
    expect((await shown({ 'app.py': steps }, [...failing, ...passing])).notes[0]).toContain('tests: step7 in app.py');
  });

  it('is not misled by code that only the first test of each run needs', async () => {
    const later = everything.filter((line) => line !== 30);
    const suite = [everything, ...range(1, 20).map((n) => later.filter((line) => n < 4 || line !== 50))];
    const tests = [run(true, everything), ...suite.map((lines) => run(false, lines, { isFromSuite: true }))];
    expect((await shown({ 'app.py': steps }, tests)).notes[0]).toContain('passing tests: step12 in app.py');
  });

  it('prefers the constructor of a class that the message quotes, and names a file once', async () => {
    const cart =
      'class Cart:\n    def fill(self):\n        self.first = 1\n    def __init__(self):\n        self.other = 2\n';
    const root = makeFolder({ 'test_app.py': test, 'app.py': steps + cart });
    const spectrum = { tests: [run(true, range(1, 245)), run(false, [1])], loading: new Map() };
    const lacking = { ...failure, message: "'Cart' object has no attribute 'size'" };
    const { notes, text } = await gather(root, lacking, { cwd: root, tokenBudget: 700, suspects: { spectrum } });
    expect(notes[0]).toContain('1 passing test: __init__ in app.py');
    expect(text.match(/^#+ .*lines? \d+/gm)!.filter((heading) => heading.includes(' app.py'))).toHaveLength(1);
    expect(text).toMatch(
      /^## app\.py, lines \d+-245 \(suspect 1, in class Cart, run by 1 of 1 failing and 0 of 1 passing/m,
    );
  });

  it('prefers what the test calls, and what that calls', async () => {
    const app = `${steps}def run(x):\n    return step7(x)\n`;
    expect((await shown({ 'app.py': app }, [run(true, range(1, 242))])).code).toContain('x * 7 +');
  });

  it('prefers a line that changed lately, and one that raised', async () => {
    const files = { 'app.py': steps };
    const changes = new Map([['app.py', new Map([[30, 1]])]]);
    const raised = new Map([['app.py', new Set([30])]]);
    expect((await shown(files, [run(true, everything)])).code).not.toContain('x * 7 +');
    expect((await shown(files, [run(true, everything)], changes)).text).toContain('Recently changed: step7');
    expect((await shown(files, [run(true, everything, { raised })])).code).toContain('x * 7 +');
  });

  it('shows the constants and class attributes that suspect lines read', async () => {
    const app = `${steps.replace('x * 7 +', 'PRICE.match(x.rate) +')}from patterns import PRICE\nclass Tax:\n    rate = 21\n`;
    const patterns = `DIGITS = r"\\d"\n${padding((n) => `UNUSED_${n} = ${n}`)}PRICE = compile(DIGITS)\n`;
    const { code } = await shown({ 'app.py': app, 'patterns.py': patterns }, [run(true, everything), ...allBut(30)]);
    for (const line of ['PRICE = compile(DIGITS)', 'DIGITS = r"\\d"', 'class Tax:\n    rate = 21'])
      expect(code).toContain(line);
    expect(code).not.toContain('UNUSED_40');
  });

  it('takes a private field of JavaScript for code, and not for a comment', async () => {
    const unused = padding((n) => `  #unused${n} = ${n};`);
    const tax = `class Tax {\n  #rate = 21;\n${unused}  add(x) {\n    return x * this.#rate;\n  }\n}\n`;
    const lines = new Map([['tax.js', new Set([94])]]);
    const { code } = await shown({ 'tax.js': tax }, [run(true, [], { lines })]);
    expect(code).toContain('#rate = 21');
    expect(code).not.toContain('#unused40');
  });

  it('shows a suspect whole and first, then its callers, and leaves the budget unused', async () => {
    const table = `RATES = {\n${padding((n) => `    "it${n}": ${n},`, 40)}}\n`;
    const app = `${steps.replace('x * 7 +', 'RATES[x] * 7 +')}def run(x):\n    return step7(x)\n__all__ = ["run", "step7"]\n${table}`;
    const report =
      'from app import step7\ndef monthly(x):\n    return step7(x) * 30\ndef other(x):\n    return x.step7()\n';
    const conftest = 'import pytest\n@pytest.fixture\ndef run_it():\n    return "unrelated"\n';
    const root = makeFolder({ 'test_app.py': test, 'app.py': app, 'report.py': report, 'conftest.py': conftest });
    const tests = [
      run(true, range(1, 242)),
      ...range(1, 30).map(() => run(false, [...range(1, 28), ...range(33, 242)])),
    ];
    const spectrum = { tests, loading: new Map([['app.py', new Set(range(243, 285))]]) };
    const { sections, text } = await gather(root, failure, { cwd: root, tokenBudget: 7000, suspects: { spectrum } });
    const code = sections.filter(({ kind }) => kind === 'code');
    expect(code[0].text).toContain('def step7(x):\n    y = RATES[x] * 7 + offset_of_the_step(x)\n    return y');
    expect(code.find((section) => section.text.includes('def run('))!.why).toMatch(/suspect|calls step7/);
    expect(code.filter(({ title }) => title.startsWith('report.py'))).toMatchObject([
      { text: 'def monthly(x):\n    return step7(x) * 30', why: 'also calls step7, though not in this failure' },
    ]);
    expect(code.at(-1)!.title).toContain('test_app.py');
    expect(code.every(({ why }) => why)).toBe(true);
    expect(text).not.toMatch(/__all__|"it20"|unrelated/);
    expect(estimateTokens(text)).toBeLessThan(1500);
  });

  it('names every failing test, and tells the first few in full', async () => {
    const others = range(1, 60).map((n) => ({
      ...failure,
      test: `test_case${n}`,
      message: `assert ${n} == 0\n+ where it is ${n}`,
    }));
    const root = makeFolder({ 'test_app.py': test });
    const { text } = await gather(root, failure, { tokenBudget: 7000, suspects: { failures: [failure, ...others] } });
    expect(text).toContain('test_case1: AssertionError: assert 1 == 0\n  + where it is 1');
    expect(text.match(/^test_case\d+/gm)).toHaveLength(60);
    expect(text).not.toMatch(/^test_it/m);
  });

  it('shows the head and the suspect part of a long function', async () => {
    const app = `def long(x):\n${padding((n) => `    x = x + ${n} * offset_of_the_step(x)`, 239)}`;
    const { code } = await shown({ 'app.py': app }, [run(true, [120]), ...allBut(120)]);
    expect(code).toContain('def long(x):');
    expect(code).toContain('x + 118 *');
    expect(code).not.toContain('x + 60 *');
  });
});

it('finds the code that a description is about, though its words are on different lines', async () => {
  const root = makeFolder({
    'report.js': padding((n) => `function total${n}(rows) {\n  return rows.length + ${n};\n}`, 40),
    'checkout.js': `function settle(order) {\n  const off = order.coupons[0];\n${padding(() => '  audit(order);', 5)}  order.total += off;\n}\n`,
  });
  const description = 'the total is wrong with a coupon';
  const failure = makeFailure({ language: 'unknown', type: null, message: description, frames: [] });
  const { code } = await gather(root, failure, { tokenBudget: 500, suspects: { description } });
  expect(code).toContain('order.total += off');
});

describe('recent changes', () => {
  it('weighs uncommitted lines over committed ones, follows moved lines, and writes nothing', async () => {
    const root = makeFolder({ 'a.py': 'one = 1\ntwo = 2\nthree = 3\n' });
    const git = (...args: string[]) =>
      execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.com', ...args], { cwd: root });
    git('init', '-q');
    git('add', '.');
    git('commit', '-qm', 'First');
    writeFiles(root, { 'a.py': 'one = 1\ntwo = 22\nthree = 3\n' });
    git('commit', '-qam', 'Second');
    writeFiles(root, { 'a.py': 'zero = 0\none = 1\ntwo = 22\nthree = 3\n' });
    const before = snapshotFolder(root);
    const changes = await recentChanges(projectAt(root), signal);
    expect(range(1, 4).map((line) => changes.at('a.py', line).toFixed(1))).toEqual(['1.0', '0.0', '0.7', '0.0']);
    expect(snapshotFolder(root)).toEqual(before);
  });

  it.each(['utf8', 'utf16le'] as const)('are only the edited lines of a %s file with a BOM', async (encoding) => {
    const root = makeFolder();
    const save = (text: string) => writeFileSync(path.join(root, 'a.js'), `\uFEFF${text}`, encoding);
    save('one = 1\ntwo = 2\n');
    for (const args of [
      ['init', '-q'],
      ['add', '.'],
      ['commit', '-qm', 'First'],
    ])
      execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.com', ...args], { cwd: root });
    save('one = 1\ntwo = 22\n');
    expect([...(await recentChanges(projectAt(root), signal)).get('a.js')!.keys()]).toEqual([2]);
  });

  it('are none outside a repository', async () => {
    expect((await recentChanges(projectAt(makeFolder({ 'a.py': '' })), signal)).size).toBe(0);
  });
});

describe('a library at the boundary', () => {
  const packages = '.venv/lib/python3.12/site-packages';
  const python = {
    'main.py': 'import yaml\nyaml.load(text)\n',
    [`${packages}/yaml/__init__.py`]: 'def load(\n    stream,  # Text.\n    Loader,\n):\n    return Loader(stream)\n',
    [`${packages}/PyYAML-6.0.2.dist-info/RECORD`]: 'yaml/__init__.py,,\n',
  };
  const caller = { file: 'main.py', line: 2 };
  const evidenceFor = async (root: string, failure: Failure) => {
    const { suspects } = await readStaticSigns(projectAt(root), failure, { cwd: root, interpreter: undefined }, signal);
    return (await gather(root, failure, { cwd: root, suspects })).text;
  };

  it('gives the version and signature when Python rejects the arguments', async () => {
    const message = "load() missing 1 required positional argument: 'Loader'";
    const failure = makeFailure({ language: 'python', type: 'TypeError', message, frames: [caller] });
    expect(await evidenceFor(makeFolder(python), failure)).toContain('PyYAML 6.0.2: load(stream, Loader)');
  });

  it("reads the project's own environment, wherever the frame points", async () => {
    const elsewhere = makeFolder({ 'site-packages/yaml/__init__.py': 'def load(not_this): pass\n' });
    const frames = [
      caller,
      { file: path.join(elsewhere, 'site-packages/yaml/__init__.py'), line: 1, function: 'load' },
    ];
    const failure = makeFailure({ language: 'python', type: 'ValueError', message: 'bad', frames });
    expect(await evidenceFor(makeFolder(python), failure)).toContain('PyYAML 6.0.2: load(stream, Loader)');
  });

  it("reads a Node package's declarations", async () => {
    const root = makeFolder({
      'main.js': "const { pad } = require('@text/pad');\npad(3, 'a');\n",
      'node_modules/@text/pad/package.json': '{ "version": "2.1.0" }',
      'node_modules/@text/pad/index.d.ts': 'export declare function pad(text: string, width: number): string;\n',
    });
    const frames = [{ file: 'main.js', line: 2 }];
    const failure = makeFailure({ language: 'javascript', type: 'TypeError', message: 'bad', frames });
    expect(await evidenceFor(root, failure)).toContain('@text/pad 2.1.0: pad(text: string, width: number): string');
  });
});

describe('a long log', () => {
  const noise = padding((n) => `INFO served request ${n}`, 500);
  const crash = (name: string, line: number) =>
    `Traceback (most recent call last):\n  File "/app/shop.py", line ${line}, in total\n    pay()\n${name}: 'price'\n`;

  it('keeps each distinct failure once, with its count and the lines around it', () => {
    const repeated = `INFO order 81\n${crash('KeyError', 3)}${noise}`.repeat(4);
    const log = `${noise}${repeated}ERROR disk is full\n${noise}INFO order 82\n${crash('ValueError', 9)}${noise}`;
    const reduced = reduceLog(log, 600);
    expect(estimateTokens(reduced)).toBeLessThanOrEqual(600);
    expect(reduced.match(/KeyError/g)).toHaveLength(1);
    expect(reduced).toContain(`INFO order 81\n${crash('KeyError', 3)}[4 times in all]`);
    expect(reduced).toContain(`INFO order 82\n${crash('ValueError', 9)}`);
    expect(reduced).toContain('ERROR disk is full');
  });

  it('keeps the end of one with no failure, and all of one that fits', () => {
    expect(reduceLog(noise, 200)).toMatch(/lines left out[^]*request 498\nINFO served request 499$/);
    expect(reduceLog(noise, 10_000)).toBe(noise);
  });

  it.each([30, 150, 400])('stays within %i tokens however many failures it has', (tokens) => {
    const log = padding((n) => crash(`Kind${n}Error`, n + 1), 200);
    expect(estimateTokens(reduceLog(log, tokens))).toBeLessThanOrEqual(tokens);
  });
});
