import * as z from 'zod';
import type { Fetch, Traits } from './adapter';
import type { Endpoint } from './endpoint';
import { type ListedModel, listOpenAiModels } from './openai-client';
import { presets } from './presets';

// Too large a guess costs one refused request. Too small a one starves a large model in silence.
const assumedContext = 32_768;

const llamaProperties = z.object({
  default_generation_settings: z.object({ n_ctx: z.number() }),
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
  const assumed = presets[endpoint.provider].assumedContext ?? assumedContext;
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
      ...(listed && !listed.loaded_context_length && { isUnloaded: true }),
      vision: listed?.type ? listed.type === 'vlm' : undefined,
    };
  }
  const models = await listOpenAiModels(endpoint, fetch);
  if (models.some(({ owned_by }) => owned_by === 'llamacpp')) {
    // With one model loaded, the server answers to any name.
    const listed = models.length === 1 ? models[0] : models.find(({ id }) => id === model);
    return { parameterCount: listed?.meta?.n_params, ...(await llamaTraits(model, native)) };
  }
  return listedTraits(models.find(({ id }) => id === model));
}

async function llamaTraits(model: string, native: (path: string) => Promise<unknown>): Promise<Partial<Traits>> {
  const read = async (path: string): Promise<Partial<Traits>> => {
    const { default_generation_settings, modalities } = llamaProperties.parse(await native(path));
    return { contextTokens: default_generation_settings.n_ctx, vision: modalities?.vision };
  };
  const own = await read('/props');
  if (own.contextTokens) return own;
  // A router has no context of its own. Loading a model only to ask it could outlast the look-up.
  return read(`/props?model=${encodeURIComponent(model)}&autoload=false`).catch(() => ({ isUnloaded: true }));
}

function listedTraits(listed: ListedModel | undefined): Partial<Traits> {
  return {
    contextTokens:
      listed?.max_model_len ?? listed?.context_length ?? listed?.context_window ?? listed?.max_context_length,
    tools: listed?.supported_parameters?.includes('tools'),
    vision: listed?.architecture?.input_modalities.includes('image'),
  };
}
