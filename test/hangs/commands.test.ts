import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { makeFailure } from '../../src/failures';
import { patchFromTexts } from '../../src/patch';
import type { Goal } from '../../src/verify/goal';
import { createVerifier } from '../support/verifier';
import { tracefix } from '../cli/tracefix';
import { makeFolder, snapshotFolder } from '../support/folders';
import { scriptedModel } from '../support/model';
import { analysisReply, editsReply } from '../support/scripted-model';

const none = ['--provider', 'none'];
const stuck = `def total(items):
    index = result = 0
    while index < len(items):
        if items[index] is None:
            continue
        result += items[index]
        index += 1
    return result

print(total([1, None, 2]))
`;
const slow = `def distinct(items):
    seen = []
    for item in items:
        if item not in seen:
            seen.append(item)
    return len(seen)

print(distinct(range(6000)))
`;
const leak = `const history = [];
function handle(n) {
  const row = new Array(200).fill(n);
  history.push(row);
  return row.length;
}
let total = 0;
for (let n = 0; n < 10000; n++) total += handle(n);
console.log(total);
`;

function verifierFor(file: string, source: string, options: Partial<Goal>) {
  const root = makeFolder({ [file]: source });
  const project = { root, overlay: new Map() };
  const argv = [file.endsWith('.py') ? 'python3' : 'node', file];
  const recipe = { command: { kind: 'argv', argv }, cwd: root, env: {} } as const;
  const verifier = createVerifier({ project, recipe, failure: null, timeoutMs: 100_000, repeatMs: 0, ...options });
  const verify = async (text: string) =>
    verifier.verify(await patchFromTexts(project, new Map([[file, text]])), new AbortController().signal);
  return { verify, dispose: () => verifier.dispose() };
}

test('hang prints the public JSON, and exits with 1 only for a hang', async () => {
  const root = makeFolder({ 'stuck.py': stuck, 'done.js': 'console.log("done");\n' });
  const hung = await tracefix(root, ['hang', ...none, '--json', '--', 'python3', 'stuck.py']);
  expect(hung.json).toMatchObject({
    hung: true,
    location: { file: path.join(root, 'stuck.py'), line: 3 },
    threads: [{}],
  });
  const done = await tracefix(root, ['hang', ...none, '--json', '--', 'node', 'done.js']);
  expect(done.json).toMatchObject({ hung: false, location: null, threads: [] });
  expect([hung.status, done.status]).toEqual([1, 0]);
});

test('run diagnoses a hang, refutes a patch that still hangs, and verifies the fix', async () => {
  const root = makeFolder({ 'main.py': stuck });
  const edit = (replace: string) =>
    editsReply([{ kind: 'replace', path: 'main.py', search: '            continue', replace }]);
  const model = await scriptedModel([
    analysisReply({ rootCause: 'The index stands still on None.' }),
    edit('            result += 0\n            continue'),
    edit('            index += 1\n            continue'),
  ]);
  const args = ['run', ...model.flags, '--json', '--apply', '--timeout', '8', '--', 'python3', 'main.py'];
  const { status, json, stderr } = await tracefix(root, args);
  expect(json, stderr).toMatchObject({
    outcome: 'verified',
    failure: { type: 'Hang', location: { line: 3 } },
    after: { output: '3\n' },
  });
  expect(model.requests[0].text).toContain('index = 1');
  expect(stderr).toContain('still hangs');
  expect(status).toBe(0);
});

test('letting Node exit is no fix for a promise that never settles', async () => {
  const source = `const timer = setInterval(() => {}, 1000);
const load = (key) => new Promise((resolve) => key && resolve(key.length));
async function main() {
  console.log(await load(''));
  clearInterval(timer);
}
main();
`;
  const frames = [{ file: 'main.js', line: 4, function: 'main' }];
  const failure = makeFailure({ language: 'javascript', type: 'Hang', message: 'Stuck.', frames });
  const { verify, dispose } = verifierFor('main.js', source, { failure });
  try {
    expect(await verify(`${source}timer.unref();\n`)).toMatchObject({
      outcome: 'unverified',
      reason: expect.stringContaining('still waiting'),
    });
    const { outcome, reason } = await verify(source.replace('key && ', ''));
    expect(outcome, reason).toBe('verified');
  } finally {
    await dispose();
  }
});

test('a server that never ends is no hang to fix', async () => {
  const source = 'require("node:http").createServer().listen(0, "127.0.0.1");\n';
  const { verify, dispose } = verifierFor('main.js', source, { timeoutMs: 3000 });
  const verdict = await verify(source.replace(');\n', ').close();\n')).finally(dispose);
  expect(verdict).toMatchObject({ outcome: 'unverified', reason: expect.stringContaining('did not end within') });
});

