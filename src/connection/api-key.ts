import type { EditorProviderName } from '../providers/names';
import { presets } from '../providers/presets';

/**
 * A provider's key from the environment. A provider's own variable goes to that provider alone, and the general one
 * only to a server that the user runs or has given the address of.
 */
export function keyFromEnvironment(provider: EditorProviderName, baseUrl: string | undefined): string | undefined {
  if (provider === 'none' || provider === 'vscode') return undefined;
  const own = ownKey(provider);
  const general = baseUrl || !presets[provider].isHosted ? process.env.TRACEFIX_API_KEY : undefined;
  // With an address, `openai` stands for any compatible server.
  return (provider === 'openai' ? general || own : own || general) || undefined;
}

/** `sharesServer`: the expert is at the model's server, whose key it may then use. */
export function expertKeyFromEnvironment(
  provider: EditorProviderName,
  baseUrl: string | undefined,
  sharesServer: boolean,
): string | undefined {
  return (
    process.env.TRACEFIX_EXPERT_API_KEY || (sharesServer ? keyFromEnvironment(provider, baseUrl) : ownKey(provider))
  );
}

function ownKey(provider: EditorProviderName): string | undefined {
  const { keyVariable } = presets[provider];
  return (keyVariable && process.env[keyVariable]) || undefined;
}
