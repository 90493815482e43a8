import type { ServedModel } from '../providers';
import { aboutExpert } from '../providers/endpoint';
import type { EditorProviderName, ProviderSettings } from '../providers/names';
import { ollamaHost } from '../providers/ollama-host';
import { budgetFrom, type Connection } from '../engine/api';
import type { ModelSettings } from './model-settings';

/** The server and model that the settings choose for each role, without keys. */
export interface ChosenModels<Name> {
  readonly model?: ProviderSettings<Name>;
  readonly expert?: ProviderSettings<Name>;
  /** The expert runs on the model's server, so one key serves both. */
  readonly sharesServer: boolean;
}

export function chooseModels<Name extends EditorProviderName>(settings: ModelSettings<Name>): ChosenModels<Name> {
  const { provider, expertProvider, expertModel, modelTimeoutSeconds } = settings;
  // With no model, nothing leaves the machine, whatever else is set.
  if (!provider || provider === 'none') return { sharesServer: false };
  const stallMs = modelTimeoutSeconds && modelTimeoutSeconds * 1000;
  const { effort, temperature, contextTokens } = settings;
  const baseUrl = settings.baseUrl || undefined;
  const model = { provider, baseUrl, model: settings.model || undefined, effort, temperature, contextTokens, stallMs };
  if (expertProvider === 'none' || !(expertProvider || expertModel || settings.expertBaseUrl))
    return { model, sharesServer: false };
  const expert = {
    provider: expertProvider ?? provider,
    baseUrl: settings.expertBaseUrl || (expertProvider ? undefined : baseUrl),
    model: expertModel || undefined,
    effort: settings.expertEffort,
    contextTokens: settings.expertContextTokens,
    stallMs,
  };
  return { model, expert, sharesServer: expert.provider === provider && expert.baseUrl === baseUrl };
}

/** `create` makes a model, or fails for wrong settings. It sends nothing. */
export function openConnection<Name extends EditorProviderName>(
  settings: ModelSettings<Name>,
  keys: { readonly model?: string; readonly expert?: string },
  create: (settings: ProviderSettings<Name>) => ServedModel | null,
): Connection {
  const choices = chooseModels(settings);
  const open = (role: 'model' | 'expert'): ServedModel | null => {
    const choice = choices[role];
    return choice ? create(withEnvironment({ ...choice, apiKey: keys[role] })) : null;
  };
  const model = open('model');
  try {
    return {
      model,
      expert: open('expert')?.asExpert() ?? null,
      prices: { model: settings.price, expert: settings.expertPrice },
      secrets: [...new Set([keys.model, keys.expert].flatMap((key) => key?.trim() || []))],
      budget: budgetFrom({
        attempts: settings.maxAttempts,
        modelCalls: settings.maxModelCalls,
        tokens: settings.maxTokens,
      }),
    };
  } catch (error) {
    throw aboutExpert(error);
  }
}

/** Adds what a provider's own tools take from the environment: Ollama's address, and the workspace of Anthropic's key. */
export function withEnvironment<Name>(choice: ProviderSettings<Name>): ProviderSettings<Name> {
  if (choice.provider === 'anthropic' && choice.apiKey)
    return { ...choice, workspaceId: process.env.ANTHROPIC_WORKSPACE_ID };
  return choice.provider === 'ollama' && !choice.baseUrl ? { ...choice, baseUrl: ollamaHost() } : choice;
}
