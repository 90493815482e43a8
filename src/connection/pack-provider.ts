import type { Pack } from '../engine/api';
import { providerNames, type EditorProviderName, type ProviderName } from '../providers/names';
import { advice } from '../system/advice';
import { TracefixError } from '../system/errors';
import type { ModelSettings } from './model-settings';

export interface PackProvider<Name extends EditorProviderName> {
  readonly settings: ModelSettings<Name | ProviderName>;
  /** The pack chose the address, so no key may go there. */
  readonly keyless: boolean;
}

/**
 * The provider that a pack runs on. The user's own always wins. The pack's is used only if they have chosen none and
 * `approve` says yes: a pack may have come with a repository.
 */
export async function providerForPack<Name extends EditorProviderName>(
  { name: packName, provider: wish }: Pack,
  chosen: ModelSettings<Name>,
  approve?: (question: string) => Promise<boolean>,
): Promise<PackProvider<Name>> {
  if (chosen.provider && chosen.provider !== 'none') {
    const model = chosen.model || (chosen.provider === wish?.name ? wish.model : undefined);
    return { settings: { ...chosen, model }, keyless: false };
  }
  const provider = providerNames.find((name) => name === wish?.name && name !== 'none');
  if (!wish || !provider)
    throw new TracefixError('config-pack', `The pack "${packName}" needs a model.`, 'Choose a provider.');
  const { baseUrl, model } = wish;
  const endpoint = baseUrl ? `${provider} at ${baseUrl}` : provider;
  if (await approve?.(`Send your code to ${endpoint}, as the pack asks?`)) {
    const settings = { ...chosen, provider, baseUrl, model: chosen.model || model, expertProvider: 'none' } as const;
    return { settings, keyless: baseUrl !== undefined };
  }
  throw new TracefixError(
    'config-pack-endpoint',
    `The pack "${packName}" asks for ${endpoint}, which you have not approved.`,
    `Choose a provider yourself with ${advice('provider')}.`,
  );
}
