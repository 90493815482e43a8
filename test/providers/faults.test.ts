import { hostname } from 'node:os';
import { inspect } from 'node:util';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { createEditorModel } from '../../src/editor/model/language-models';
import { choice, event, events } from '../support/model-protocols';
import { errorReply, toolReply, type ScriptedReply } from '../support/scripted-model';
import { editorApi } from './editor-api';
import { type Api, apis, errorOf, httpApis, key, never, request, serve, tools } from './serve';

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

// The waits between tries are recorded, and skipped up to 10 s.
const waits = vi.hoisted((): number[] => []);
vi.mock('node:timers/promises', async (original) => {
  const real = await original<typeof import('node:timers/promises')>();
  const setTimeout = (ms: number, value: unknown, options: object) => {
    waits.push(ms);
    return real.setTimeout(ms > 10_000 ? ms : 0, value, options);
  };
  return { ...real, setTimeout };
});

afterEach(() => {
  waits.length = 0;
  vi.useRealTimers();
  vi.restoreAllMocks();
});

describe.each(httpApis)('%s', (api) => {
  it.each(faults)('explains %s, without the key and without printing', async (_name, reply, code, words) => {
    const printed = (['log', 'warn', 'error'] as const).map((method) => vi.spyOn(console, method));
    const { ask, server } = await serve(api, [reply, reply, reply]);
    const error = await errorOf(ask());
    expect(error.code).toBe(code);
    expect(`${error.message} ${error.nextStep}`).toMatch(words);
    expect(inspect(error, { depth: 9 })).not.toContain(key);
    expect(error.message).not.toMatch(/\p{Cc}/u);
    expect(server.requests).toHaveLength(['model-server', 'model-stream-cut'].includes(code) ? 3 : 1);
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

  it.each<[string, ScriptedReply, number]>([
    ['a 500', errorReply(500, 'Internal error'), 500],
    ['a 409', errorReply(409, 'Lock timed out'), 500],
    ["a gateway's 520", { status: 520, ...html }, 500],
    ['x-should-retry', errorReply(400, 'Not now', undefined, { 'x-should-retry': 'true' }), 500],
    ['retry-after-ms', errorReply(429, 'Slow down', undefined, { 'retry-after-ms': '250', 'retry-after': '1' }), 250],
    ['a hang-up before the headers', { status: 200, hangUp: true }, 500],
    ['a dropped connection', { text: 'Half a rep', fault: 'drop' }, 500],
  ])('spends one retry on %s', async (_name, reply, waitMs) => {
    const { ask, server } = await serve(api, [reply, 'Whole']);
    expect((await ask()).text).toBe('Whole');
    expect(server.requests).toHaveLength(2);
    expect(waits).toEqual([waitMs]);
  });

  it('tries again to connect to a server that has answered before', async () => {
    const { ask, server } = await serve(api, ['A']);
    await ask();
    await server.close();
    expect((await errorOf(ask())).code).toBe('model-unreachable');
    expect(waits).toEqual([500, 2000]);
  });

  it('does not retry against the advice of the server', async () => {
    const { ask } = await serve(api, [errorReply(500, 'Broken', undefined, { 'x-should-retry': 'false' }), 'A']);
    expect((await errorOf(ask())).code).toBe('model-server');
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
  it('starts the shown text afresh when a stream fails', async () => {
    const { ask } = await serve(api, [{ text: 'Half', error: 'the runner died' }, 'Whole']);
    const shown: string[] = [];
    expect((await ask({ onText: (text) => shown.push(text) })).text).toBe('Whole');
    expect(shown.at(-1)).toBe('Whole');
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

const unparsed = `error parsing tool call: raw='{"search":"raise invalid_api_key"', err=unexpected end of JSON input`;

it.each<[string, Api, ScriptedReply]>([
  ["Ollama's 500", 'ollama', errorReply(500, unparsed)],
  ["Ollama's error line", 'ollama', { thinking: 'Hmm', error: unparsed }],
  ["Groq's 400", 'chat', errorReply(400, 'Failed to call a function.', 'tool_use_failed')],
  ["Gemini's finish reason", 'chat', events(choice({}, 'function_call_filter: MALFORMED_FUNCTION_CALL'))],
  [
    "Anthropic's stop reason",
    'anthropic',
    events(
      event('content_block_start', { content_block: { type: 'tool_use', id: 'a', name: 'read' } }),
      event('message_delta', { delta: { stop_reason: 'schema_enforcement_failed' } }),
    ),
  ],
])('asks again after a malformed call, told by %s', async (_name, api, reply) => {
  const { ask, server } = await serve(api, [reply, toolReply('list'), reply, reply, reply]);
  expect((await ask({ tools })).toolCalls).toMatchObject([{ name: 'list' }]);
  expect(JSON.stringify(server.requests[1]!.body).includes('"temperature":0.8')).toBe(api !== 'anthropic');
  expect((await errorOf(ask({ tools }))).code).toBe('model-bad-reply');
});

it.each([
  { message: 'Quota exceeded.', details: [{ '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: '8s' }] },
  { message: 'You exceeded your current quota.\nPlease retry in 8.0s.' },
])("waits as long as the body of Gemini's error says (%#)", async (error) => {
  const body = [{ error: { code: 429, status: 'RESOURCE_EXHAUSTED', ...error } }];
  const { ask } = await serve('chat', [{ status: 429, body }, 'A'], { provider: 'gemini' });
  expect((await ask()).text).toBe('A');
  expect(waits).toEqual([8000]);
});

it("retries Copilot's rate limit", async () => {
  const sendRequest = vi.fn(() => Promise.reject(Object.assign(new Error('Slow down.'), { name: 'ChatRateLimited' })));
  const api = editorApi(async () => [{ vendor: 'copilot', id: 'm', maxInputTokens: 5000, sendRequest }]);
  const model = createEditorModel(api, { provider: 'vscode' });
  expect((await errorOf(model.complete(request, never))).code).toBe('model-rate-limit');
  expect(sendRequest).toHaveBeenCalledTimes(3);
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
