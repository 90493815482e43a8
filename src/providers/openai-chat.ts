import * as z from 'zod';
import type { Adapter, Fetch, ReplyPiece } from './adapter';
import { chatOptions, chatRequest } from './chat-request';
import { chatTraits } from './chat-traits';
import { ChatTurn, deltaShape } from './chat-turn';
import { makeEndpoint } from './endpoint';
import type { ProviderSettings } from './names';
import { openAiClient, openAiModelNames, streamEvents } from './openai-client';
import { Rejection } from './rejection';

const text = z.string().nullish();
const messageShape = deltaShape.nullish();
const chunkShape = z.object({
  error: z.unknown().optional(),
  choices: z.array(z.object({ delta: messageShape, message: messageShape, finish_reason: text })).nullish(),
  usage: z
    .object({ prompt_tokens: z.number(), completion_tokens: z.number(), total_tokens: z.number().catch(0) })
    .nullish()
    .catch(undefined),
});

/** Any server that speaks OpenAI's Chat Completions. */
export function chatAdapter(settings: ProviderSettings): Adapter {
  const endpoint = makeEndpoint(settings, /\/chat\/completions$/);
  return {
    endpoint,
    options: chatOptions(settings),
    listModels: (fetch) => openAiModelNames(endpoint, fetch),
    traits: (model, fetch) => chatTraits(endpoint, model, fetch),
    async *stream(call, fetch): AsyncIterable<ReplyPiece> {
      const streamingFetch: Fetch = async (url, init) => asEventStream(await fetch(url, init));
      const client = await openAiClient(endpoint, streamingFetch);
      const stream = await client.chat.completions.create(chatRequest(call, settings));
      const turn = new ChatTurn();
      for await (const event of streamEvents(stream)) yield* pieces(chunkShape.parse(event), turn);
    },
  };
}

function* pieces({ choices, usage }: z.infer<typeof chunkShape>, turn: ChatTurn): Iterable<ReplyPiece> {
  const choice = choices?.[0];
  const message = choice?.delta ?? choice?.message;
  if (message) yield* turn.add(message);
  if (usage) {
    // Gemini counts its thinking only in the total.
    const outputTokens = Math.max(usage.completion_tokens, usage.total_tokens - usage.prompt_tokens);
    yield { kind: 'usage', inputTokens: usage.prompt_tokens, outputTokens };
  }
  const finish = choice?.finish_reason;
  if (finish === 'insufficient_system_resource') throw new Rejection('The server is overloaded.');
  if (finish === 'error') throw new Rejection('The model stopped with an error.');
  if (!finish) return;
  // Gemini adds a cause to its reasons, as in `content_filter: PROHIBITED_CONTENT`.
  if (finish.includes('MALFORMED_FUNCTION_CALL')) throw new Rejection(finish);
  yield turn.end(finish === 'length' ? 'cut' : finish.startsWith('content_filter') ? 'refused' : 'done');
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
