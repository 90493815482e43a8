import type { OpenAI } from 'openai';
import * as z from 'zod';
import type { Fetch } from './adapter';
import type { Endpoint } from './endpoint';
import { Rejection } from './rejection';

const notForText = /embedding|whisper|tts|dall-e|moderation|image|audio|realtime|transcribe|sora|babbage|davinci/;

const size = z.number().positive().optional().catch(undefined);
const modelList = z.object({
  data: z.array(
    z.object({
      id: z.string(),
      owned_by: z.unknown().optional(),
      meta: z.object({ n_params: size }).optional().catch(undefined),
      // The context size, as vLLM, OpenRouter, Groq and Mistral name it.
      max_model_len: size,
      context_length: size,
      context_window: size,
      max_context_length: size,
      // OpenRouter's.
      supported_parameters: z.array(z.string()).optional().catch(undefined),
      architecture: z
        .object({ input_modalities: z.array(z.string()) })
        .optional()
        .catch(undefined),
    }),
  ),
});

export type ListedModel = z.infer<typeof modelList>['data'][number];

/** `fetch` sends the real key, and keeps the time limits and retries that this client would get wrong. */
export async function openAiClient(endpoint: Endpoint, fetch: Fetch): Promise<OpenAI> {
  const sdk = await import('./sdks/openai-sdk');
  return new sdk.OpenAI({ baseURL: endpoint.url, apiKey: 'unused', fetch, maxRetries: 0, logLevel: 'off' });
}

export async function listOpenAiModels(endpoint: Endpoint, fetch: Fetch): Promise<ListedModel[]> {
  const client = await openAiClient(endpoint, fetch);
  const body: unknown = await (await client.models.list().asResponse()).json();
  return modelList.parse(Array.isArray(body) ? { data: body } : body).data;
}

/** The names that a request can give as its model. */
export async function openAiModelNames(endpoint: Endpoint, fetch: Fetch): Promise<string[]> {
  const names = (await listOpenAiModels(endpoint, fetch)).map(({ id }) => id);
  // Azure lists what could be deployed, while a request names a deployment.
  if (endpoint.provider === 'azure') return [];
  if (endpoint.provider === 'compatible') return names;
  const forText = names.filter((name) => !notForText.test(name));
  return endpoint.provider === 'gemini' ? forText.map((name) => name.replace(/^models\//, '')) : forText;
}

/** A stream's events, unchecked, with an error event thrown as a Rejection. */
export async function* streamEvents(stream: AsyncIterable<unknown>): AsyncIterable<unknown> {
  const { APIError } = await import('./sdks/openai-sdk');
  try {
    yield* stream;
  } catch (error) {
    throw error instanceof APIError ? new Rejection(error.error) : error;
  }
}
