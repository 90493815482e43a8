import { once } from 'node:events';
import { MessageChannel } from 'node:worker_threads';
import { expect, onTestFinished, test, vi } from 'vitest';
import { TracefixError } from '../../src/system/errors';
import { ThreadCalls } from '../../src/system/thread-calls';

function connect(main) {
  const { port1, port2 } = new MessageChannel();
  onTestFinished(() => port1.close());
  new ThreadCalls(port2, main);
  return new ThreadCalls(port1);
}

test('data is copied whole, even where it looks like a lent function', async () => {
  const shared = { id: 2, isSignal: false, constructor: 'text' };
  const data = { a: shared, b: shared, files: new Map([['x', null]]), list: [undefined, null, NaN], empty: {} };
  const calls = connect((given) => [given, given.a === given.b]);
  expect(await calls.call([data, () => 0])).toStrictEqual([data, true]);
});

test('a function deep in the arguments can be called, and can be given one in turn', async () => {
  const complete = async ({ onText }) => `${await onText('half')} and whole`;
  const calls = connect(({ models }) => models[0].complete({ onText: (text: string) => text.toUpperCase() }));
  expect(await calls.call([{ models: [{ complete }] }])).toBe('HALF and whole');
});

test('a function is not called once its call has ended', async () => {
  let kept: () => Promise<unknown>;
  const emit = vi.fn();
  await connect((given) => void (kept = given)).call([emit]);
  await kept!();
  expect(emit).not.toHaveBeenCalled();
});

test('errors keep their code and next step, or their stack', async () => {
  const calls = connect((fail) => fail());
  const ours = await calls
    .call([() => Promise.reject(new TracefixError('code', 'No.', 'Try.'))])
    .catch((error) => error);
  expect(ours).toBeInstanceOf(TracefixError);
  expect(ours).toMatchObject({ code: 'code', message: 'No.', nextStep: 'Try.' });
  const other = new RangeError('Deep', { cause: () => 'not for copying' });
  await expect(calls.call([() => Promise.reject(other)])).rejects.toMatchObject({
    message: 'Deep',
    stack: other.stack,
  });
});

test('an answer that cannot be copied is an error', async () => {
  await expect(connect(() => () => 0).call([])).rejects.toThrow('could not be cloned');
});

test("a cancel reaches the other end, and the call fails with the signal's reason", async () => {
  const cancel = new AbortController();
  const main = vi.fn(async (signal) => {
    cancel.abort('Enough');
    await once(signal, 'abort');
    signal.throwIfAborted();
  });
  const calls = connect(main);
  await expect(calls.call([cancel.signal])).rejects.toBe('Enough');
  await expect(calls.call([cancel.signal])).rejects.toBe('Enough');
  expect(main).toHaveBeenCalledOnce();
});

test('when the other end is gone, calls to it fail and its own are cancelled', async () => {
  const calls = connect((ask) => ask(new AbortController().signal));
  let asked: AbortSignal;
  const ask = (signal: AbortSignal) => ((asked = signal), calls.close(new Error('Gone')));
  await expect(calls.call([ask])).rejects.toThrow('Gone');
  expect(asked!.aborted).toBe(true);
});
