import { expect, onTestFinished, test, vi } from 'vitest';
import { showingWaits } from '../../src/editor/review/waiting';
import { emptyResult, type Engine } from '../../src/engine/api';
import { engineInWorker } from '../../src/engine/api/in-worker';
import { makeFailure } from '../../src/failures';
import { createRedactor } from '../../src/system/redaction';
import { makeFolder } from '../support/folders';
import { errorReply, toolReply } from '../support/scripted-model';
import { analysis, investigateShop, tryRightFix, wrongFix } from './shop';

/** As the editor calls it, with a model that is a plain object. */
const engine: Pick<Engine, 'investigate'> = {
  investigate: (request, { model, ...ports }, signal) =>
    engineInWorker.investigate(request, { ...ports, model: model && showingWaits(model, 0, () => {}) }, signal),
};

test("the worker asks the host's model and its user, and reports in order", async () => {
  const askUser = vi.fn(async () => 'A percentage.');
  const replies = [analysis, wrongFix, toolReply('ask_user', { question: 'What is 10?' }), tryRightFix()];
  const request = { budget: { attempts: 1 } };
  const { result, events, requests } = await investigateShop(replies, { engine, request, ports: { askUser } });
  expect(result.outcome).toBe('verified');
  expect(askUser).toHaveBeenCalledWith('What is 10?');
  expect(requests.at(-1)!.text).toContain('A percentage.');
  const outcomes = events.flatMap((event) => (event.kind === 'judged' ? event.verdict.outcome : []));
  expect(outcomes).toEqual(['refuted', 'verified']);
});

test("a model's refusal keeps its code and its next step", async () => {
  const replies = [errorReply(401, 'Bad key')];
  const [{ result: here }, { result: there }] = [
    await investigateShop(replies),
    await investigateShop(replies, { engine }),
  ];
  expect(there.problem).toMatchObject({ code: here.problem!.code, nextStep: here.problem!.nextStep });
});

test('a job that does not answer a cancel is ended, and the next job gets a new thread', async () => {
  const root = makeFolder({ 'main.js': 'throw new Error("no")\n' });
  const failure = makeFailure({ language: 'unknown', type: null, message: 'It fails.', text: 'It fails.' });
  const request = { project: { root, overlay: new Map() }, recipe: null, failure };
  const cancel = new AbortController();
  const deaf = {
    label: 'deaf',
    complete: vi.fn(),
    contextTokens: () => (cancel.abort('Stop'), new Promise<number>(() => {})),
  };
  await expect(engine.investigate(request, { model: deaf }, cancel.signal)).rejects.toBe('Stop');
  expect(await engine.investigate(request, {}, new AbortController().signal)).toMatchObject({ outcome: 'no-fix' });
});

/** Only the code says that the value is a password, and the failure prints it bare. */
function bareSecret() {
  const secret = 'blue-staple-77';
  const login = `server.login("kim", "${secret}")`;
  const root = makeFolder({ 'mail.py': `def send(server):\n    ${login}\n    server.quit()\n` });
  const frames = [{ file: `${root}/mail.py`, line: 3, function: 'send', library: false }];
  const failure = makeFailure({ language: 'python', type: 'OSError', message: `${secret} was refused`, frames });
  return { secret, login, root, request: { project: { root, overlay: new Map() }, recipe: null, failure } };
}

test('a secret that the worker found in the code stays hidden on the host, and in the next worker', async () => {
  const { secret, root, request } = bareSecret();
  expect((await createRedactor({ root })).redact(secret)).toBe(secret);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const result = await engine.investigate(request, {}, new AbortController().signal);
  expect(JSON.stringify(await engineInWorker.saveInvestigation(request, result))).not.toContain(secret);
  // The idle worker ends.
  vi.runAllTimers();
  expect(JSON.stringify(await engineInWorker.saveInvestigation(request, result))).not.toContain(secret);
  expect((await createRedactor({ root })).redact(secret)).not.toBe(secret);
});

test('a secret that the host found is hidden by the worker', async () => {
  const { secret, login, root, request } = bareSecret();
  (await createRedactor({ root })).redact(login);
  const record = await engineInWorker.saveInvestigation(request, emptyResult('no-fix', 'None.'));
  expect(JSON.stringify(record)).not.toContain(secret);
});

test('a cancelled program that ignores Ctrl+C is gone when its job ends', async () => {
  const program = `import os, signal, time
signal.signal(signal.SIGINT, signal.SIG_IGN)
print(os.getpid(), flush=True)
time.sleep(60)`;
  const root = makeFolder({ 'main.py': program });
  const recipe = { command: { kind: 'argv', argv: ['python3', 'main.py'] }, cwd: root, env: {} } as const;
  const cancel = new AbortController();
  const options = { root, timeoutMs: 60_000, onOutput: (text: string) => cancel.abort(Number(text)) };
  await expect(engineInWorker.findHang(recipe, options, cancel.signal)).rejects.toBeGreaterThan(0);
  // A zombie would still take the signal.
  expect(() => process.kill(cancel.signal.reason, 0)).toThrow('ESRCH');
});
