import { describe, expect, it, vi } from 'vitest';
import { createEditorModel } from '../../src/editor/model/language-models';
import { createModel, type Message, type ProviderName, pullModel, type PullProgress } from '../../src/providers';
import { scriptedModel } from '../support/model';
import { choice, data, event, events } from '../support/model-protocols';
import { errorReply, type RawReply, type ScriptedReply } from '../support/scripted-model';
import { editorApi } from './editor-api';
import { errorOf, key, never, request, serve, tools, withImage } from './serve';

const schema = { type: 'object', properties: { steps: { type: 'array', items: { type: 'string' }, maxItems: 3 } } };
const json = (body: unknown): RawReply => ({ status: 200, body });
const call = (name: string, more: object = {}) => ({ function: { name, arguments: '{}' }, ...more });

/** The assistant message that goes back after `reply`. */
async function echoOf(provider: ProviderName, reply: RawReply) {
  const { ask, server } = await serve('chat', [reply, 'Done.'], { provider });
  const { text, toolCalls, rawTurn } = await ask({ tools });
  await ask({ tools, messages: [...request.messages, { role: 'assistant', content: text, toolCalls, rawTurn }] });
  return (server.requests[1]!.body.messages as Record<string, unknown>[])[1]!;
}

it.each([
  ['deepseek', '/chat/completions'],
  ['gemini', '/chat/completions'],
  ['openrouter', '/chat/completions'],
  ['azure', '/openai/v1/chat/completions'],
  ['lmstudio', '/v1/chat/completions'],
  ['vllm', '/v1/chat/completions'],
  ['llamacpp', '/v1/chat/completions'],
  ['anthropic', '/v1/messages'],
] as const)('%s takes a bare address, and asks at %s', async (provider, path) => {
  const server = await scriptedModel(['A'], { apiKey: key });
  const model = createModel({ provider, baseUrl: server.url, model: 'scripted', apiKey: key })!;
  expect((await model.complete(request, never)).text).toBe('A');
  expect(server.requests[0]!.path).toBe(path);
});

it('knows a cut reply that a Responses server calls complete', async () => {
  const { ask } = await serve('responses', ['One token']);
  expect((await ask({ maxOutputTokens: 1 })).cut).toBe(true);
});

describe('effort and temperature', () => {
  it.each([
    ['chat', 'compatible', { reasoning_effort: 'high', temperature: 0.7 }],
    ['chat', 'openrouter', { reasoning: { effort: 'high' } }],
    ['responses', 'openai', { reasoning: { effort: 'high' }, temperature: 0.7 }],
    ['ollama', 'ollama', { think: 'high', options: { temperature: 0.7 } }],
    ['anthropic', 'anthropic', { thinking: { type: 'adaptive' }, output_config: { effort: 'high' } }],
  ] as const)('reach %s (%s), and effort is given up when rejected', async (api, provider, body) => {
    const rejected = errorReply(
      400,
      api === 'ollama' ? 'think value "high" is not supported' : 'effort is not supported',
    );
    const { ask, server } = await serve(api, [rejected, 'A'], { provider, effort: 'high', temperature: 0.7 });
    expect((await ask()).text).toBe('A');
    expect(server.requests[0]!.body).toMatchObject(body);
    expect(JSON.stringify(server.requests[1]!.body)).not.toContain('high');
  });

  it.each([
    ['chat', { effort: 'low' }],
    ['responses', {}],
    ['chat', { provider: 'gemini' }],
    ['chat', { provider: 'openrouter', model: 'google/gemini-3-pro' }],
    ['anthropic', { temperature: 1 }],
  ] as const)('%s sends no temperature with %j', async (api, settings) => {
    const { ask, server } = await serve(api, ['A'], settings);
    await ask();
    expect(server.requests[0]!.body).not.toHaveProperty('temperature');
  });
});