test('profile charts the hottest function, and saves a file that pstats reads outside the project', async () => {
  const root = makeFolder({ 'main.py': slow });
  const before = snapshotFolder(root);
  const { status, stdout } = await tracefix(root, ['profile', ...none, '--', 'python3', 'main.py']);
  expect(stdout).toMatch(/█{24} distinct main\.py:1/);
  const saved = /^Saved (.*\.prof)$/m.exec(stdout)?.[1] ?? '';
  const reader = 'import pstats, sys; pstats.Stats(sys.argv[1]).sort_stats("tottime").print_stats(1).print_callers()';
  expect(execFileSync('python3', ['-c', reader, saved], { encoding: 'utf8' })).toContain('main.py:1(distinct)');
  expect([status, snapshotFolder(root)]).toEqual([0, before]);
});

test.each([
  ['<module>', 2, 'count = 20_000_000\nprint(sum(range(count)))\n'],
  ['total', 3, 'def total():\n    count = 20_000_000\n    return sum(range(count))\ntotal()\n'],
])('profile gives the time of one long native call in %s to its line', async (name, line, source) => {
  const root = makeFolder({ 'main.py': source });
  const { json } = await tracefix(root, ['profile', ...none, '--json', '--', 'python3', 'main.py']);
  expect(json.rows[0]).toMatchObject({ function: name, path: 'main.py', line });
});

test.each([
  ['node', 'main.js', leak, [], 'out.cpuprofile', 'nodes'],
  ['node', 'main.js', leak, ['--memory'], 'out.heapprofile', 'head'],
])('profile --json of %s %s %#', async (program, file, source, flags, output, key) => {
  const root = makeFolder({ [file]: source });
  const { json } = await tracefix(root, [
    'profile',
    ...none,
    '--json',
    ...flags,
    '--output',
    output,
    '--',
    program,
    file,
  ]);
  expect(json.rows).toContainEqual(expect.objectContaining({ function: 'handle', path: file, line: 2 }));
  expect(JSON.parse(readFileSync(path.join(root, output), 'utf8'))).toHaveProperty(key);
});

test('profile --memory finds the Python line that keeps growing', async () => {
  const root = makeFolder({
    'main.py':
      'kept = []\ndef handle():\n    kept.append(bytes(4000))\n    return len(bytes(9000))\nfor _ in range(3000): handle()\n',
  });
  const { json } = await tracefix(root, ['profile', ...none, '--json', '--memory', '--', 'python3', 'main.py']);
  expect(json.rows[0]).toMatchObject({ function: 'handle', path: 'main.py', line: 3 });
  const reader = 'import sys, tracemalloc; print(tracemalloc.Snapshot.load(sys.argv[1]).statistics("lineno")[0])';
  expect(execFileSync('python3', ['-c', reader, json.savedFile], { encoding: 'utf8' })).toContain('main.py:3');
});

test.each([
  [['--', 'true'], /No Python or Node process/],
  [['--', 'python3', 'gone.py'], /before there was anything to measure.*gone\.py/],
  [['--output', 'main.py', '--', 'python3', 'main.py'], /would replace a file/],
  [['--output', 'no/such/out.prof', '--', 'python3', 'main.py'], /folder is missing/],
])('profile refuses %j', async (args, message) => {
  const { status, stderr } = await tracefix(makeFolder({ 'main.py': slow }), ['profile', ...none, ...args]);
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
});

test('profile --fix refutes a faster patch with another answer, and verifies one with the same', async () => {
  const search = slow.split('\n').slice(1, 6).join('\n');
  const edit = (replace: string) => editsReply([{ kind: 'replace', path: 'main.py', search, replace }]);
  const model = await scriptedModel([
    analysisReply({ rootCause: 'A list is searched for every item.' }),
    edit('    return max(items)'),
    edit('    return len(set(items))'),
  ]);
  const { stdout, stderr } = await tracefix(makeFolder({ 'main.py': slow }), [
    'profile',
    '--fix',
    ...model.flags,
    '--',
    'python3',
    'main.py',
  ]);
  expect(stderr).toContain('prints "5999" where it printed "6000"');
  expect(stdout).toMatch(/\nVerified[^]*Measured before[^]*Measured after/);
});

test('a leak is fixed only by a patch that stops the growth', async () => {
  const { verify, dispose } = verifierFor('main.js', leak, { profile: { kind: 'memory' } });
  try {
    expect((await verify(leak.replace('push(row)', 'push([row])'))).outcome).not.toBe('verified');
    const { outcome, reason, measurement } = await verify(
      leak.replace('  return row', '  if (history.length > 10) history.shift();\n  return row'),
    );
    expect(outcome, reason).toBe('verified');
    expect(measurement?.after.total).toBeLessThan((measurement?.before.total ?? 0) / 2);
  } finally {
    await dispose();
  }
});
