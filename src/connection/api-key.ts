import type { EditorProviderName, ProviderSettings } from '../providers/names';
import { presets } from '../providers/presets';

/**
 * A provider's key from the environment. A provider's own variable goes to that provider alone, and the general one
 * only to a server that the user runs or has given the address of. The expert gets it only if it `sharesServer` with the model.
 */
export function keyFromEnvironment(
  { provider, baseUrl }: ProviderSettings<EditorProviderName>,
  role: 'model' | 'expert',
  sharesServer = false,
): string | undefined {
  if (provider === 'none' || provider === 'vscode') return undefined;
  const { TRACEFIX_API_KEY, TRACEFIX_EXPERT_API_KEY } = process.env;
  if (role === 'expert' && TRACEFIX_EXPERT_API_KEY) return TRACEFIX_EXPERT_API_KEY;
  const { keyVariable, isHosted } = presets[provider];
  const own = keyVariable && process.env[keyVariable];
  const general = (role === 'model' || sharesServer) && (baseUrl || !isHosted) ? TRACEFIX_API_KEY : undefined;
  // With an address, `openai` stands for any compatible server.
  return (provider === 'openai' ? general || own : own || general) || undefined;
}
