import OpenAI, { APIError } from 'openai';
import * as z from 'zod';
import type { Fetch } from './adapter';
import type { Endpoint } from './endpoint';
import { Rejection } from './rejection';

const size = z.number().positive().optional().catch(undefined);
const modelList = z.object({
  data: z.array(
    z.object({
      id: z.string(),
      owned_by: z.unknown().optional(),
      // The context size, as vLLM, OpenRouter, Groq and Mistral name it.
      max_model_len: size,
      context_length: size,
      context_window: size,
      max_context_length: size,
    }),
  ),
});

export type ListedModel = z.infer<typeof modelList>['data'][number];

/** `fetch` sends the real key, and keeps the time limits and retries that this client would get wrong. */
export function openAiClient(endpoint: Endpoint, fetch: Fetch): OpenAI {
  return new OpenAI({ baseURL: endpoint.url, apiKey: 'unused', fetch, maxRetries: 0, logLevel: 'off' });
}

export async function listOpenAiModels(endpoint: Endpoint, fetch: Fetch): Promise<ListedModel[]> {
  const body: unknown = await (await openAiClient(endpoint, fetch).models.list().asResponse()).json();
  return modelList.parse(Array.isArray(body) ? { data: body } : body).data;
}

/** A stream's events, unchecked, with an error event thrown as a Rejection. */
export async function* streamEvents(stream: AsyncIterable<unknown>): AsyncIterable<unknown> {
  try {
    yield* stream;
  } catch (error) {
    throw error instanceof APIError ? new Rejection(error.error) : error;
  }
}
