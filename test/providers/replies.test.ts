import { afterEach, describe, expect, it, vi } from 'vitest';
import { createModel } from '../../src/providers';
import { errorReply, startScriptedModel } from '../support/scripted-model';
import { apis, errorOf, httpApis, key, never, request, serve } from './serve';

const schema = { type: 'object', properties: {} };

afterEach(() => vi.unstubAllEnvs());

describe.each(apis)('%s', (api) => {
  it('streams the text, without the thinking, and reports usage', async () => {
    const text = 'Die Liste ist leer: 空のリスト 🙂, so len() is 0.';
    const { ask } = await serve(api, [{ thinking: 'Let me see.', text }]);
    const pieces: string[] = [];
    const reply = await ask({ onText: (piece) => pieces.push(piece) });
    expect(reply).toMatchObject({ text, cut: false, inputTokens: api === 'editor' ? 2 : 1 });
    expect(reply.outputTokens).toBeGreaterThan(1);
    expect(pieces.length).toBeGreaterThan(1);
    expect(pieces.at(-1)).toBe(text);
  });

  it('marks a reply that hit the token limit, even an empty one', async () => {
    const { ask } = await serve(api, [
      { text: '{"edi', cut: true },
      { thinking: 'Hmm', cut: true },
    ]);
    expect(await ask()).toMatchObject({ text: '{"edi', cut: true });
    expect(await ask()).toMatchObject({ text: '', cut: true });
  });

  it('ends a reply from a server that ignores the token limit', async () => {
    const { ask, server } = await serve(api, [{ text: 'again '.repeat(500), fault: 'stall' }]);
    expect((await ask({ maxOutputTokens: 10 })).cut).toBe(true);
    await server.requests[0]!.closed;
  });

  it("uses the server's only model when none is named", async () => {
    const { ask, model, server } = await serve(api, ['Yes.'], { model: '' }, { models: ['only'] });
    await ask();
    expect(server.requests[0]!.body.model).toBe('only');
    expect(model.label).toMatch(/: (test\/)?only$/);
  });

  it.each([
    [['b', 'a'], /has several: (test\/)?a, (test\/)?b\./],
    [[], /lists none|offers no model/],
  ])('asks for a choice when the server has %j', async (models, words) => {
    const { ask } = await serve(api, [], { model: undefined }, { models });
    expect(await errorOf(ask())).toMatchObject({ code: 'config-model', message: expect.stringMatching(words) });
  });
});

describe.each(httpApis)('%s', (api) => {
  it("sends the host's key and nothing from the environment", async () => {
    for (const name of ['API_KEY', 'ADMIN_KEY', 'ORG_ID', 'PROJECT_ID']) vi.stubEnv(`OPENAI_${name}`, 'implicit');
    vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'X-Team: implicit\nAuthorization: Bearer implicit');
    for (const name of ['OLLAMA_API_KEY', 'ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN']) vi.stubEnv(name, 'implicit');
    vi.stubEnv('ANTHROPIC_CUSTOM_HEADERS', 'X-Team: implicit');
    const { ask, server } = await serve(api, ['Yes.']);
    await ask();
    const { authorization, 'x-api-key': apiKey } = server.requests[0]!.headers;
    expect([authorization, apiKey]).toEqual(api === 'anthropic' ? [undefined, key] : [`Bearer ${key}`, undefined]);
    expect(JSON.stringify([server.requests, server.lookUps])).not.toContain('implicit');
  });

  it('drops a schema that the server rejects, and remembers', async () => {
    const { ask, server } = await serve(api, [errorReply(400, 'json_schema is not supported', 'invalid'), 'A', 'B']);
    expect((await ask({ schema })).text).toBe('A');
    expect((await ask({ schema })).text).toBe('B');
    const withSchema = server.requests.map(({ body }) => JSON.stringify(body).includes('properties'));
    expect(withSchema).toEqual([true, false, false]);
  });
});

describe('ollama', () => {
  it('sets one context size for every request, and forbids silent truncation', async () => {
    const { ask, model, server } = await serve('ollama', ['A', 'B'], {}, { contextTokens: 131_072 });
    await ask();
    await ask({ messages: [{ role: 'user', content: 'word '.repeat(12_000) }], maxOutputTokens: 900 });
    expect(await model.contextTokens(never)).toBe(16_384);
    for (const { path, body } of server.requests) {
      expect(path).toBe('/api/chat');
      expect(body).toMatchObject({ truncate: false, shift: false, think: false, options: { num_ctx: 16_384 } });
    }
    expect(server.lookUps.map(({ path }) => path)).toEqual(['/api/show']);
  });

  it("keeps to a small model's own context", async () => {
    const { ask, server } = await serve('ollama', ['A'], {}, { contextTokens: 4096 });
    await ask();
    expect(server.requests[0]!.body.options).toMatchObject({ num_ctx: 4096, num_predict: 100 });
  });

  it('works through a gateway with no details route', async () => {
    const { ask } = await serve('ollama', ['A'], {}, { routes: { '/api/show': { status: 404 } } });
    expect((await ask()).text).toBe('A');
  });
});

