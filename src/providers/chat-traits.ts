import * as z from 'zod';
import type { Fetch, Traits } from './adapter';
import { type Endpoint, isLocal } from './endpoint';
import { type ListedModel, listOpenAiModels } from './openai-client';
import { presets } from './presets';

const assumedContext = { local: 8192, hosted: 32_768 };

const llamaProperties = z.object({
  default_generation_settings: z.object({ n_ctx: z.number().positive() }),
  modalities: z.object({ vision: z.boolean() }).optional().catch(undefined),
});
const lmStudioModels = z.object({
  data: z.array(
    z.object({ id: z.string(), type: z.string().optional(), loaded_context_length: z.number().positive().nullish() }),
  ),
});

/** Chat Completions has no way to ask what a model offers, so each server has its own. */
export async function chatTraits(endpoint: Endpoint, model: string, fetch: Fetch): Promise<Traits> {
  // A fault that matters will recur in the request itself.
  const told = await ask(endpoint, model, fetch).catch((): Partial<Traits> => ({}));
  if (told.contextTokens) return { ...told, contextTokens: told.contextTokens };
  const assumed = presets[endpoint.provider].assumedContext ?? assumedContext[isLocal(endpoint) ? 'local' : 'hosted'];
  return { ...told, contextTokens: assumed, isContextAssumed: true };
}

async function ask(endpoint: Endpoint, model: string, fetch: Fetch): Promise<Partial<Traits>> {
  const native = async (path: string): Promise<unknown> =>
    (await fetch(endpoint.url.replace(/\/v1$/, '') + path)).json();
  if (endpoint.provider === 'lmstudio') {
    // A model is loaded with less context than its maximum.
    const listed = lmStudioModels.parse(await native('/api/v0/models')).data.find(({ id }) => id === model);
    return {
      contextTokens: listed?.loaded_context_length ?? undefined,
      vision: listed?.type ? listed.type === 'vlm' : undefined,
    };
  }
  const models = await listOpenAiModels(endpoint, fetch);
  if (models.some(({ owned_by }) => owned_by === 'llamacpp')) {
    const { default_generation_settings, modalities } = llamaProperties.parse(await native('/props'));
    // With one model loaded, the server answers to any name.
    const listed = models.length === 1 ? models[0] : models.find(({ id }) => id === model);
    return {
      contextTokens: default_generation_settings.n_ctx,
      parameterCount: listed?.meta?.n_params,
      vision: modalities?.vision,
    };
  }
  return listedTraits(models.find(({ id }) => id === model));
}

function listedTraits(listed: ListedModel | undefined): Partial<Traits> {
  return {
    contextTokens:
      listed?.max_model_len ?? listed?.context_length ?? listed?.context_window ?? listed?.max_context_length,
    tools: listed?.supported_parameters?.includes('tools'),
    vision: listed?.architecture?.input_modalities.includes('image'),
  };
}
