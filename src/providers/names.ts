export const providerNames = ['none', 'ollama', 'openai', 'compatible'] as const;

export type ProviderName = (typeof providerNames)[number];

export interface ProviderSettings {
  readonly provider: ProviderName;
  readonly baseUrl?: string;
  /** Without one, the server's only model is used. */
  readonly model?: string;
  /** The only credential that is ever sent. Providers read nothing from the environment. */
  readonly apiKey?: string;
  /** How long the model may produce nothing. By default ten minutes before its first token, and two after. */
  readonly stallMs?: number;
}