describe('chat completions', () => {
  it('sends no key when it has none, whatever the environment holds', async () => {
    vi.stubEnv('OPENAI_API_KEY', 'implicit');
    const { ask, server } = await serve('chat', ['A'], { provider: 'openai', apiKey: undefined });
    await ask();
    expect(server.requests[0]!.path).toBe('/v1/chat/completions');
    expect(server.requests[0]!.headers.authorization).toBeUndefined();
  });

  it('gives up options one by one as the server names them', async () => {
    const { ask, server } = await serve('chat', [
      errorReply(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.", 'unsupported'),
      errorReply(400, "'temperature' does not support 0.2 with this model.", 'unsupported'),
      { status: 422, body: { detail: [{ loc: ['body', 'stream_options'], msg: 'Extra inputs are not permitted' }] } },
      'A',
    ]);
    expect((await ask({ schema })).text).toBe('A');
    expect(Object.keys(server.requests[3]!.body).sort()).toEqual([
      'max_completion_tokens',
      'messages',
      'model',
      'response_format',
      'stream',
    ]);
  });

  it('tries once without the schema after an unexplained 400, then reports it', async () => {
    const { ask, server } = await serve('chat', Array(5).fill(errorReply(400, 'Bad request')));
    expect((await errorOf(ask({ schema }))).message).toContain('Bad request');
    expect(server.requests).toHaveLength(2);
  });

  it('accepts a whole reply from a server that does not stream, and estimates its usage', async () => {
    const { ask } = await serve('chat', [{ status: 200, body: { choices: [{ message: { content: 'Whole' } }] } }]);
    expect(await ask()).toEqual({ text: 'Whole', cut: false, inputTokens: 2, outputTokens: 2 });
  });

  it('finds an answer that was filed under reasoning', async () => {
    const { ask } = await serve('chat', [{ thinking: '{"a": 1}' }]);
    expect((await ask()).text).toBe('{"a": 1}');
  });

  it.each([
    [{ '/v1/models': { status: 200, body: { data: [{ id: 'scripted', max_model_len: 6000 }] } } }, 6000],
    [
      {
        '/v1/models': { status: 200, body: { data: [{ id: 'x.gguf', owned_by: 'llamacpp' }] } },
        '/props': { status: 200, body: { default_generation_settings: { n_ctx: 3072 } } },
      },
      3072,
    ],
    [{ '/v1/models': { status: 404 } }, 32_768],
  ])('learns the context size where the server tells it (%#)', async (routes, tokens) => {
    const { model } = await serve('chat', [], {}, { routes });
    expect(await model.contextTokens(never)).toBe(tokens);
  });
});

it('asks OpenAI not to store the response', async () => {
  const { ask, server } = await serve('responses', ['A']);
  await ask({ schema });
  expect(server.requests[0]).toMatchObject({
    path: '/v1/responses',
    body: { store: false, max_output_tokens: 100, text: { format: { type: 'json_schema', strict: true } } },
  });
});

describe('settings', () => {
  it('has no model for none', () => {
    expect(createModel({ provider: 'none' })).toBeNull();
  });

  it.each([
    ['ollama', '/'],
    ['ollama', '/v1'],
    ['compatible', '/v1/'],
    ['anthropic', '/v1'],
    ['anthropic', '/v1/messages'],
    ['compatible', '/v1/chat/completions'],
  ] as const)('accepts an address of %s that ends in %s', async (provider, ending) => {
    const server = await startScriptedModel(['A'], { models: ['b', 'a'] });
    try {
      const settings = { provider, baseUrl: server.url + ending, model: 'a' };
      expect(await createModel(settings)!.models(never)).toEqual(['a', 'b']);
      expect((await createModel(settings)!.complete(request, never)).text).toBe('A');
    } finally {
      await server.close();
    }
  });

  it.each([
    [{ provider: 'compatible' }, 'config-url'],
    [{ provider: 'compatible', baseUrl: key }, 'config-url'],
    [{ provider: 'ollama', baseUrl: 'ftp://127.0.0.1' }, 'config-url'],
    [{ provider: 'ollama', baseUrl: 'http://' }, 'config-url'],
    [{ provider: 'ollama', baseUrl: `http://me:${key}@127.0.0.1` }, 'config-url'],
    [{ provider: 'compatible', baseUrl: `http://127.0.0.1/v1?key=${key}` }, 'config-url'],
    [{ provider: 'openai', apiKey: ' ' }, 'config-key'],
    [{ provider: 'anthropic' }, 'config-key'],
    [{ provider: 'gemini' }, 'config-key'],
    [{ provider: 'azure', apiKey: key }, 'config-url'],
    [{ provider: 'openai', apiKey: `${key}\nmore` }, 'config-key'],
    [{ provider: 'ollama', stallMs: 0 }, 'config-stall'],
    [{ provider: 'toString' as 'none' }, 'config-provider'],
  ] as const)('refuses %j before anything is sent', async (settings, code) => {
    const error = await errorOf(() => createModel(settings));
    expect(error.code).toBe(code);
    expect(error.message + error.nextStep).not.toContain(key);
  });
});
