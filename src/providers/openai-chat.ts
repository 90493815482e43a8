import type { ChatCompletionCreateParamsStreaming } from 'openai/resources/chat/completions';
import * as z from 'zod';
import { type Adapter, type Call, type Fetch, type Piece, temperature } from './adapter';
import { chatMessage, ChatTurn, deltaShape } from './chat-turn';
import { type Endpoint, isLocal, makeEndpoint } from './endpoint';
import type { ProviderSettings } from './names';
import { listOpenAiModels, openAiClient, streamEvents } from './openai-client';
import { Rejection } from './rejection';

// For a server that doesn't tell. An overflow error corrects it.
const assumedContext = { local: 8192, hosted: 32_768 };

const text = z.string().nullish();
const messageShape = deltaShape.nullish();
const chunkShape = z.object({
  error: z.unknown().optional(),
  choices: z.array(z.object({ delta: messageShape, message: messageShape, finish_reason: text })).nullish(),
  usage: z.object({ prompt_tokens: z.number(), completion_tokens: z.number() }).nullish().catch(undefined),
});
const llamaProperties = z.object({ default_generation_settings: z.object({ n_ctx: z.number().positive() }) });

/** Any server that speaks OpenAI's Chat Completions. */
export function chatAdapter(settings: ProviderSettings): Adapter {
  const given = makeEndpoint(settings);
  const endpoint: Endpoint = { ...given, url: given.url.replace(/\/chat\/completions$/, '') };
  return {
    endpoint,
    options: {
      schema: /response_format|schema|grammar|structured output/i,
      usage: /stream_options|include_usage/i,
      temperature: /temperature/i,
      maxTokens: /max_tokens/i,
      maxCompletionTokens: /max_completion_tokens/i,
    },
    async listModels(fetch) {
      return (await listOpenAiModels(endpoint, fetch)).map(({ id }) => id);
    },
    async traits(model, fetch) {
      // A fault that matters will recur in the request itself.
      const told = await askContext(endpoint, model, fetch).catch(() => undefined);
      if (told) return { contextTokens: told };
      return { contextTokens: assumedContext[isLocal(endpoint) ? 'local' : 'hosted'], isContextAssumed: true };
    },
    async *stream(call, fetch): AsyncIterable<Piece> {
      const streamingFetch: Fetch = async (url, init) => asEventStream(await fetch(url, init));
      const stream = await openAiClient(endpoint, streamingFetch).chat.completions.create(chatRequest(call));
      const turn = new ChatTurn();
      for await (const event of streamEvents(stream)) yield* pieces(chunkShape.parse(event), turn);
    },
  };
}

async function askContext(endpoint: Endpoint, model: string, fetch: Fetch): Promise<number | undefined> {
  const models = await listOpenAiModels(endpoint, fetch);
  if (models.some(({ owned_by }) => owned_by === 'llamacpp')) {
    const response = await fetch(`${endpoint.url.replace(/\/v1$/, '')}/props`);
    return llamaProperties.parse(await response.json()).default_generation_settings.n_ctx;
  }
  const listed = models.find(({ id }) => id === model);
  return listed?.max_model_len ?? listed?.context_length ?? listed?.context_window ?? listed?.max_context_length;
}

function chatRequest({ model, request, allows }: Call): ChatCompletionCreateParamsStreaming {
  const { schema, maxOutputTokens, tools = [] } = request;
  return {
    model,
    messages: request.messages.map(chatMessage),
    ...(tools.length > 0 && { tools: tools.map((tool) => ({ type: 'function', function: tool })) }),
    stream: true,
    // Most servers know only the older name, which OpenAI's reasoning models reject.
    ...(allows('maxTokens')
      ? { max_tokens: maxOutputTokens }
      : allows('maxCompletionTokens') && { max_completion_tokens: maxOutputTokens }),
    ...(allows('usage') && { stream_options: { include_usage: true } }),
    ...(allows('temperature') && { temperature }),
    ...(allows('schema') &&
      schema && { response_format: { type: 'json_schema', json_schema: { name: 'reply', strict: true, schema } } }),
  };
}

function* pieces({ choices, usage }: z.infer<typeof chunkShape>, turn: ChatTurn): Iterable<Piece> {
  const choice = choices?.[0];
  const message = choice?.delta ?? choice?.message;
  if (message) yield* turn.add(message);
  if (usage) yield { kind: 'usage', inputTokens: usage.prompt_tokens, outputTokens: usage.completion_tokens };
  const finish = choice?.finish_reason;
  if (finish === 'error') throw new Rejection('The model stopped with an error.');
  if (!finish) return;
  yield turn.piece;
  yield { kind: 'end', reason: finish === 'length' ? 'cut' : finish === 'content_filter' ? 'refused' : 'done' };
}

/** Some servers ignore `stream`, or send an error with status 200. The SDK would read either as an empty stream. */
async function asEventStream(response: Response): Promise<Response> {
  if (response.headers.get('content-type')?.includes('event-stream')) return response;
  const body = await response.text();
  if (/^data:/m.test(body)) return new Response(body);
  const whole = chunkShape.refine(({ error, choices }) => error ?? choices).parse(JSON.parse(body));
  const choices = whole.choices?.map((choice) => ({ ...choice, finish_reason: choice.finish_reason ?? 'stop' }));
  return new Response(`data: ${JSON.stringify({ ...whole, choices })}\n\n`);
}
