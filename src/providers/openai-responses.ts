import type { ResponseCreateParamsStreaming, ResponseInputItem } from 'openai/resources/responses/responses';
import * as z from 'zod';
import type { Adapter, ModelCall, ReplyPiece } from './adapter';
import { makeEndpoint } from './endpoint';
import type { Message } from './model';
import type { ProviderSettings } from './names';
import { openAiClient, openAiModelNames, streamEvents } from './openai-client';
import { Rejection } from './rejection';
import { endOf, type Part, turnParts } from './raw-turn';
import { argumentsText, dataUrl } from './turns';

// The API doesn't tell, and current models have at least this. An overflow error corrects it.
const assumedContext = 128_000;

const callItem = z.object({
  type: z.literal('function_call'),
  call_id: z.string(),
  name: z.string(),
  arguments: z.string(),
});
// With nothing stored, reasoning can only go back in its encrypted form.
const reasoningItem = z.looseObject({
  type: z.literal('reasoning'),
  id: z.string(),
  summary: z.array(z.object({ type: z.literal('summary_text'), text: z.string() })),
  encrypted_content: z.string(),
});
const messageItem = z.object({
  type: z.literal('message'),
  content: z.array(z.object({ text: z.string().catch('') })),
  phase: z.enum(['commentary', 'final_answer']).optional().catch(undefined),
});
const eventShape = z.object({
  type: z.string(),
  delta: z.string().catch(''),
  item: z.unknown().optional(),
  response: z
    .object({
      error: z.unknown().optional(),
      incomplete_details: z.object({ reason: z.string().nullish() }).nullish(),
      usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }).nullish(),
    })
    .optional(),
});

/** OpenAI itself, some of whose models require this API, and any address that names it. */
export function wantsResponses({ provider, baseUrl = '' }: ProviderSettings): boolean {
  const url = baseUrl.trim();
  return /\/responses\/?$/.test(url) || (provider === 'openai' && /^(https:\/\/api\.openai\.com\/v1\/?)?$/.test(url));
}

export function responsesAdapter(settings: ProviderSettings): Adapter {
  const endpoint = makeEndpoint(settings, /\/responses$/);
  return {
    endpoint,
    options: {
      schema: /text\.format|schema|structured output/i,
      maxTokens: /max_output_tokens/i,
      reasoning: /encrypted.content|of type 'reasoning'/i,
      ...(settings.effort && { effort: /effort|\breasoning\b/i }),
      ...(settings.temperature !== undefined && { temperature: /temperature/i }),
    },
    listModels: (fetch) => openAiModelNames(endpoint, fetch),
    traits: () => Promise.resolve({ contextTokens: assumedContext, isContextAssumed: true }),
    async *stream(call, fetch): AsyncIterable<ReplyPiece> {
      const stream = await (await openAiClient(endpoint, fetch)).responses.create(responsesRequest(call, settings));
      const parts: Part[] = [];
      for await (const event of streamEvents(stream)) yield* pieces(event, parts, call.request.maxOutputTokens);
    },
  };
}

function responsesRequest(
  { model, request, allows }: ModelCall,
  { effort, temperature }: ProviderSettings,
): ResponseCreateParamsStreaming {
  const { schema, tools = [] } = request;
  return {
    model,
    input: request.messages.flatMap((message) => inputItems(message, allows('reasoning'))),
    // Strict tools, the default here, may have no optional argument.
    ...(tools.length > 0 && { tools: tools.map((tool) => ({ type: 'function', ...tool, strict: false })) }),
    ...(tools.length > 0 && allows('reasoning') && { include: ['reasoning.encrypted_content'] }),
    stream: true,
    // OpenAI keeps every response unless told not to.
    store: false,
    ...(effort && allows('effort') && { reasoning: { effort } }),
    // Only the user's own: reasoning models reject any.
    ...(temperature !== undefined && allows('temperature') && { temperature }),
    ...(allows('maxTokens') && { max_output_tokens: request.maxOutputTokens }),
    ...(allows('schema') &&
      schema && { text: { format: { type: 'json_schema', name: 'reply', strict: true, schema } } }),
  };
}

function inputItems(message: Message, withReasoning: boolean): ResponseInputItem[] {
  const { role, content, images = [], answers } = message;
  if (role === 'system') return [{ role, content }];
  if (role === 'tool' && answers) return [{ type: 'function_call_output', call_id: answers.id, output: content }];
  if (role === 'assistant') {
    return turnParts(message).flatMap((part): ResponseInputItem[] => {
      if ('thought' in part) return withReasoning ? [reasoningItem.parse(part.thought)] : [];
      if ('text' in part) return part.text ? [{ role, content: part.text, phase: part.phase }] : [];
      const { call } = part;
      return [{ type: 'function_call', call_id: call.id, name: call.name, arguments: argumentsText(call) }];
    });
  }
  const pictures = images.map((image) => ({
    type: 'input_image' as const,
    image_url: dataUrl(image),
    detail: 'auto' as const,
  }));
  return [
    { role: 'user', content: pictures.length > 0 ? [{ type: 'input_text', text: content }, ...pictures] : content },
  ];
}

function partsIn(item: unknown): Part[] {
  const said = messageItem.safeParse(item).data;
  if (said) return [{ text: said.content.map(({ text }) => text).join(''), phase: said.phase }];
  const call = callItem.safeParse(item).data;
  if (call) return [{ call: { id: call.call_id, name: call.name, arguments: call.arguments } }];
  const thought = reasoningItem.safeParse(item).data;
  return thought ? [{ thought }] : [];
}

/** `parts` gathers the finished output items. */
function* pieces(event: unknown, parts: Part[], maxOutputTokens: number): Iterable<ReplyPiece> {
  const { type, delta, item, response } = eventShape.parse(event);
  if (type === 'error') throw new Rejection(event);
  if (type === 'response.failed') throw new Rejection(response?.error ?? 'The response failed.');
  if (type === 'response.output_text.delta') yield { kind: 'text', text: delta };
  if (type === 'response.refusal.delta') yield { kind: 'refusal', text: delta };
  if (type === 'response.function_call_arguments.delta') yield { kind: 'arguments', text: delta };
  if (type === 'response.output_item.done') parts.push(...partsIn(item));
  if (type !== 'response.completed' && type !== 'response.incomplete') return;
  const { usage, incomplete_details } = response ?? {};
  if (usage) yield { kind: 'usage', inputTokens: usage.input_tokens, outputTokens: usage.output_tokens };
  // Ollama and llama.cpp call a reply complete that stopped at the limit.
  const isCut = type === 'response.incomplete' || usage?.output_tokens === maxOutputTokens;
  yield endOf(parts, incomplete_details?.reason === 'content_filter' ? 'refused' : isCut ? 'cut' : 'done');
}
