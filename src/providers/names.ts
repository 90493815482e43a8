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

export interface ProviderSettings<Name = ProviderName> {
  readonly provider: Name;
  readonly baseUrl?: string;
  /** Without one, the server's only model is used. */
  readonly model?: string;
  /** The only credential that is ever sent. Providers read nothing from the environment. */
  readonly apiKey?: string;
  /** How long the model may produce nothing. By default ten minutes before its first token, and two after. */
  readonly stallMs?: number;
  /** How much the model thinks before it answers. Like `temperature`, it is left out for a model that rejects it. */
  readonly effort?: Effort;
  readonly temperature?: number;
}
