import { execFileSync, spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { failureFromExit } from '../../src/failures/bare-exit';
import { budgetFrom, type EngineEvent, type InvestigationRequest } from '../../src/engine/api';
import { Meter } from '../../src/engine/models/meter';
import { ModelGate } from '../../src/engine/models/model-gate';
import { investigate } from '../../src/engine/api/investigate';
import { resultJson } from '../../src/engine/report';
import { makeFailure, parseFailures } from '../../src/failures';
import { createModel } from '../../src/providers';
import { createRedactor } from '../../src/system/redaction';
import { makeFolder, snapshotFolder, type Files } from '../support/folders';
import { scriptedModel } from '../support/model';
import { analysisReply, editsReply, type ScriptedReply } from '../support/scripted-model';

const source = 'def mean(values):\n    return sum(values) / len(values)\n\n\nprint(mean([]))\n';
const line = '    return sum(values) / len(values)';
const analysis = analysisReply({ rootCause: 'The list is empty.' });
const edit = (replace: string, search = line) => editsReply([{ kind: 'replace', path: 'main.py', search, replace }]);
const guard = edit(`    if not values:\n        return 0\n${line}`);
const { signal } = new AbortController();

async function run(
  replies: ScriptedReply[],
  files: Files = {},
  more: Partial<InvestigationRequest> = {},
  args: string[] = [],
  input = {},
) {
  const root = makeFolder({ 'main.py': source, ...files });
  const server = await scriptedModel(replies);
  const [failure] = parseFailures(spawnSync('python3', ['main.py'], { cwd: root, encoding: 'utf8' }).stderr);
  const before = snapshotFolder(root);
  const events: EngineEvent[] = [];
  const recipe = { command: { kind: 'argv' as const, argv: ['python3', 'main.py', ...args] }, cwd: root, env: {} };
  const model = createModel({ provider: 'ollama', baseUrl: server.url, model: 'scripted' });
  const result = await investigate(
    { project: { root, overlay: new Map() }, recipe: { ...recipe, ...input }, failure, ...more },
    { model, emit: (event) => events.push(event) },
    signal,
  );
  expect(snapshotFolder(root)).toEqual(before);
  return { result, events, requests: server.requests };
}

test('a masking patch goes back to the model, and the honest one wins', async () => {
  const swallow = edit(`    try:\n    ${line}\n    except Exception:\n        pass`);
  const { result, events } = await run([analysis, swallow, guard]);
  expect(events.flatMap((event) => (event.kind === 'judged' ? event.verdict.outcome : []))).toEqual([
    'unverified',
    'verified',
  ]);
  expect(result).toMatchObject({ outcome: 'verified', usage: { modelCalls: 3 } });
});

const skewed = edit('    return sum(values) / (len(values) + 1)');
const twoMeans = { 'main.py': source.replace('print(', 'print(mean([2, 4]))\nprint(') };

test('the model is told the call that its patch changed, and gets another try', async () => {
  const { result, requests } = await run([analysis, skewed, guard], twoMeans);
  expect(requests[2].text).toContain('mean([2, 4]) gave 3.0, and now gives 2.0');
  expect(result.verdict).toMatchObject({
    outcome: 'verified',
    behaviour: [{ call: 'mean([])', before: 'ZeroDivisionError', after: '0' }],
  });
});

test('a doubted patch stands when the model offers it again', async () => {
  const { result, requests } = await run([analysis, skewed, skewed, guard], twoMeans);
  expect([result.outcome, result.problem, requests.length]).toEqual(['unverified', undefined, 3]);
});

test('a call that the model suggests is compared too', async () => {
  const { edits } = JSON.parse(edit('    return sum(values) // len(values) if values else 0'));
  const reply = JSON.stringify({ edits, calls: ['mean([1, 2])', 'mean(open("x"))'] });
  const { result } = await run([analysis, reply, reply]);
  expect(result.reason).toContain('mean([1, 2]) gave 1.5, and now gives 1');
});

test('three refuted patches end the plain pass, and three more the investigator', async () => {
  const wrong = [1, 2, 3, 4, 5, 6, 7].map((number) => edit(`${line} + ${number}`));
  const { result, requests } = await run([analysis, ...wrong]);
  expect(result.outcome).toBe('refuted');
  expect(requests.map(({ tools }) => tools.length > 0)).toEqual([false, false, false, false, true, true, true]);
});

test.each([editsReply([]), edit(line)])('a patch that changes nothing ends it at once (%#)', async (nothing) => {
  const { result, requests } = await run([analysis, nothing, guard]);
  expect([result.problem?.code, requests.length]).toEqual(['model-no-change', 2]);
});

test('a repeated patch ends it at once, however it is written', async () => {
  const again = edit('/ len(values) + 1  \n', '/ len(values)');
  const { result, requests } = await run([analysis, edit(`${line} + 1`), again, guard]);
  expect([result.outcome, requests.length]).toEqual(['refuted', 3]);
  expect(result.problem?.message).toMatch(/same|repeat/i);
});

test("a rule's fix is kept when the model fixes the failure behind it, and the sum is judged", async () => {
  const { result } = await run([analysis, guard], { 'main.py': `label = "mean"\nprint(lable)\n${source}` });
  expect(result.outcome).toBe('verified');
  expect(result.patch?.changes[0].after).toMatch(/print\(label\)[^]*if not values/);
  expect(result.diagnosis?.rootCause).toMatch(/lable[^]*The list is empty/);
});

test('a later failure that nothing fixes leaves the first fix, unverified', async () => {
  const wrong = [1, 2, 3].map((number) => edit(`${line} + ${number}`));
  const { result } = await run([analysis, ...wrong], { 'main.py': `label = "mean"\nprint(lable)\n${source}` });
  expect(result.outcome).toBe('unverified');
  expect(result.patch?.changes[0].after).toBe(`label = "mean"\nprint(label)\n${source}`);
});

const threeDivisions = 'def main(a, b, c):\n    print(1 / a)\n    print(2 / b)\n    print(3 / c)\n\n\nmain(0, 0, 0)\n';
const guardOf = (division: string) =>
  edit(`    if ${division.at(-1)}:\n        print(${division})`, `    print(${division})`);

test('the same message further on in the same function is a second mistake, and the chain goes on', async () => {
  const replies = ['1 / a', '2 / b', '3 / c'].flatMap((division) => [analysis, guardOf(division)]);
  const { result } = await run(replies, { 'main.py': threeDivisions });
  expect(result.verdict?.after?.exitCode).toBe(0);
  expect(result.patch?.changes[0].after).toMatch(/if a:[^]*if b:[^]*if c:/);
});

test.each([
  ['moves', '    print("next")\n    print(2 / b)'],
  ['moves and rewrites', '    print("next")\n    print(4 / b)'],
])('a patch that only %s the second failing line is not kept', async (_, moved) => {
  const replies = [analysis, guardOf('1 / a'), analysis, edit(moved, '    print(2 / b)')];
  const { result } = await run(replies, { 'main.py': threeDivisions });
  expect(result.outcome).toBe('unverified');
  expect(result.patch?.changes[0].after).not.toContain('next');
});

test('no secret reaches the model, the events show exactly what did, and no marker reaches the patch', async () => {
  const secrets = ['envfile-77c1d0aa91', 'dsn-5be2f7c4410', 'local-0c9e55ab13', 'flag-91aa3be07f2'];
  const withSecret = source.replace(
    line,
    `    dsn = "postgres://app:${secrets[1]}@db/app"; print("${secrets[0]}")\n${line}`,
  );
  const quoting: ScriptedReply = ({ text }) => {
    const quoted = /^ {4}dsn = .*$/m.exec(text)![0];
    return edit(`${quoted}\n    if not values:\n        return 0`, quoted);
  };
  const values = [{ scope: 'mean', name: 'config', value: `{'db': {'password': '${secrets[2]}'}}` }];
  const files = { 'main.py': withSecret, '.env': `SERVICE_TOKEN=${secrets[0]}\n` };
  const { result, events, requests } = await run([analysis, edit(`${line} + 1`), quoting], files, { values }, [
    `--api-key=${secrets[3]}`,
  ]);
  for (const secret of secrets) expect(JSON.stringify(requests.map((request) => request.body))).not.toContain(secret);
  expect(events.flatMap((event) => (event.kind === 'sent' ? [event.messages] : []))).toEqual(
    requests.map((request) => request.messages),
  );
  expect(result.patch?.changes[0].after).toBe(
    withSecret.replace(line, `    if not values:\n        return 0\n${line}`),
  );
});

test('what was typed at the program does not reach the model', async () => {
  const values = [{ scope: 'mean', name: 'answer', value: "'swordfish'" }];
  const { requests } = await run([analysis, guard], {}, { values }, [], { stdin: 'swordfish\n', isStdinTyped: true });
  const sent = JSON.stringify(requests.map((request) => request.body));
  expect([sent.includes('answer'), sent.includes('swordfish')]).toEqual([true, false]);
});

test("a checker that does not report the editor's problem proves nothing", async () => {
  const failure = makeFailure({
    language: 'python',
    type: null,
    message: 'Unclear name',
    frames: [{ file: 'main.py', line: 1, library: false }],
  });
  const { result } = await run([analysis, guard], {}, { failure, origin: 'diagnostic' });
  expect([result.outcome, result.reason]).toEqual([
    'unverified',
    expect.stringContaining('does not report this problem'),
  ]);
});

test('a failure that is only an exit status is reproduced when the copy ends the same way', async () => {
  const exits = 'import sys\n\nitems = [1, 2]\nif sum(items[1:]) != 3:\n    sys.exit("the total is off")\n';
  const failure = failureFromExit(1, 'the total is off\n');
  const { result } = await run(
    [analysis, edit('sum(items)', 'sum(items[1:])')],
    { 'main.py': exits },
    { failure, origin: 'exit' },
  );
  expect(result.verdict?.checks[0]).toMatchObject({ name: 'reproduced', status: 'passed' });
  expect(result.verdict?.after?.exitCode).toBe(0);
});

test.each([
  ['25 model calls', 1, 25],
  ['200,000 tokens', 90_000, 2],
])('the budget of %s is checked before a request leaves', async (limit, tokens, allowed) => {
  let calls = 0;
  const complete = async () => (calls++, { text: '', cut: false, inputTokens: tokens, outputTokens: 0 });
  const parts = { redactor: await createRedactor({}), meter: new Meter(budgetFrom()), emit: () => undefined };
  const gate = new ModelGate({ label: 'counting', contextTokens: async () => 1e6, complete }, parts);
  const ask = () => gate.complete({ messages: [], maxOutputTokens: tokens }, signal);
  for (let call = 0; call < allowed; call++) await ask();
  await expect(ask()).rejects.toThrow(limit);
  expect(calls).toBe(allowed);
});

test.each([false, true])('git is asked what changed only in a trusted project (untrusted: %s)', async (isUntrusted) => {
  const root = makeFolder({ 'main.py': source });
  for (const command of ['init -q', 'add .', '-c user.name=A -c user.email=a@example.com commit -qm First']) {
    execFileSync('git', command.split(' '), { cwd: root });
  }
  const overlay = new Map([['main.py', source.replace('sum(values)', 'max(values)')]]);
  const frames = [{ file: 'main.py', line: 5 }];
  const failure = makeFailure({ language: 'python', type: 'AssertionError', message: 'the mean is off', frames });
  const server = await scriptedModel([analysis]);
  const model = createModel({ provider: 'ollama', baseUrl: server.url, model: 'scripted' });
  const request = { project: { root, overlay }, recipe: null, cwd: root, failure, budget: { modelCalls: 1 } };
  await investigate(request, { model, isUntrusted }, signal);
  expect(JSON.stringify(server.requests[0]!.messages).includes('Recently changed: mean in main.py')).toBe(!isUntrusted);
});

test('the report shows the changed calls without their secrets', async () => {
  const main = source.replace('values):', 'values, password):').replace('mean([])', 'mean([], "hunter2-Xk29")');
  const { result } = await run([analysis, guard], { 'main.py': main });
  const { behaviour } = await resultJson(result, await createRedactor({}), {});
  expect(behaviour).toMatchObject([{ call: expect.stringMatching(/^mean\(\[\], /), before: 'ZeroDivisionError' }]);
  expect(JSON.stringify(behaviour)).not.toContain('hunter2');
});
