import { hostname } from 'node:os';
import { inspect } from 'node:util';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { errorReply, type ScriptedReply } from '../support/scripted-model';
import { apis, errorOf, httpApis, key, never, serve } from './serve';

const html = { body: '<!doctype html><title>Sign in</title>', headers: { 'content-type': 'text/html' } };
const limited = (seconds: string) => errorReply(429, 'Slow down.', 'rate_limit_exceeded', { 'retry-after': seconds });

const faults: [string, ScriptedReply, string, RegExp][] = [
  ['spent quota', errorReply(429, 'You exceeded your quota.', 'insufficient_quota'), 'model-quota', /quota.*billing/],
  ['no credit', errorReply(402, 'Pay up.'), 'model-quota', /credit/],
  ['a long rate limit', limited('90'), 'model-rate-limit', /Wait 90 seconds/],
  ['a key without access', errorReply(403, `${key} is not allowed`), 'config-key', /API key/],
  ['overflow', errorReply(400, 'Too long.', 'context_length_exceeded'), 'model-overflow', /too long/],
  ["Ollama's overflow", errorReply(400, 'the input length exceeds the context length'), 'model-overflow', /too long/],
  ['a filtered prompt', errorReply(400, 'Filtered.', 'content_filter'), 'model-refusal', /refused/],
  ['a crash', errorReply(500, `out of memory\nfor \u001b[31m${key}`), 'model-server', /out of memory for/],
  ['a wrong path', { status: 404, body: '404 page not found' }, 'config-url', /--base-url.*tracefix\.baseUrl/],
  ['a redirect', { status: 307, headers: { location: '/moved?token=1' } }, 'config-url', /redirects to \/moved,/],
  ['an HTML page', { status: 200, ...html }, 'model-malformed', /HTML/],
  ['an HTML error', { status: 500, ...html }, 'model-server', /a web page/],
  [
    'garbage',
    { status: 200, body: 'event: message_start\ndata: }{\n\n', headers: { 'content-type': 'text/event-stream' } },
    'model-malformed',
    /malformed/,
  ],
  ['a stream that closes early', { text: 'Half a rep', fault: 'close' }, 'model-stream-cut', /cut off/],
  ['a dropped connection', { text: 'Half a rep', fault: 'drop' }, 'model-stream-cut', /cut off/],
  ['an error within the stream', { text: 'Half', error: 'the runner died' }, 'model-server', /the runner died/],
];

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

describe.each(httpApis)('%s', (api) => {
  it.each(faults)('explains %s, without the key and without printing', async (_name, reply, code, words) => {
    const printed = (['log', 'warn', 'error'] as const).map((method) => vi.spyOn(console, method));
    const { ask, server } = await serve(api, [reply]);
    const error = await errorOf(ask());
    expect(error.code).toBe(code);
    expect(`${error.message} ${error.nextStep}`).toMatch(words);
    expect(inspect(error, { depth: 9 })).not.toContain(key);
    expect(error.message).not.toMatch(/\p{Cc}/u);
    expect(server.requests).toHaveLength(1);
    for (const spy of printed) expect(spy).not.toHaveBeenCalled();
  });

  it('says which machine localhost is when no server runs', async () => {
    const { ask, server } = await serve(api, []);
    await server.close();
    const error = await errorOf(ask());
    expect(error.code).toBe('model-unreachable');
    expect(error.message).toContain(server.url);
    expect(error.message).toContain(`localhost is ${hostname()}`);
    expect(error.nextStep).toMatch(/^Start/);
  });

  it('explains a wrong key that the server quotes', async () => {
    const { ask } = await serve(api, [], {}, { apiKey: 'another' });
    const error = await errorOf(ask());
    expect(error).toMatchObject({ code: 'config-key', message: expect.stringContaining('did not accept') });
    expect(inspect(error)).not.toContain(key.slice(-6));
  });

  it('names the models that a server has when one is missing', async () => {
    const { ask } = await serve(api, [], { model: 'codr' }, { models: ['coder', 'chat'] });
    const error = await errorOf(ask());
    expect(error.code).toBe('config-model');
    expect(error.message).toMatch(/"codr" was not found.*chat, coder/);
    expect(error.nextStep.includes('ollama pull codr')).toBe(api === 'ollama');
  });

  it('waits out a short rate limit or a busy server, twice at most', async () => {
    const busy = { status: 503, headers: { 'retry-after': '0' } };
    const { ask, server } = await serve(api, [limited('0'), busy, 'A', ...Array(5).fill(limited('0'))]);
    expect((await ask()).text).toBe('A');
    expect((await errorOf(ask())).code).toBe('model-rate-limit');
    expect(server.requests).toHaveLength(6);
  });
});

