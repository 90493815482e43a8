import { TracefixError } from '../system/errors';
import type { Adapter } from './adapter';
import type { Model } from './model';
import { type ProviderName, providerNames, type ProviderSettings } from './names';
import { ollamaAdapter } from './ollama';
import { chatAdapter } from './openai-chat';
import { responsesAdapter } from './openai-responses';
import { listServedModels, ServedModel } from './served-model';

export type { Message, Model, ModelReply, ModelRequest } from './model';
export { type ProviderName, providerNames, type ProviderSettings } from './names';

const adapters: Record<ProviderName, (settings: ProviderSettings) => Adapter | null> = {
  none: () => null,
  ollama: ollamaAdapter,
  openai: (settings) => (settings.baseUrl?.trim() ? chatAdapter(settings) : responsesAdapter(settings)),
  compatible: chatAdapter,
};

/** Null for `none`. Nothing is sent until the model is used. */
export function createModel(settings: ProviderSettings): Model | null {
  const adapter = createAdapter(settings);
  return adapter && new ServedModel(adapter, settings.model?.trim() || undefined);
}

/** The names of the server's models, sorted. */
export async function listModels(settings: ProviderSettings, signal: AbortSignal): Promise<string[]> {
  const adapter = createAdapter(settings);
  return adapter ? listServedModels(adapter, signal) : [];
}

function createAdapter(settings: ProviderSettings): Adapter | null {
  if (providerNames.includes(settings.provider)) return adapters[settings.provider](settings);
  throw new TracefixError(
    'config-provider',
    `There is no provider named "${settings.provider}".`,
    `Choose one of ${providerNames.join(', ')} with --provider, or the tracefix.provider setting.`,
  );
}
