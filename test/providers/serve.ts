import { onTestFinished } from 'vitest';
import { createModel, type Message, type Model, type ModelRequest, type ProviderSettings } from '../../src/providers';
import { createEditorModel } from '../../src/editor/model/language-models';
import { TracefixError } from '../../src/system/errors';
import { type ScriptedModelOptions, type ScriptedReply, startScriptedModel } from '../support/scripted-model';
import { editorApi, relayedModels } from './editor-api';

/** Every adapter that speaks HTTP, and then every adapter. */
export const httpApis = ['ollama', 'chat', 'responses', 'anthropic'] as const;
export const apis = [...httpApis, 'editor'] as const;
export type Api = (typeof apis)[number];

const routes = {
  ollama: ['ollama', ''],
  chat: ['compatible', '/v1'],
  responses: ['openai', '/v1/responses'],
  anthropic: ['anthropic', ''],
} as const;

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
  if (api === 'editor') {
    return createEditorModel(
      editorApi(() => relayedModels(url)),
      { provider: 'vscode', model: 'scripted', ...overrides },
    );
  }
  const [provider, path] = routes[api];
  return createModel({ provider, baseUrl: url + path, model: 'scripted', apiKey: key, ...overrides })!;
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
