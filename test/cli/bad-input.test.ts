import { expect, test } from 'vitest';
import { makeFolder, snapshotFolder } from '../support/folders';
import { scriptedModel } from '../support/model';
import { analysisReply, editsReply, errorReply, type ScriptedReply } from '../support/scripted-model';
import { tracefix } from './tracefix';

const files = { 'main.py': 'print(1 / 0)\n' };
const none = ['--provider', 'none'];
const run = ['--', 'python3', 'main.py'];
const analysis = analysisReply({ rootCause: 'It divides by zero.' });
const misses = (search: string) => editsReply([{ kind: 'replace', path: 'main.py', search, replace: 'pass' }]);

async function expectRefusal(args: string[], status: number, message: RegExp, env?: NodeJS.ProcessEnv) {
  const root = makeFolder({ ...files, 'binary.log': Buffer.alloc(4096, Buffer.from([0, 1, 2, 0, 0, 255, 7])) });
  const before = snapshotFolder(root);
  const [command, ...rest] = args;
  const result = await tracefix(root, [command, '--json', ...rest], { env });
  const { problem } = result.json;
  expect(problem.message).toMatch(message);
  expect(problem.nextStep).toMatch(/\w+ \w+/);
  expect(result.stderr).not.toMatch(/\n\s+at .*cli\.js/);
  expect(result.status).toBe(status);
  expect(snapshotFolder(root)).toEqual(before);
  return result;
}

test.each<[string, string[], number, RegExp]>([
  ['no command', ['run', ...none], 2, /missing required argument/],
  ['an unknown provider', ['run', '--provider', 'oracle', ...run], 2, /oracle/],
  ['a timeout that is no number', ['run', ...none, '--timeout', 'soon', ...run], 2, /number of seconds/],
  ['a program that does not exist', ['run', ...none, '--', 'no-such-program'], 2, /Could not start "no-such-program"/],
  ['a compatible server with no address', ['run', '--provider', 'compatible', ...run], 2, /URL|address/],
  ['text with no failure in it', ['fix', ...none, '--error', 'All good.'], 2, /No failure was found/],
  ['fix with no text', ['fix', ...none], 2, /needs one failure/],
  [
    'a frame outside the project',
    [
      'fix',
      ...none,
      '--error',
      'Traceback (most recent call last):\n  File "/opt/x/job.py", line 1, in <module>\nKeyError: 1',
    ],
    1,
    /job\.py, which is outside/,
  ],
  ['a missing patch', ['verify', '--patch', 'gone.diff', ...run], 2, /gone\.diff: there is no such file/],
  ['a patch that is no diff', ['verify', '--patch', 'main.py', ...run], 2, /diff/],
  ['a folder as a log', ['parse', '.'], 2, /it is a folder/],
  ['a binary log', ['parse', 'binary.log'], 2, /binary/],
])('%s', async (_name, args, status, message) => {
  await expectRefusal(args, status, message);
});

test.each<[string, ScriptedReply[], RegExp]>([
  ['quota', [errorReply(429, 'You exceeded your current quota', 'insufficient_quota')], /quota|credit/i],
  ['a cut stream', Array(3).fill({ text: analysis.slice(0, 20), fault: 'close' }), /ended|cut|closed/i],
  ['a malformed reply', Array(6).fill('{"colour": 3}'), /repl(y|ies)/i],
  ['an edit that does not match', [analysis, ...['one()', 'two()', 'three()', 'four()'].map(misses)], /main\.py/],
])('from the model: %s', async (_name, replies, message) => {
  const { flags } = await scriptedModel(replies, {}, 'compatible');
  const { json } = await expectRefusal(['run', ...flags, '--apply', ...run], 1, message);
  expect(json).toMatchObject({ outcome: 'no-fix', failure: { type: 'ZeroDivisionError' } });
});

test('a wrong key is named, and never printed', async () => {
  const { flags } = await scriptedModel([], { apiKey: 'right' }, 'compatible');
  const { stdout, stderr } = await expectRefusal(['run', ...flags, ...run], 2, /key/, {
    TRACEFIX_API_KEY: 'wrong-key-123456',
  });
  expect(stdout + stderr).not.toContain('wrong-key-123456');
});

test('a missing model', async () => {
  const { flags } = await scriptedModel([], { models: ['other'] });
  await expectRefusal(['run', ...flags, ...run], 2, /scripted/);
});

test('no provider running', async () => {
  const model = await scriptedModel([]);
  await model.close();
  await expectRefusal(['run', ...model.flags, ...run], 1, /127\.0\.0\.1/);
});
