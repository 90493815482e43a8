import { readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { shop, tryRightFix, unsure } from '../engine/shop';
import { makeFolder } from '../support/folders';
import { scriptedModel } from '../support/model';
import { toolReply } from '../support/scripted-model';
import { startTracefix, tracefix } from './tracefix';

const secret = 'envfile-5d1c09aa7731';

test('an investigation is saved redacted, and is asked about, continued and exported by later processes', async () => {
  const root = makeFolder({ ...shop, '.env': `SERVICE_TOKEN=${secret}\n` });
  const env = { TRACEFIX_STATE_DIR: makeFolder() };
  const note = toolReply('note', {
    finding: `It sends ${secret}.`,
    hypothesis: 'It is the percentage.',
    confidence: 'low',
  });
  const giveUp = toolReply('conclude', { rootCause: 'Unclear. ![x](http://localhost/x.png)' });
  const { flags, requests } = await scriptedModel([unsure, note, giveUp, 'Because of *the coupon*.', tryRightFix()]);
  const command = ['--', 'python3', '-B', 'check.py', `--token=${secret}`];
  const { id, outcome } = (await tracefix(root, ['run', '--json', ...flags, ...command], { env })).json;
  expect(outcome).toBe('no-fix');
  expect((await tracefix(root, ['history', 'show', id], { env })).stdout).toContain('## Cause\n\nUnclear. !\u200b[x]');

  expect((await tracefix(root, ['history', 'ask', id, 'Why?', ...flags], { env })).stdout).toBe(
    'Because of *the coupon*.\n',
  );
  const resumed = await tracefix(
    root,
    ['history', 'continue', id, '--note', 'Try /100.', '--json', ...flags, ...command],
    { env },
  );
  expect(requests.at(-1)!.text).toMatch(/Try \/100\.[^]*Hypothesis: It is the percentage\./);
  expect(resumed.json).toMatchObject({ id, outcome: 'verified' });

  expect((await tracefix(root, ['history'], { env })).stdout).toMatch(
    new RegExp(`^${id}  verified +AssertionError.*\n$`),
  );
  const { stdout } = await tracefix(root, ['history', 'export', id], { env });
  expect(stdout).toMatch(/5 model calls[^]*```diff[^]*percent \/ 100[^]*It is the percentage[^]*\*\*Why\?\*\*/);
  const folder = path.join(env.TRACEFIX_STATE_DIR, 'history');
  expect(readdirSync(folder)).toEqual([`${id}.json`]);
  expect(readFileSync(path.join(folder, `${id}.json`), 'utf8')).not.toContain(secret);
});

test('Ctrl+C saves the steps so far, and a later process goes on from them', async () => {
  const root = makeFolder(shop);
  const env = { TRACEFIX_STATE_DIR: makeFolder() };
  const note = toolReply('note', { finding: 'It is too low.', hypothesis: 'It is the percentage.', confidence: 'low' });
  const interrupt = () => {
    child.kill('SIGINT');
    return { fault: 'stall' } as const;
  };
  const { flags, requests } = await scriptedModel([note, interrupt, tryRightFix()]);
  const { child, ended } = startTracefix(root, ['fix', '--error', 'the total is wrong', ...flags], { env });
  const { status, stderr } = await ended;
  expect(status).toBe(130);
  const [, id] = /history continue (\S+)/.exec(stderr)!;
  expect((await tracefix(root, ['history', 'show', id, '--json'], { env })).json).toMatchObject({
    outcome: 'no-fix',
    steps: [{ hypothesis: 'It is the percentage.' }],
    usage: { inputTokens: expect.toSatisfy((tokens: number) => tokens > 0) },
  });

  const goOn = ['history', 'continue', id, '--json', ...flags, '--', 'python3', '-B', 'check.py'];
  expect((await tracefix(root, goOn, { env })).json).toMatchObject({ id, outcome: 'verified' });
  expect(requests.at(-1)!.text).toContain('Hypothesis: It is the percentage.');
});

test('going on keeps the saved patch when nothing comes of it, and tries it once there is a command', async () => {
  const root = makeFolder(shop);
  const env = { TRACEFIX_STATE_DIR: makeFolder() };
  const { flags } = await scriptedModel([tryRightFix()]);
  const { id } = (await tracefix(root, ['fix', '--json', '--error', 'the total is wrong', ...flags], { env })).json;
  const goOn = ['history', 'continue', id, '--json', '--provider', 'none'];
  expect((await tracefix(root, goOn, { env })).json.outcome).toBe('no-fix');
  expect((await tracefix(root, [...goOn, '--', 'python3', '-B', 'check.py'], { env })).json.outcome).toBe('verified');
});

test('a damaged or newer record is reported and left alone, and one of version 1 opens whole', async () => {
  const stored = readFileSync(path.join(__dirname, '../cases/history/version-1.json'), 'utf8');
  const files = {
    'history/cut.json': stored.slice(0, 200),
    'history/later.json': '{"version": 99}',
    'history/version-1.json': stored,
  };
  const env = { TRACEFIX_STATE_DIR: makeFolder(files) };
  const root = makeFolder();
  const { json } = await tracefix(root, ['history', '--all', '--json'], { env });
  expect(json.investigations).toHaveLength(1);
  expect(json.problems).toEqual([expect.stringContaining('newer Tracefix'), expect.stringContaining('is damaged')]);
  expect((await tracefix(root, ['history', 'show', 'version-1', '--json'], { env })).json).toEqual(JSON.parse(stored));
  for (const id of ['later', '../x']) expect((await tracefix(root, ['history', 'delete', id], { env })).status).toBe(2);
  for (const [name, text] of Object.entries(files)) {
    expect(readFileSync(path.join(env.TRACEFIX_STATE_DIR, name), 'utf8')).toBe(text);
  }
  expect((await tracefix(root, ['history', 'delete', 'cut'], { env })).stdout).toBe('Deleted cut.\n');
  expect((await tracefix(root, ['history', '--all', '--json'], { env })).json.problems).toHaveLength(1);
});

test('a fix is still given when the history cannot be written', async () => {
  const root = makeFolder({ 'app.js': 'const total = 1;\nconsole.log(totl);\n' });
  const state = makeFolder();
  writeFileSync(path.join(state, 'history'), '');
  const { json, stderr } = await tracefix(root, ['run', '--json', '--provider', 'none', '--', 'node', 'app.js'], {
    env: { TRACEFIX_STATE_DIR: state },
  });
  expect([json.outcome, stderr]).toEqual(['verified', expect.stringContaining('could not be saved')]);
});

test('the user confirms the regression test of a described bug, unless the code has changed since', async () => {
  const files = { ...shop, 'pytest.ini': '[pytest]\n' };
  const root = makeFolder(files);
  const env = { TRACEFIX_STATE_DIR: makeFolder() };
  const test = 'import pricing\n\n\ndef test_coupon():\n    assert pricing.total(50, "SPRING") == 45\n';
  const { flags } = await scriptedModel([tryRightFix(), JSON.stringify({ test })]);
  const fix = ['fix', '--error', 'the total is wrong with a coupon', '--regression-test', ...flags];
  const { stdout } = await tracefix(root, fix, { env });
  const confirm = /^\s*Unverified: [^]*what you meant: tracefix (history confirm \S+)/.exec(stdout)![1]!.split(' ');

  const source = path.join(root, 'pricing.py');
  const { atime, mtime } = statSync(source);
  utimesSync(source, atime, Date.now() / 1000 + 60);
  expect((await tracefix(root, confirm, { env })).stderr).toContain('The code has changed');
  utimesSync(source, atime, mtime);
  expect((await tracefix(root, [...confirm, '--json'], { env })).json).toMatchObject({
    outcome: 'verified',
    proof: 'tests',
  });
  expect((await tracefix(root, ['history', 'show', confirm[2]!], { env })).stdout).toContain('**Verified, undecided**');
});
