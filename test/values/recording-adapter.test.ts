import type { DebugProtocol } from '@vscode/debugprotocol';
import { expect, it } from 'vitest';
import { RecordingAdapter } from '../../src/debugger/recordings/adapter';
import { withPreview } from '../../src/debugger/recordings/previews';
import type { OpenRecording } from '../../src/debugger/recordings/views';
import type { Recording } from '../../src/failures/recording';

const number = (name: string, preview: string, key?: string) => ({ name, type: 'int', preview, key });
const items = withPreview({
  name: 'items',
  type: 'list',
  kind: 'sequence',
  size: 3,
  children: [number('0', '7'), number('1', '8')],
});
const order = withPreview({ name: 'order', type: 'Order', kind: 'object', size: 1, children: [items] });
const rates = withPreview({
  ...{ name: 'rates', type: 'dict', kind: 'mapping', size: 3, outer: true, keys: ['1', 'late'] },
  children: [number('1', '10', "'1'"), number('1', '20', '1')],
});
const recording: Recording = {
  type: 'ValueError',
  message: 'no rate',
  frames: [
    { path: 'main.py', line: 2, function: '<module>', variables: [number('count', '1')] },
    { path: 'shop/cart.py', line: 5, function: 'total', variables: [order, number('index', '1'), rates] },
  ],
  causes: [
    {
      type: 'KeyError',
      message: "'usd'",
      frames: [{ path: 'shop/cart.py', line: 3, function: 'rate', variables: [] }],
    },
  ],
  sources: { 'main.py': 'main', 'shop/cart.py': 'as it was' },
};

async function open(opened: OpenRecording | null = { recording, root: '/project', unchanged: new Set(['main.py']) }) {
  const adapter = new RecordingAdapter(() => opened ?? undefined);
  const events: DebugProtocol.Event[] = [];
  const waiting = new Map<number, (response: DebugProtocol.Response) => void>();
  adapter.onDidSendMessage((sent) => {
    const message = sent as DebugProtocol.Response & DebugProtocol.Event;
    if (message.type === 'event') events.push(message);
    else waiting.get(message.request_seq)?.(message);
  });
  const send = (command: string, given: object = {}) =>
    new Promise<DebugProtocol.Response>((resolve) => {
      const request = { seq: waiting.size + 1, type: 'request', command, arguments: given };
      waiting.set(request.seq, resolve);
      adapter.handleMessage(request);
    });
  const ask = async (command: string, given?: object) => (await send(command, given)).body;
  await send('initialize', {
    adapterID: 'tracefix-replay',
    pathFormat: 'path',
    linesStartAt1: true,
    columnsStartAt1: true,
  });
  const [launch] = await Promise.all([send('launch'), send('configurationDone')]);
  const stack = async (): Promise<DebugProtocol.StackFrame[]> => (await ask('stackTrace', { threadId: 1 })).stackFrames;
  return { events, launch, send, ask, stack };
}

it('stops once at the exception, with the stack, the causes and the source as it was', async () => {
  const { events, ask, stack } = await open();
  expect(events.filter(({ event }) => event === 'stopped').map(({ body }) => body.reason)).toEqual(['exception']);
  const frames = await stack();
  expect(frames.map(({ name, line }) => `${name}:${line}`)).toEqual([
    'total:5',
    '<module>:2',
    "Caused by KeyError: 'usd':0",
    'rate:3',
  ]);
  expect(await ask('source', { source: frames[0]?.source })).toEqual({ content: 'as it was' });
  expect(frames[1]?.source).toEqual({ name: 'main.py', path: '/project/main.py' });
  expect(await ask('exceptionInfo')).toMatchObject({ exceptionId: 'ValueError', description: 'no rate' });
});

it('unfolds scopes and variables, and says what was not recorded', async () => {
  const { ask } = await open();
  const under = async ({ variablesReference }: { variablesReference: number }) =>
    (await ask('variables', { variablesReference })).variables;
  const { scopes } = await ask('scopes', { frameId: 1 });
  const [list] = await under((await under(scopes[0]))[0]);
  expect(await under(list)).toMatchObject([
    { name: '0', value: '7', evaluateName: 'order.items[0]', variablesReference: 0 },
    { name: '1', value: '8' },
    { value: '1 more, not recorded' },
  ]);
  expect(await under((await under(scopes[1]))[0])).toMatchObject([
    { name: "'1'" },
    { name: '1' },
    { name: 'late', value: '<not recorded>' },
  ]);
});

it.each([
  ['order.items[0]', '7'],
  ['order?.items[index]', '8'],
  ['order.items[-2]', '8'],
  ['len(order.items)', '3'],
  ['order.items.length', '3'],
  ['rates["1"]', '10'],
  ['rates[1]', '20'],
  ["rates.get('1')", '10'],
  ['order.items[2]', undefined],
  ['order.items.pop()', undefined],
  ['count', undefined],
  ['index + 1', undefined],
  ['', undefined],
])('evaluates %j to %s', async (expression, result) => {
  const response = await (await open()).send('evaluate', { expression, frameId: 1, context: 'hover' });
  expect([response.success, response.body.result]).toEqual([result !== undefined, result]);
});

it('steps between frames, stays paused at either end, and ends on continue', async () => {
  const { events, send, stack } = await open();
  const tops = [];
  for (const command of ['stepIn', 'stepOut', 'next', 'next', 'stepIn', 'restart']) {
    events.length = 0;
    await send(command, { threadId: 1 });
    expect(events.at(-1)?.event).toBe('stopped');
    tops.push((await stack())[0]?.name);
  }
  expect(tops).toEqual(['total', '<module>', 'rate', 'rate', '<module>', 'total']);
  await send('continue', { threadId: 1 });
  expect(events.at(-1)?.event).toBe('terminated');
  expect((await send('disconnect')).success).toBe(true);
});

it('refuses an unknown recording, frame, variable or source', async () => {
  expect((await open(null)).launch).toMatchObject({ success: false, message: expect.stringContaining('no recording') });
  const { send } = await open();
  const unknown = { frameId: 99, variablesReference: 99, sourceReference: 99 };
  for (const command of ['scopes', 'variables', 'source']) expect((await send(command, unknown)).success).toBe(false);
});
