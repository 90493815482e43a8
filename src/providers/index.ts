import { advice } from '../system/advice';
import { TracefixError } from '../system/errors';
import type { Adapter } from './adapter';
import { anthropicAdapter } from './anthropic';
import { type ProviderName, providerNames, type ProviderSettings } from './names';
import { ollamaAdapter } from './ollama';
import { chatAdapter } from './openai-chat';
import { responsesAdapter, wantsResponses } from './openai-responses';
import { listServedModels, ServedModel } from './served-model';

export type { Message, Model, ModelReply, ModelRequest } from './model';
export type { ProviderName, ProviderSettings } from './names';
export { pullModel, type PullProgress } from './ollama-pull';
export type { ServedModel };

/** The others speak one of OpenAI's two APIs. */
const ownApis: Partial<Record<ProviderName, (settings: ProviderSettings) => Adapter | null>> = {
  none: () => null,
  ollama: ollamaAdapter,
  anthropic: anthropicAdapter,
};

/** Null for `none`. Nothing is sent, and no SDK is loaded, until the model is used. */
export function createModel(settings: ProviderSettings): ServedModel | null {
  const adapter = createAdapter(settings);
  return adapter && new ServedModel(adapter, settings);
}

/** The names of the server's models, sorted. */
export async function listModels(settings: ProviderSettings, signal: AbortSignal): Promise<string[]> {
  const adapter = createAdapter(settings);
  return adapter ? listServedModels(adapter, signal) : [];
}

function createAdapter(settings: ProviderSettings): Adapter | null {
  if (providerNames.includes(settings.provider)) {
    return (ownApis[settings.provider] ?? (wantsResponses(settings) ? responsesAdapter : chatAdapter))(settings);
  }
  throw new TracefixError(
    'config-provider',
    `There is no provider named "${settings.provider}".`,
    `Choose one of ${providerNames.join(', ')} with ${advice('provider')}.`,
  );
}