describe('calls on Chat Completions', () => {
  it('joins fragments that arrive interleaved', async () => {
    const fragment = (index: number, text: string, name?: string) =>
      choice({ tool_calls: [{ index, id: name, function: { name, arguments: text } }] });
    const reply = events(
      fragment(0, '{"a"', 'read'),
      fragment(1, '{"b"', 'list'),
      fragment(0, ':1}'),
      fragment(1, ':2}'),
      choice({}, 'tool_calls'),
    );
    const { ask } = await serve('chat', [reply]);
    expect((await ask({ tools })).toolCalls?.map((each) => each.arguments)).toEqual(['{"a":1}', '{"b":2}']);
  });

  it.each([
    [{}, {}],
    [{ id: '' }, { id: '' }],
    [
      { index: 0, id: 'a' },
      { index: 0, id: 'b' },
    ],
  ])("tells Gemini's calls apart (%j), and returns their signatures", async (first, second) => {
    const extra_content = { google: { thought_signature: 'signed' } };
    const reply = events(
      choice({ tool_calls: [call('read', { ...first, extra_content })] }),
      choice({ tool_calls: [call('list', second)] }, 'stop'),
    );
    expect((await echoOf('gemini', reply)).tool_calls).toMatchObject([call('read', { extra_content }), call('list')]);
  });

  it("returns OpenRouter's reasoning details as one signed block", async () => {
    const detail = (fields: object) => choice({ reasoning_details: [{ type: 'reasoning.text', index: 0, ...fields }] });
    const reply = events(
      detail({ text: 'Let me ' }),
      detail({ text: 'see.' }),
      detail({ signature: 'signed' }),
      choice({ tool_calls: [call('list')] }, 'tool_calls'),
    );
    expect((await echoOf('openrouter', reply)).reasoning_details).toEqual([
      { type: 'reasoning.text', index: 0, text: 'Let me see.', signature: 'signed' },
    ]);
  });

  it('always gives DeepSeek a reasoning field with a call', async () => {
    expect(await echoOf('deepseek', events(choice({ tool_calls: [call('list')] }, 'tool_calls')))).toHaveProperty(
      'reasoning_content',
      '',
    );
  });

  it('stops returning reasoning to a server that refuses its own field', async () => {
    const refusal = errorReply(400, "'messages.1': property 'reasoning' is unsupported");
    const { ask, server } = await serve('chat', [
      events(choice({ reasoning: 'Hmm', content: 'A' }, 'stop')),
      refusal,
      'B',
    ]);
    const messages: Message[] = [
      ...request.messages,
      { role: 'assistant', content: 'A', rawTurn: (await ask()).rawTurn },
    ];
    expect((await ask({ messages })).text).toBe('B');
    expect(server.requests.map(({ body }) => JSON.stringify(body).includes('Hmm'))).toEqual([false, true, false]);
  });

  it.each([
    [400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set', 'model-no-tools'],
    [500, 'tools param requires --jinja flag', 'model-no-tools'],
    [404, 'No endpoints found that support tool use.', 'model-no-tools'],
    [
      400,
      'Function tools with reasoning_effort are not supported for gpt-5.4 in /v1/chat/completions.',
      'model-no-tools',
    ],
    [404, 'No endpoints found that support image input', 'model-no-vision'],
    [400, 'messages[0]: unknown variant `image_url`, expected `text`', 'model-no-vision'],
    [400, 'Invalid content type. image_url is only supported by certain models.', 'model-no-vision'],
    [400, "Messages with role 'tool' must be a response to a preceding message with 'tool_calls'", 'model-server'],
    [400, 'You uploaded an unsupported image.', 'model-server'],
  ])('reads %i "%s" as %s', async (status, message, code) => {
    const { ask } = await serve('chat', Array(3).fill(errorReply(status, message)));
    expect((await errorOf(ask({ tools, messages: withImage }))).code).toBe(code);
  });
});

describe('presets', () => {
  it('asks DeepSeek for JSON only when the prompt has the word', async () => {
    const { ask, server } = await serve('chat', ['A', 'B'], { provider: 'deepseek', effort: 'none' });
    await ask({ schema });
    await ask({ schema, messages: [{ role: 'user', content: 'Reply in JSON.' }] });
    expect(server.requests.map(({ body }) => body.response_format)).toEqual([undefined, { type: 'json_object' }]);
    expect(server.requests[0]!.body.thinking).toEqual({ type: 'disabled' });
  });

  it("reads Azure's chunks that lack choices or a delta, and wants a deployment's name", async () => {
    const reply = events(
      data({ prompt_filter_results: [] }),
      data({ choices: [{ index: 0 }] }),
      choice({ content: 'A' }, 'stop'),
    );
    expect((await (await serve('chat', [reply], { provider: 'azure' })).ask()).text).toBe('A');
    const unnamed = await serve('chat', [], { provider: 'azure', model: undefined });
    expect((await errorOf(unnamed.ask())).nextStep).toContain('deployment');
  });

  it("reads OpenRouter's late error, and LM Studio's overflow, both inside a 200", async () => {
    const late = events(
      choice({ content: 'Ha' }),
      data({ error: { code: 402, message: 'No funds' }, choices: [{ finish_reason: 'error' }] }),
    );
    const overflow = json({ error: 'Trying to keep the first 9000 tokens when context the overflows.' });
    const { ask } = await serve('chat', [late, overflow]);
    expect([(await errorOf(ask())).code, (await errorOf(ask())).code]).toEqual(['model-quota', 'model-overflow']);
  });

  it.each([
    [
      'lmstudio',
      '/api/v0/models',
      { type: 'llm', max_context_length: 131_072, loaded_context_length: 4096 },
      { vision: false },
    ],
    [
      'openrouter',
      '/v1/models',
      { context_length: 4096, supported_parameters: ['tools'], architecture: { input_modalities: ['text'] } },
      { tools: true, vision: false },
    ],
  ] as const)('learns what a model of %s offers', async (provider, path, listed, traits) => {
    const server = await scriptedModel([], { routes: { [path]: json({ data: [{ id: 'm', ...listed }] }) } });
    const model = createModel({ provider, baseUrl: `${server.url}/v1`, model: 'm' })!;
    expect(await model.traits(never)).toEqual({ contextTokens: 4096, ...traits });
  });

  it("reads Gemini's refusal, and counts the thinking that only its total shows", async () => {
    const usage = { prompt_tokens: 200, completion_tokens: 40, total_tokens: 10_240 };
    const { ask } = await serve('chat', [
      events(choice({}, 'content_filter: PROHIBITED_CONTENT')),
      events(choice({ content: 'A' }, 'stop'), data({ choices: [], usage })),
    ]);
    expect((await errorOf(ask())).code).toBe('model-refusal');
    expect(await ask()).toMatchObject({ inputTokens: 200, outputTokens: 10_040 });
  });

  it('sees the error that OpenRouter passes on', async () => {
    const passedOn = (message: string): RawReply => {
      const metadata = { raw: JSON.stringify({ error: { message } }), provider_name: 'Other' };
      return { status: 400, body: { error: { message: 'Provider returned error', code: 400, metadata } } };
    };
    const { ask, model } = await serve('chat', [
      passedOn('temperature is not supported'),
      'A',
      passedOn('prompt is too long: 9000 tokens > 4096 maximum'),
    ]);
    expect((await ask()).text).toBe('A');
    expect(await errorOf(ask())).toMatchObject({ code: 'model-overflow', message: expect.stringContaining('9000') });
    expect(await model.contextTokens(never)).toBe(4096);
  });

  it("reads Mistral's content, which is a list", async () => {
    const { ask } = await serve('chat', [
      events(
        choice({ content: [{ type: 'thinking', thinking: [{ type: 'text', text: 'Hmm' }] }] }),
        choice({ content: [{ type: 'text', text: 'An ' }] }),
        choice({ content: 'answer' }, 'stop'),
      ),
    ]);
    expect((await ask()).text).toBe('An answer');
  });

  it("lists Gemini's text models under the names that a request takes", async () => {
    const server = await scriptedModel([], { models: ['models/gemini-pro', 'models/text-embedding-004'] });
    expect(await createModel({ provider: 'gemini', baseUrl: server.url })!.models(never)).toEqual(['gemini-pro']);
  });
});

describe('anthropic', () => {
  it('sends the system text apart, one message for all answers, and a schema without bounds', async () => {
    const { ask, server } = await serve('anthropic', ['A']);
    const toolCalls = ['a:1', 'b'].map((id) => ({ id, name: 'list', arguments: '{}' }));
    const answers = toolCalls.map((each): Message => ({ role: 'tool', content: 'x', answers: each }));
    await ask({
      schema,
      messages: [
        { role: 'system', content: 'Be brief.' },
        ...request.messages,
        { role: 'assistant', content: '', toolCalls },
        ...answers,
      ],
    });
    const { body, headers } = server.requests[0]!;
    expect(headers['anthropic-version']).toBe('2023-06-01');
    expect(body).toMatchObject({
      system: 'Be brief.',
      messages: [
        { role: 'user' },
        { content: [{ id: 'a_1' }, { id: 'b' }] },
        { content: [{ tool_use_id: 'a_1' }, { tool_use_id: 'b' }] },
      ],
    });
    expect(body).toHaveProperty('output_config.format.schema.properties.steps.type');
    expect(body).not.toHaveProperty('output_config.format.schema.properties.steps.maxItems');
  });

  it('counts cached tokens, and retries an overload that comes within the stream', async () => {
    const start = event('message_start', { message: { usage: { input_tokens: 5, cache_read_input_tokens: 95 } } });
    const overloaded = event('error', { error: { type: 'overloaded_error', message: 'Overloaded' } });
    const end = event('message_delta', { delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 7 } });
    const { ask } = await serve('anthropic', [events(start, overloaded), events(start, event('ping', {}), end)]);
    expect(await ask()).toMatchObject({ inputTokens: 100, outputTokens: 7 });
  });

  it('names the workspace of a key that has none, or says how to', async () => {
    const message = 'anthropic-workspace-id is required when authenticating with an identity-linked API key';
    const reply: ScriptedReply = ({ headers }) =>
      headers['anthropic-workspace-id'] === 'wrkspc_01' ? 'A' : errorReply(400, message, 'invalid_request_error');
    expect((await (await serve('anthropic', [reply], { workspaceId: 'wrkspc_01' })).ask()).text).toBe('A');
    expect(await errorOf((await serve('anthropic', [reply])).ask({ schema }))).toMatchObject({
      code: 'config-key',
      nextStep: expect.stringContaining('ANTHROPIC_WORKSPACE_ID'),
    });
  });

  it('knows its error for a missing model', async () => {
    const { ask } = await serve('anthropic', [
      { status: 404, body: { type: 'error', error: { type: 'not_found_error', message: 'model: claud' } } },
    ]);
    expect((await errorOf(ask())).code).toBe('config-model');
  });
});

