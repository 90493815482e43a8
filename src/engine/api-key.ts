import type { ProviderName } from '../providers/names';

/** A provider's key from the environment. OpenAI's own variable goes to the `openai` provider alone. */
export function keyFromEnvironment(provider: ProviderName, baseUrl: string | undefined): string | undefined {
  const { OPENAI_API_KEY, TRACEFIX_API_KEY } = process.env;
  if (provider === 'openai') return (baseUrl ? TRACEFIX_API_KEY || OPENAI_API_KEY : OPENAI_API_KEY) || undefined;
  return provider === 'none' ? undefined : TRACEFIX_API_KEY || undefined;
}