describe.each(apis)('%s', (api) => {
  it('does not repeat a request whose text has been shown', async () => {
    const { ask, server } = await serve(api, [{ text: 'Half', error: 'overloaded' }, 'A']);
    expect((await errorOf(ask())).code).toBe('model-server');
    expect(server.requests).toHaveLength(1);
  });

  it.each<readonly [string, ScriptedReply]>([
    ['before the headers', () => new Promise<never>(() => undefined)],
    ['within the stream', { text: 'Half', fault: 'stall' } as const],
    ...(api === 'editor' ? [] : [['while it waits to retry', limited('29')] as const]),
  ])('cancels %s, with the reason, and hangs up', async (_name, reply) => {
    const { ask, server } = await serve(api, [reply, 'never sent']);
    const controller = new AbortController();
    const reason = new Error('Cancelled.');
    const outcome = ask({}, controller.signal).catch((error: unknown) => error);
    await vi.waitUntil(() => server.requests[0], { interval: 10, timeout: 30_000 });
    await new Promise((resolve) => setTimeout(resolve, 30));
    // With the clock stopped, only the signal can end the call.
    vi.useFakeTimers({ toFake: ['setTimeout'] });
    controller.abort(reason);
    expect(await outcome).toBe(reason);
    await server.requests[0]!.closed;
    expect(server.requests).toHaveLength(1);
  });

  it('gives up on a silent server at the configured limit', async () => {
    const { ask } = await serve(api, [{ fault: 'stall' }], { stallMs: 100 });
    expect(await errorOf(ask())).toMatchObject({ code: 'model-stalled', message: expect.stringContaining('0.1 s') });
  });

  it('waits over 300 s for the first token, and 120 s for a later one', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    const slow = (reply: ScriptedReply & object) => async () => {
      await vi.advanceTimersByTimeAsync(590_000);
      return reply as { text: string };
    };
    const { ask } = await serve(api, [slow({ text: 'Late' }), slow({ text: 'Half', fault: 'stall' })]);
    expect((await ask()).text).toBe('Late');
    const error = await errorOf(ask({ onText: () => vi.advanceTimersByTime(120_000) }));
    expect(error).toMatchObject({ code: 'model-stalled', message: expect.stringContaining('120 s') });
  });
});

it.each(['chat', 'responses', 'anthropic'] as const)('reports a refusal from %s', async (api) => {
  const { ask } = await serve(api, [{ refusal: 'I cannot help with that.' }]);
  expect(await errorOf(ask())).toMatchObject({
    code: 'model-refusal',
    message: expect.stringContaining('cannot help'),
  });
});

it.each(['ollama', 'chat'] as const)('says that %s needs a key when none was given', async (api) => {
  const { ask } = await serve(api, [], { apiKey: undefined }, { apiKey: key });
  const error = await errorOf(ask());
  expect(error.message).toContain('needs an API key');
  expect(error.nextStep).toMatch(/TRACEFIX_API_KEY.*editor/);
});

it('reads an error that comes with status 200', async () => {
  const { ask } = await serve('chat', [{ status: 200, body: { error: { code: 402, message: 'No funds' } } }]);
  expect((await errorOf(ask())).code).toBe('model-quota');
});

it("refuses an Ollama stream with a broken line, which would leave a hole in the reply's text", async () => {
  const body = '{"message":{"content":"a"}}\n{"message":{"cont\n{"done":true}\n';
  const { ask } = await serve('ollama', [{ status: 200, body }]);
  expect((await errorOf(ask())).code).toBe('model-malformed');
});

it.each([
  { message: "This model's maximum context length is 4096 tokens. However, you requested 9000." },
  { message: 'prompt is too long: 9000 tokens > 4096 maximum' },
  { message: 'The input token count (9000) exceeds the maximum number of tokens allowed (4096).' },
  { message: 'Too large', type: 'exceed_context_size_error', n_ctx: 4096 },
])('learns the real context size from an overflow (%#)', async (error) => {
  const { ask, model } = await serve('chat', [{ status: 400, body: { error } }]);
  expect((await errorOf(ask())).code).toBe('model-overflow');
  expect(await model.contextTokens(never)).toBe(4096);
});
