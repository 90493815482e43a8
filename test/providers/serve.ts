import { onTestFinished } from 'vitest';
import { createModel, type Message, type Model, type ModelRequest, type ProviderSettings } from '../../src/providers';
import { responsesAdapter } from '../../src/providers/openai-responses';
import { ServedModel } from '../../src/providers/served-model';
import { TracefixError } from '../../src/system/errors';
import { type ScriptedModelOptions, type ScriptedReply, startScriptedModel } from '../support/scripted-model';

export const apis = ['ollama', 'chat', 'responses'] as const;
export type Api = (typeof apis)[number];

export const key = 'sk-test-4f9d0c2b7a';
export const never = new AbortController().signal;
export const request: ModelRequest = { messages: [{ role: 'user', content: 'Why?' }], maxOutputTokens: 100 };

export const tools = [
  {
    name: 'read',
    description: 'Reads a file.',
    parameters: { type: 'object', properties: { path: { type: 'string' } } },
  },
  { name: 'list', description: 'Lists the files.', parameters: { type: 'object', properties: {} } },
];
export const withImage: Message[] = [
  { role: 'user', content: 'What is this?', images: [{ mediaType: 'image/png', base64: 'aW1hZ2U=' }] },
];

export function modelAt(api: Api, url: string, overrides: Partial<ProviderSettings> = {}): Model {
  const baseUrl = api === 'ollama' ? url : `${url}/v1`;
  const settings = { baseUrl, model: 'scripted', apiKey: key, ...overrides };
  // Users reach the Responses adapter only with no base URL, which a test must never leave out.
  if (api === 'responses')
    return new ServedModel(responsesAdapter({ provider: 'openai', ...settings }), settings.model);
  return createModel({ provider: api === 'ollama' ? 'ollama' : 'compatible', ...settings })!;
}

export async function serve(
  api: Api,
  replies: ScriptedReply[],
  settings: Partial<ProviderSettings> = {},
  options: ScriptedModelOptions = {},
) {
  const server = await startScriptedModel(replies, options);
  onTestFinished(server.close);
  const model = modelAt(api, server.url, settings);
  return {
    server,
    model,
    ask: (more: Partial<ModelRequest> = {}, signal = never) => model.complete({ ...request, ...more }, signal),
  };
}

export async function errorOf(work: Promise<unknown> | (() => unknown)): Promise<TracefixError> {
  try {
    await (typeof work === 'function' ? work() : work);
  } catch (error) {
    if (error instanceof TracefixError) return error;
    throw error;
  }
  throw new Error('It did not fail.');
}
