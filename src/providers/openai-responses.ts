import type { ResponseCreateParamsStreaming } from 'openai/resources/responses/responses';
import * as z from 'zod';
import { TracefixError } from '../system/errors';
import type { Adapter, Call, Piece } from './adapter';
import { makeEndpoint, where } from './endpoint';
import type { ProviderSettings } from './names';
import { listOpenAiModels, openAiClient, streamEvents } from './openai-client';
import { Rejection } from './rejection';

// The API doesn't tell, and current models have at least this. An overflow error corrects it.
const assumedContext = 128_000;
const notForText = /embedding|whisper|tts|dall-e|moderation|image|audio|realtime|transcribe|sora|babbage|davinci/;

const eventShape = z.object({
  type: z.string(),
  delta: z.string().catch(''),
  response: z
    .object({
      error: z.unknown().optional(),
      incomplete_details: z.object({ reason: z.string().nullish() }).nullish(),
      usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }).nullish(),
    })
    .optional(),
});

/** OpenAI itself, on the Responses API, which some of its models require. */
export function responsesAdapter(settings: ProviderSettings): Adapter {
  const endpoint = makeEndpoint(settings, 'https://api.openai.com/v1');
  if (!endpoint.apiKey) {
    throw new TracefixError('config-key', 'OpenAI needs an API key.', `Set one with ${where.key('openai')}.`);
  }
  return {
    endpoint,
    options: { schema: /text\.format|schema|structured output/i, maxTokens: /max_output_tokens/i },
    async listModels(fetch) {
      return (await listOpenAiModels(endpoint, fetch)).map(({ id }) => id).filter((id) => !notForText.test(id));
    },
    contextTokens: () => Promise.resolve(assumedContext),
    async *stream(call, fetch): AsyncIterable<Piece> {
      const stream = await openAiClient(endpoint, fetch).responses.create(responsesRequest(call));
      for await (const event of streamEvents(stream)) yield* pieces(event);
    },
  };
}

// No temperature: reasoning models reject it.
function responsesRequest({ model, request, allows }: Call): ResponseCreateParamsStreaming {
  const { schema } = request;
  return {
    model,
    input: request.messages.map(({ role, content }) => ({ role: role === 'tool' ? 'user' : role, content })),
    stream: true,
    // OpenAI keeps every response unless told not to.
    store: false,
    ...(allows('maxTokens') && { max_output_tokens: request.maxOutputTokens }),
    ...(allows('schema') &&
      schema && { text: { format: { type: 'json_schema', name: 'reply', strict: true, schema } } }),
  };
}

function* pieces(event: unknown): Iterable<Piece> {
  const { type, delta, response } = eventShape.parse(event);
  if (type === 'error') throw new Rejection(event);
  if (type === 'response.failed') throw new Rejection(response?.error ?? 'The response failed.');
  if (type === 'response.output_text.delta') yield { kind: 'text', text: delta };
  if (type === 'response.refusal.delta') yield { kind: 'refusal', text: delta };
  if (response?.usage) {
    yield { kind: 'usage', inputTokens: response.usage.input_tokens, outputTokens: response.usage.output_tokens };
  }
  if (type === 'response.completed') yield { kind: 'end', reason: 'done' };
  if (type === 'response.incomplete') {
    yield { kind: 'end', reason: response?.incomplete_details?.reason === 'content_filter' ? 'refused' : 'cut' };
  }
}