describe("the editor's models", () => {
  const offering = (sendRequest: () => Promise<unknown>) => ({
    vendor: 'v',
    id: 'm',
    maxInputTokens: 5000,
    sendRequest,
  });
  const modelOver = (select: () => Promise<object[]>) =>
    createEditorModel(editorApi(select), { provider: 'vscode', model: 'v/m' });

  it.each([
    ['NoPermissions', undefined, 'config-consent'],
    ['Blocked', undefined, 'model-rate-limit'],
    ['Unknown', Object.assign(new Error('Allowance reached.'), { name: 'ChatQuotaExceeded' }), 'model-quota'],
    ['NotFound', undefined, 'config-model'],
    ['Unknown', new Error('Message exceeds token limit.'), 'model-overflow'],
  ])('explains the code %s', async (code, cause, expected) => {
    const failing = offering(() => Promise.reject(Object.assign(new Error('No.', { cause }), { code })));
    expect((await errorOf(modelOver(async () => [failing]).complete(request, never))).code).toBe(expected);
  });

  it('finds a model that appears later', async () => {
    const offered: object[] = [];
    const model = modelOver(async () => offered);
    expect((await errorOf(model.contextTokens(never))).message).toContain('offers no model');
    offered.push(offering(async () => undefined));
    expect(await model.contextTokens(never)).toBe(5000);
  });

  it('cancels while the editor is still asking for consent', async () => {
    const controller = new AbortController();
    const asking = vi.fn(() => (controller.abort('Cancelled.'), new Promise(() => undefined)));
    await expect(modelOver(async () => [offering(asking)]).complete(request, controller.signal)).rejects.toBe(
      'Cancelled.',
    );
    expect(asking).toHaveBeenCalledOnce();
  });
});

