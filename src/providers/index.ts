import { advice } from '../system/advice';
import { TracefixError } from '../system/errors';
import type { Adapter } from './adapter';
import { anthropicAdapter } from './anthropic';
import { type ProviderName, providerNames, type ProviderSettings } from './names';
import { ollamaAdapter } from './ollama';
import { chatAdapter } from './openai-chat';
import { responsesAdapter, wantsResponses } from './openai-responses';
import { ServedModel } from './served-model';

export type { Message, Model, ModelReply, ModelRequest } from './model';
export type { ProviderName, ProviderSettings } from './names';
export { pullModel, type PullProgress } from './ollama-pull';
export type { ServedModel };

/** The others speak one of OpenAI's two APIs. */
const ownApis: Partial<Record<ProviderName, (settings: ProviderSettings) => Adapter>> = {
  ollama: ollamaAdapter,
  anthropic: anthropicAdapter,
};

/** Null for `none`. Nothing is sent, and no SDK is loaded, until the model is used. */
export function createModel(settings: ProviderSettings): ServedModel | null {
  const { provider } = settings;
  if (!providerNames.includes(provider)) {
    throw new TracefixError(
      'config-provider',
      `There is no provider named "${provider}".`,
      `Choose one of ${providerNames.join(', ')} with ${advice('provider')}.`,
    );
  }
  if (provider === 'none') return null;
  const adapterFor = ownApis[provider] ?? (wantsResponses(settings) ? responsesAdapter : chatAdapter);
  return new ServedModel(adapterFor(settings), settings);
}
