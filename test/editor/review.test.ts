import { existsSync, readFileSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { learnSecretsOf } from '../../src/editor/capture/recorded-secrets';
import { noRerun, type Capture } from '../../src/editor/inbox/capture';
import { emptyResult } from '../../src/engine/api';
import { saveInvestigation } from '../../src/engine/api/history';
import { engineInWorker } from '../../src/engine/api/in-worker';
import { makeFailure } from '../../src/failures';
import { readAllowed } from '../../src/system/allowed-store';
import { TracefixError } from '../../src/system/errors';
import { startCounter, withoutSandbox } from '../run/real-things';
import { writeFiles } from '../support/folders';
import { analysisReply, editsReply, errorReply, toolReply } from '../support/scripted-model';
import { openWindow, until } from './review-window';

const typo = 'total = 3\nprint(totl)\n';
const fixed = 'total = 3\nprint(total)\n';
const mean = 'def mean(scores):\n    return sum(scores) / len(scores)\n\n\nprint(mean([]))\n';
const analysis = analysisReply({ rootCause: 'An empty list has no mean.' });
const guard = (value: string) =>
  editsReply([
    {
      kind: 'replace',
      path: 'app.py',
      search: '    return sum',
      replace: `    if not scores:\n        return ${value}\n    return sum`,
    },
  ]);
const stall = { text: analysis.slice(0, 30), fault: 'stall' } as const;

function described(message: string, cwd: string): Capture {
  const failure = makeFailure({ language: 'unknown', type: null, message, text: message });
  return { failure, source: 'text', origin: 'description', label: 'Your description', cwd, rerun: noRerun('None.') };
}

async function verifiedTypo() {
  const window = await openWindow({ files: { 'app.py': typo } });
  const opened = window.start(await window.crash('python app.py'));
  expect((await opened.consent('run')).verdict?.outcome).toBe('verified');
  return { window, ...opened };
}

/** The failure comes with no command, so nothing is run. */
async function pastedMean(replies: Parameters<typeof openWindow>[0]['replies']) {
  const window = await openWindow({ files: { 'app.py': mean }, replies });
  const capture = await window.crash('python app.py', {}, { source: 'text', rerun: noRerun('It was pasted.') });
  return { window, capture, ...window.start(capture) };
}

describe('when the window closes', () => {
  test('a paste is saved before the model answers, and comes back as interrupted', async () => {
    const { window, capture, review } = await pastedMean([stall, errorReply(404, 'no such model')]);
    await until(() => window.model.requests.length > 0);
    expect(await window.listed()).toBe('interrupted');
    await review.close();

    const again = await window.reopen();
    expect(again.review.view).toMatchObject({ phase: 'stopped', text: capture.failure.text, isReopened: true });
    expect(again.review.view.problem?.message).toMatch(/^Interrupted/);
    expect(await window.listed()).toBe('interrupted');
    await again.send('retry');
    expect(window.model.requests[1].text).toContain('ZeroDivisionError');
    expect(await window.records()).toHaveLength(1);
    expect(await window.listed()).toBe('no-fix');
  });

  test('a description that waits for an answer keeps its words and its steps', async () => {
    const replies = [
      toolReply('note', { finding: 'It divides by the length', confidence: 'low' }),
      toolReply('ask_user', { question: 'Can it be empty?' }),
    ];
    const window = await openWindow({ files: { 'app.py': mean }, replies });
    const words = 'The mean is wrong.\nOnly on Mondays.';
    const { settled, review } = window.start(described(words, window.root));
    expect((await settled()).question).toEqual({ kind: 'fact', text: 'Can it be empty?' });
    await review.close();
    const { view } = (await window.reopen()).review;
    expect(view).toMatchObject({ phase: 'stopped', text: words, usage: { modelCalls: 2 } });
    expect(view.steps[0].detail).toBe('It divides by the length');
  });

  test('a revision that was under way leaves the earlier patch', async () => {
    const { window, review, consent, post } = await revisable([stall]);
    await consent('skip');
    void post('revise', { note: 'Give None.' });
    await until(() => window.model.requests.length === 3);
    await review.close();
    const { view } = (await window.reopen()).review;
    expect(view).toMatchObject({ phase: 'review', files: [{ path: 'app.py' }] });
    expect(view.problem?.message).toMatch(/^Interrupted.*result from before/);
  });
});

async function revisable(more: Parameters<typeof pastedMean>[0]) {
  const window = await openWindow({ files: { 'app.py': mean }, replies: [analysis, guard('0'), ...more!] });
  return { window, ...window.start(await window.crash('python app.py')) };
}

describe('the model', () => {
  test('is named while it is awaited, and Cancel hangs up on it', async () => {
    const { window, review, send } = await pastedMean([stall]);
    await until(() => review.view.draft);
    expect(review.view.waiting).toMatchObject({ model: expect.stringContaining('scripted'), patienceMs: 600_000 });
    const view = await send('cancel');
    await window.model.requests[0].closed;
    expect(view).toMatchObject({ phase: 'stopped', waiting: null, problem: { tone: 'cancelled' } });
  });

  test('gets the note of Revise, and its error costs no patch and goes once another is connected', async () => {
    const { window, review, consent, send } = await revisable([errorReply(404, 'none'), analysis, guard('None')]);
    const { files } = await consent('skip');
    expect(await send('revise', { note: 'Give None.' })).toMatchObject({
      files,
      problem: { actions: ['connectModel'] },
    });
    expect(await window.listed()).toBe('unverified, undecided');
    review.dropNotices(({ actions }) => actions.includes('connectModel'));
    expect(review.view.problem).toBeNull();
    await send('revise', { note: 'Give None.' });
    expect(window.model.requests[3].text).toContain('Give None.');
    await send('accept');
    expect(window.read('app.py')).toContain('return None');
  });

  test('costs no patch when it fails at Try again either', async () => {
    const { window, consent, send } = await revisable([errorReply(404, 'none'), errorReply(404, 'still none')]);
    const { files, diagnosis } = await consent('skip');
    await send('revise', { note: 'Give None.' });
    expect(await send('retry')).toMatchObject({ files, diagnosis, problem: { actions: ['connectModel'] } });
    await send('accept');
    expect(window.read('app.py')).toContain('return 0');
  });

  test("that cannot be connected leaves no request's credential in the history", async () => {
    const window = await openWindow({ files: {} });
    learnSecretsOf({ method: 'GET', path: '/', headers: [['cookie', 'session=blue-staple-77']] });
    vi.spyOn(window.host.models, 'open').mockRejectedValue(new TracefixError('config-key', 'No key.', 'Set one.'));
    const view = await window.start(described('It says that blue-staple-77 is unknown', window.root)).settled();
    expect(view.problem?.message).toBe('No key. Set one.');
    const records = await window.records();
    expect(records).toHaveLength(1);
    expect(JSON.stringify(records)).not.toContain('staple');
  });

  test('answers a follow-up, which a later decision does not lose', async () => {
    const { window, consent, send } = await revisable(['Nowhere else.']);
    await consent('skip');
    await send('followUp', { note: 'Where else?' });
    await send('accept');
    expect(await window.records()).toMatchObject([
      { standing: 'accepted', conversation: [{ answer: 'Nowhere else.' }], usage: { modelCalls: 3 } },
    ]);
  });

  test('cannot have a risky patch run outside a sandbox without permission', async () => {
    withoutSandbox();
    const replace = '    import subprocess\n\n    subprocess.run(["true"])\n    return 0 and sum';
    const risky = editsReply([{ kind: 'replace', path: 'app.py', search: '    return sum', replace }]);
    const window = await openWindow({ files: { 'app.py': mean }, replies: [analysis, risky] });
    const { consent, send } = window.start(await window.crash('python app.py'));
    expect((await consent('run')).question).toMatchObject({ kind: 'risk', risks: [expect.stringMatching(/process/)] });
    expect((await send('answerApproval', { run: false })).verdict?.outcome).toBe('unverified');
  });
});

test('a rerun reaches a real server only with permission, and "always" is remembered for the project', async () => {
  const server = await startCounter();
  const call = `import urllib.request\nurllib.request.urlopen("http://127.0.0.1:${server.port}/")\n`;
  const window = await openWindow({ files: { 'app.py': typo + call } });
  const { consent, send } = window.start(await window.crash('python app.py'));
  const asked = { kind: 'access', text: expect.stringContaining(`connects to localhost:${server.port}`) };
  expect((await consent('run')).question).toEqual(asked);
  expect((await send('answerAccess', { answer: 'no' })).verdict).toMatchObject({
    outcome: 'unverified',
    reason: expect.stringContaining('needs your permission'),
  });
  expect(server.requests).toBe(0);
  expect((await send('verifyAgain')).question).toEqual(asked);
  expect((await send('answerAccess', { answer: 'always' })).verdict).toMatchObject({ outcome: 'verified' });
  expect(await send('verifyAgain')).toMatchObject({ question: null, verdict: { outcome: 'verified' } });
  expect([server.requests, await readAllowed(window.root)]).toEqual([2, [`127.0.0.1:${server.port}`]]);
});

test("a model's fix for one test is not verified while another test of the same function fails", async () => {
  const files = {
    'evens.js': 'exports.evens = function* evens(limit) {\n  for (let n = 2; n < limit; n += 2) yield n;\n};\n',
    'evens.test.js': `const test = require('node:test');
const assert = require('node:assert');
const { evens } = require('./evens');
test('starts at zero', () => assert.deepEqual([...evens(3)], [0, 2]));
test('includes the limit', () => assert.equal([...evens(4)].at(-1), 4));\n`,
  };
  const half = editsReply([{ kind: 'replace', path: 'evens.js', search: 'n = 2', replace: 'n = 0' }]);
  const window = await openWindow({ files, replies: [analysis, half, errorReply(404, 'no such model')] });
  const { verdict } = await window.start(await window.crash('node --test')).consent('run');
  expect(verdict?.outcome).toBe('unverified');
  expect(JSON.stringify(verdict)).toContain('includes the limit');
});

describe('a decision', () => {
  test('follows Ctrl+Z and Ctrl+Y, in the panel, the list and the history', async () => {
    const { window, review, send } = await verifiedTypo();
    const standing = async () => [review.view.phase, window.inbox.entries[0].isFixed, await window.listed()];
    expect(await standing()).toEqual(['review', false, 'verified, undecided']);
    await send('accept');
    expect(window.read('app.py')).toBe(fixed);
    expect(await standing()).toEqual(['accepted', true, 'verified, accepted']);
    window.type('app.py', typo);
    window.write('app.py', typo);
    await expect.poll(standing, { timeout: 60_000 }).toEqual(['review', false, 'verified, undecided']);
    expect(review.view.stale).toBe(false);
    window.write('app.py', fixed);
    await expect.poll(standing, { timeout: 60_000 }).toEqual(['accepted', true, 'verified, accepted']);
    expect((await send('undo')).phase).toBe('review');
    expect(window.read('app.py')).toBe(typo);
  });

  test('to reject is kept, exported and can be taken back; an edit while it is closed makes it stale', async () => {
    const { window, review, send } = await verifiedTypo();
    await send('reject');
    await send('export');
    expect(window.display.markdown.mock.lastCall?.[0]).toContain('**Verified, rejected**');
    await review.close();
    const again = await window.reopen();
    expect(again.review.view.phase).toBe('rejected');
    await again.send('undo');
    await again.review.close();
    expect(await window.records()).toMatchObject([{ output: { after: '3\n' }, outcome: 'verified' }]);
    expect(await window.listed()).toBe('verified, undecided');
    window.write('app.py', `${typo}print("more")\n`);
    utimesSync(path.join(window.root, 'app.py'), new Date(), new Date(Date.now() + 1000));
    expect(await window.listed()).toBe('out of date (was verified)');
  });

  test('keeps what was typed meanwhile, which makes the verdict stale until it is verified again', async () => {
    const { window, review, send } = await verifiedTypo();
    window.type('app.py', `${typo}\n\nprint("mine")\n`);
    await expect.poll(window.listed, { timeout: 60_000 }).toBe('out of date (was verified)');
    const view = await send('verifyAgain');
    expect(view).toMatchObject({ stale: false, verdict: { outcome: 'verified', runs: { 1: { output: '3\nmine' } } } });
    await review.handle({ kind: 'accept', reviewId: 'of an earlier patch' });
    expect(window.read('app.py')).toBe(typo);
    await send('accept');
    expect(window.read('app.py')).toBe(`${fixed}\n\nprint("mine")\n`);
  });

  test('to accept is not denied when a later run is cancelled', async () => {
    const { window, consent, send, post } = await revisable([]);
    await consent('skip');
    await send('accept');
    vi.spyOn(engineInWorker, 'verifyGivenPatch').mockImplementationOnce(async (_request, _ports, signal) => {
      void post('cancel');
      throw signal!.reason;
    });
    expect(await send('verifyAgain')).toMatchObject({ phase: 'accepted', problem: { message: 'Cancelled.' } });
    expect(window.read('app.py')).toContain('return 0');
  });

  test('between two names verifies and applies the one that is picked', async () => {
    const window = await openWindow({ files: { 'app.py': 'total_a = 1\ntotal_b = 2\nprint(total_c)\n' } });
    const { consent, send } = window.start(await window.crash('python app.py'));
    const index = (await consent('run')).choices.findIndex(({ label }) => label.includes('total_b'));
    expect((await send('choose', { index })).verdict?.outcome).toBe('verified');
    await send('accept');
    expect(window.read('app.py')).toContain('print(total_b)');
  });
});

describe('Verify again, on a reopened fix', () => {
  test("gets its launch's variables, stores none, and keeps the proof when they have gone", async () => {
    const window = await openWindow({ files: { 'app.py': `import os\n\nos.environ["TEAM"]\n${typo}` } });
    const env = { TEAM: 'the-red-team' };
    const first = window.start(
      await window.crash('python app.py', env, { startedBy: { kind: 'launch', name: 'App' } }),
    );
    await first.consent('run');
    await first.review.close();

    const blind = await window.reopen();
    await blind.send('verifyAgain');
    const kept = await blind.consent('run');
    expect(kept.problem?.message).toMatch(/could not be tried again.*earlier result is still shown/s);
    expect(kept.verdict?.outcome).toBe('verified');
    await blind.review.close();
    expect(await window.listed()).toBe('verified, undecided');

    const view = await (await window.reopen({ env })).send('verifyAgain');
    expect(view).toMatchObject({ question: null, stale: false, verdict: { outcome: 'verified' } });
    expect(JSON.stringify(await window.records())).not.toContain(`"${env.TEAM}"`);
  });

  test.each([
    ['a pasted crash', 'price * (1 - coupon) * coupon / coupon', 'total(200, 0), 200', 'verified'],
    ['a description', 'price * coupon', 'total(200, 0.1), 180', 'unverified'],
  ])('of %s runs its regression test', async (_, search, expected, outcome) => {
    const isPasted = outcome === 'verified';
    const edits = [{ path: 'coupon.py', search, replace: 'price * (1 - coupon)' }];
    const test = `import unittest\n\nfrom coupon import total\n\n\nclass TotalTest(unittest.TestCase):
    def test_coupon(self):
        self.assertEqual(${expected})
`;
    const window = await openWindow({
      files: {
        'coupon.py': `def total(price, coupon):\n    return ${search}\n`,
        'app.py': 'from coupon import total\n\ntotal(200, 0)\n',
      },
      replies: [
        ...(isPasted
          ? [analysis, editsReply(edits.map((edit) => ({ kind: 'replace', ...edit })))]
          : [toolReply('try_patch', { rootCause: 'The share is not taken off.', confidence: 'certain', edits })]),
        JSON.stringify({ test }),
      ],
    });
    const first = window.start(
      isPasted
        ? await window.crash('python app.py', {}, { rerun: noRerun('None.') })
        : described('The total is wrong with a coupon', window.root),
    );
    await first.settled();
    const { verdict } = await first.send('answerApproval', { run: true });
    expect(verdict).toMatchObject({ outcome, checks: { 1: { title: 'After the fix', status: 'passed' } } });
    await first.review.close();
    const { send } = await window.reopen();
    expect((await send('verifyAgain')).question).toMatchObject({ kind: 'command' });
    expect(await send('answerApproval', { run: true })).toMatchObject({
      stale: false,
      problem: null,
      verdict: { outcome, checks: verdict!.checks.map(({ status }) => ({ status })) },
    });
  });

  test('of a profile measures it again', async () => {
    const verify = vi
      .spyOn(engineInWorker, 'verifyGivenPatch')
      .mockResolvedValueOnce(emptyResult('unverified', 'Not run.'));
    const window = await openWindow({ files: { 'app.py': typo } });
    const recipe = { command: { kind: 'shell', line: 'python app.py' } as const, cwd: window.root, env: {} };
    const failure = makeFailure({ language: 'python', type: 'SlowCode', message: 'It is slow.' });
    const patch = { changes: [{ path: 'app.py', before: typo, after: fixed }] };
    const project = { root: window.root, overlay: new Map() };
    await saveInvestigation({ project, recipe, failure }, { ...emptyResult('verified', 'Faster.'), patch });
    const { send, consent } = await window.reopen();
    await send('verifyAgain');
    await consent('run');
    expect(verify.mock.lastCall).toMatchObject({ 0: { recipe, profile: { kind: 'cpu' } } });
  });
});

describe('permission to run', () => {
  test('that was refused is shown, remembered, and can be given after all', async () => {
    const window = await openWindow({ files: { 'app.py': typo } });
    const capture = await window.crash('python app.py');
    await window.start(capture).consent('skip');
    const { settled, send, consent } = window.start(capture);
    expect(await settled()).toMatchObject({ declinedCommand: 'python app.py', hasModel: false, question: null });
    await send('changeCommand');
    expect(await consent('run')).toMatchObject({ declinedCommand: null, verdict: { outcome: 'verified' } });
  });

  test("is not stored for a typed command that quotes a launch's secret", async () => {
    const window = await openWindow({ files: { 'app.py': typo } });
    const capture = await window.crash('python app.py', { SHOP_TOKEN: 'correct-horse-42' });
    await window.start(capture).consent('skip', 'python app.py correct-horse-42');
    expect(JSON.stringify(window.storage.values)).not.toContain('horse');
  });

  test('is never asked for in an untrusted workspace', async () => {
    const files = {
      'app.py': `import os\n\nif os.getenv("FIRST") is None:\n    open(os.getenv("MARK"), "w")\n${typo}`,
    };
    const window = await openWindow({ files, isTrusted: false });
    const mark = path.join(window.root, 'ran');
    const { failure } = await window.crash('python app.py', { FIRST: '1' });
    const recipe = {
      command: { kind: 'shell', line: 'python app.py' } as const,
      cwd: window.root,
      env: { MARK: mark },
    };
    const view = await window.start({ failure, source: 'text', label: '', rerun: async () => ({ recipe }) }).settled();
    expect(view).toMatchObject({ canSetCommand: false, verdict: { reason: expect.stringMatching(/not trusted/) } });
    expect(existsSync(mark)).toBe(false);
  });

  test("is not needed for the debugger's values, which lose their secrets", async () => {
    const window = await openWindow({ files: { 'app.py': mean } });
    const env = { SHOP_TOKEN: 'correct-horse-42' };
    const values = [
      { scope: 'mean', name: 'scores', value: '[]' },
      { scope: 'mean', name: 'url', value: `'https://shop/?t=${env.SHOP_TOKEN}'` },
    ];
    const { consent, send } = window.start(
      await window.crash('python app.py', {}, { source: 'debugger', values, env }),
    );
    const { recording } = await consent('skip');
    expect(recording?.frames).toMatchObject([{ path: 'app.py', line: 2, variables: { 0: { preview: '[]' } } }]);
    expect(JSON.stringify(recording)).not.toContain(env.SHOP_TOKEN);
    await send('stepIntoCrash');
    expect(window.display.recording).toHaveBeenCalledOnce();
  });
});

test.each([
  ['hang', 'pyton app.py', /^pyton: command not found/, /not found/],
  ['cpu', 'pyton app.py', /^pyton: command not found/, /not found/],
  ['hang', 'python app.py', /reads from the keyboard/, /Name: /],
  ['cpu', 'python app.py', /reads from the keyboard/, /Name: /],
] as const)('measuring (%s) "%s" says why it showed nothing', async (task, line, problem, output) => {
  const window = await openWindow({ files: { 'app.py': 'print(input("Name: "))\n' } });
  const recipe = { command: { kind: 'shell', line } as const, cwd: window.root, env: {} };
  const capture = { ...described('Measure', window.root), rerun: async () => ({ recipe }) };
  const view = await window.start(capture, task).consent('run');
  expect(view.problem?.message).toMatch(problem);
  expect(view.output).toMatch(output);
  expect(view).toMatchObject({ phase: 'stopped', hang: null, profile: null });
  expect(await window.records()).toEqual([]);
});

test('the values at the crash are placed once, so they keep following their lines', async () => {
  const { window, send } = await verifiedTypo();
  await send('verifyAgain');
  expect(window.display.inlineValues).toHaveBeenCalledOnce();
});

test("a Node crash's Before box opens on its error, not on internal frames", async () => {
  const window = await openWindow({ files: { 'app.js': 'const total = 3;\nconsole.log(totl);\n' } });
  const { verdict } = await window.start(await window.crash('node app.js')).consent('run');
  const [{ output, errorLine }] = verdict!.runs;
  expect(output.split('\n')[errorLine!]).toBe('ReferenceError: totl is not defined');
});

test('a record of version 1 opens whole, and looking at it leaves its file as it is', async () => {
  const window = await openWindow({ files: {} });
  const stored = readFileSync(path.join(__dirname, '../cases/history/version-1.json'), 'utf8');
  const text = stored.replaceAll('/srv/shop', window.root);
  writeFiles(process.env.TRACEFIX_STATE_DIR!, { 'history/version-1.json': text });
  const { review } = await window.reopen();
  const { diagnosis, conversation, usage } = JSON.parse(text);
  expect(review.view).toMatchObject({ diagnosis, conversation, usage, verdict: { outcome: 'verified' } });
  await review.close();
  expect(readFileSync(path.join(process.env.TRACEFIX_STATE_DIR!, 'history/version-1.json'), 'utf8')).toBe(text);
});

describe('a bug described in words', () => {
  async function withTest() {
    const edits = [{ path: 'coupon.py', search: 'price * coupon', replace: 'price * (1 - coupon)' }];
    const test = 'from coupon import total\n\n\ndef test_coupon():\n    assert total(200, 0.1) == 180\n';
    const window = await openWindow({
      files: { 'pytest.ini': '[pytest]\n', 'coupon.py': 'def total(price, coupon):\n    return price * coupon\n' },
      replies: [
        toolReply('try_patch', { rootCause: 'The share is not taken off.', confidence: 'certain', edits }),
        JSON.stringify({ test }),
      ],
    });
    const opened = window.start(described('The total is wrong with a coupon', window.root));
    await opened.settled();
    const { verdict, regressionTest } = await opened.send('answerApproval', { run: true });
    expect(verdict).toMatchObject({ outcome: 'unverified', awaitsConfirmation: true });
    return { window, regressionTest, ...opened };
  }

  test('is verified once the user confirms its test, and stays so when it is verified again', async () => {
    const { window, send, review } = await withTest();
    expect((await send('confirmTest')).verdict).toMatchObject({ outcome: 'verified', awaitsConfirmation: false });
    expect(await send('verifyAgain')).toMatchObject({ question: null, verdict: { outcome: 'verified' } });
    await review.close();
    expect(await window.records()).toMatchObject([{ proof: 'tests', regressionTest: { isConfirmed: true } }]);
  });

  test("is verified by the test's own command", async () => {
    const { send, consent, regressionTest } = await withTest();
    await send('changeCommand');
    const { verdict } = await consent('run', `python -m pytest ${regressionTest}`);
    expect(verdict).toMatchObject({ outcome: 'verified', reason: '1 failing test now passes.' });
  });
});