describe('pulling an Ollama model', () => {
  const pull = async (lines: object[], onProgress: (progress: PullProgress) => void = () => undefined) => {
    const server = await scriptedModel([], {
      routes: { '/api/pull': json(lines.map((line) => JSON.stringify(line)).join('\n')) },
    });
    return pullModel({ provider: 'ollama', baseUrl: server.url }, 'coder', onProgress, never);
  };

  it('adds up the layers', async () => {
    const seen: string[] = [];
    const layers = [
      { digest: 'a', total: 90 },
      { digest: 'a', total: 90, completed: 90 },
      { digest: 'b', total: 10, completed: 5 },
    ];
    await pull([...layers, { status: 'success' }], (each) => seen.push(`${each.completedBytes}/${each.totalBytes}`));
    expect(seen).toEqual(['0/90', '90/90', '95/100']);
  });

  it.each([
    [{ error: 'pull model manifest: file does not exist' }, /found no model named "coder"/],
    [{ error: 'no space left on device' }, /"coder": no space left on device\.$/],
    [{ status: 'pulling manifest' }, /stopped before the end/],
  ])('fails when the last line is %j', async (line, words) => {
    expect(await errorOf(pull([line]))).toMatchObject({ code: 'model-pull', message: expect.stringMatching(words) });
  });
});
