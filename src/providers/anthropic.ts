import type { BaseAnthropic } from '@anthropic-ai/sdk/client';
import type { MessageCreateParamsStreaming } from '@anthropic-ai/sdk/resources/messages';
import * as z from 'zod';
import type { Adapter, ModelCall, Fetch, ReplyPiece } from './adapter';
import { anthropicMessages, AnthropicTurn } from './anthropic-turn';
import { type Endpoint, makeEndpoint } from './endpoint';
import type { Effort, ProviderSettings } from './names';
import { Rejection } from './rejection';

// Every Claude model has at least this.
const assumedContext = 200_000;

const modelList = z.object({
  data: z.array(
    z.object({
      id: z.string(),
      max_input_tokens: z.number().positive().optional().catch(undefined),
      capabilities: z
        .object({ image_input: z.object({ supported: z.boolean() }) })
        .optional()
        .catch(undefined),
    }),
  ),
});

/** Anthropic's Messages API. Its OpenAI-compatible one ignores schemas and effort. */
export function anthropicAdapter(settings: ProviderSettings): Adapter {
  const endpoint = makeEndpoint(settings, /(?<!\/)\/v1(\/messages)?$/);
  const list = async (fetch: Fetch): Promise<z.infer<typeof modelList>['data']> =>
    modelList.parse(await (await client(endpoint, fetch)).get('/v1/models', { query: { limit: 1000 } })).data;
  return {
    endpoint,
    options: {
      // These come first, as their errors speak of thinking too.
      staleRawTurn: /bound to a different conversation/i,
      rawTurn: /signature|cannot be modified/i,
      ...(settings.effort && { effort: /effort/i, thinking: /thinking/i }),
      schema: /output_config|output.format|schema|grammar/i,
      cache: /cache_control/i,
    },
    listModels: async (fetch) => (await list(fetch)).map(({ id }) => id),
    async traits(model, fetch) {
      // An alias is not listed, and a fault that matters will recur in the request itself.
      const listed = (await list(fetch).catch(() => [])).find(({ id }) => id === model);
      const vision = listed?.capabilities?.image_input.supported;
      if (listed?.max_input_tokens) return { contextTokens: listed.max_input_tokens, vision };
      return { contextTokens: assumedContext, isContextAssumed: true, vision };
    },
    async *stream(call, fetch): AsyncIterable<ReplyPiece> {
      const { APIError } = await import('./sdks/anthropic-sdk');
      const body = await messagesRequest(call, settings.effort);
      const anthropic = await client(endpoint, fetch);
      const turn = new AnthropicTurn();
      try {
        const events = await anthropic.post<AsyncIterable<unknown>>('/v1/messages', { body, stream: true });
        for await (const event of events) yield* turn.add(event);
      } catch (error) {
        throw error instanceof APIError && error.error ? new Rejection(error.error) : error;
      }
    },
  };
}

/** `fetch` sends the real key and keeps the time limits. With no key here, the client would look for one on disk. */
async function client(endpoint: Endpoint, fetch: Fetch): Promise<BaseAnthropic> {
  const sdk = await import('./sdks/anthropic-sdk');
  return new sdk.BaseAnthropic({
    baseURL: endpoint.url,
    apiKey: 'unused',
    fetch,
    maxRetries: 0,
    streamIdleTimeout: null,
    openTelemetry: false,
    logLevel: 'off',
  });
}

// This API has no temperature.
async function messagesRequest(call: ModelCall, effort: Effort | undefined): Promise<MessageCreateParamsStreaming> {
  const { transformJSONSchema } = await import('./sdks/anthropic-sdk');
  const { model, request, allows } = call;
  const { schema, tools = [] } = request;
  const system = request.messages.flatMap(({ role, content }) => (role === 'system' ? [content] : [])).join('\n\n');
  const level = effort === 'minimal' ? 'low' : effort;
  const output_config = {
    ...(level && level !== 'none' && allows('effort') && { effort: level }),
    // The API rejects bounds such as maxItems, which this moves into the descriptions.
    ...(schema &&
      allows('schema') && { format: { type: 'json_schema' as const, schema: transformJSONSchema(schema) } }),
  };
  return {
    model,
    max_tokens: request.maxOutputTokens,
    stream: true,
    messages: anthropicMessages(request.messages, allows('rawTurn')),
    ...(system && { system }),
    ...(effort && allows('thinking') && { thinking: { type: effort === 'none' ? 'disabled' : 'adaptive' } }),
    ...(Object.keys(output_config).length > 0 && { output_config }),
    ...(tools.length > 0 && {
      tools: tools.map(({ name, description, parameters }) => ({
        name,
        description,
        input_schema: { ...parameters, type: 'object' },
      })),
    }),
    // Each turn of a tool loop repeats all the turns before it.
    ...(tools.length > 0 && allows('cache') && { cache_control: { type: 'ephemeral' } }),
  };
}
