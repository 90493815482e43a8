export const providerNames = [
  'none',
  'ollama',
  'openai',
  'anthropic',
  'deepseek',
  'gemini',
  'openrouter',
  'azure',
  'lmstudio',
  'vllm',
  'llamacpp',
  'compatible',
] as const;

export type ProviderName = (typeof providerNames)[number];

/** The editor adds its own models. */
export const editorProviderNames = [...providerNames, 'vscode'] as const;

export type EditorProviderName = (typeof editorProviderNames)[number];

export const efforts = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const;

export type Effort = (typeof efforts)[number];

export const contextRange = { least: 2048, most: 100_000_000, isWhole: true } as const;

export interface ProviderSettings<Name = ProviderName> {
  readonly provider: Name;
  readonly baseUrl?: string;
  /** Without one, the server's only model is used. */
  readonly model?: string;
  /** The only credential that is ever sent. Providers read only the proxy from the environment. */
  readonly apiKey?: string;
  /** For an Anthropic key that belongs to no single workspace. */
  readonly workspaceId?: string;
  /** How many tokens a request and its reply may hold together. By default what the server reports. */
  readonly contextTokens?: number;
  /** How long the model may produce nothing. By default ten minutes before its first token, and two after. */
  readonly stallMs?: number;
  /** How much the model thinks before it answers. Like `temperature`, it is left out for a model that rejects it. */
  readonly effort?: Effort;
  readonly temperature?: number;
}
