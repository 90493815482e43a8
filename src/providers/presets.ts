import type { EditorProviderName } from './names';

/** What is known of a provider before it is asked anything. */
export interface Preset {
  readonly title: string;
  /** The address when the user gives none. */
  readonly url?: string;
  /** Added to an address that has no path. */
  readonly path?: string;
  /** The variable that its own tools read a key from. */
  readonly keyVariable?: string;
  /** A paid service, whose own address needs a key. */
  readonly isHosted?: boolean;
  /** For a server that doesn't tell. */
  readonly assumedContext?: number;
}

const hosted = (title: string, url: string | undefined, keyVariable: string): Preset => ({
  title,
  url,
  keyVariable,
  isHosted: true,
  assumedContext: 128_000,
});
const local = (title: string, port: number, keyVariable: string): Preset => ({
  title,
  url: `http://127.0.0.1:${port}/v1`,
  path: '/v1',
  keyVariable,
});

export const presets: Readonly<Record<EditorProviderName, Preset>> = {
  none: { title: 'No model' },
  ollama: { title: 'Ollama', url: 'http://127.0.0.1:11434' },
  openai: { ...hosted('OpenAI', 'https://api.openai.com/v1', 'OPENAI_API_KEY'), assumedContext: undefined },
  anthropic: hosted('Anthropic', 'https://api.anthropic.com', 'ANTHROPIC_API_KEY'),
  deepseek: hosted('DeepSeek', 'https://api.deepseek.com', 'DEEPSEEK_API_KEY'),
  gemini: hosted('Gemini', 'https://generativelanguage.googleapis.com/v1beta/openai', 'GEMINI_API_KEY'),
  openrouter: {
    ...hosted('OpenRouter', 'https://openrouter.ai/api/v1', 'OPENROUTER_API_KEY'),
    assumedContext: undefined,
  },
  azure: { ...hosted('Azure OpenAI', undefined, 'AZURE_OPENAI_API_KEY'), path: '/openai/v1' },
  lmstudio: local('LM Studio', 1234, 'LM_API_TOKEN'),
  vllm: local('vLLM', 8000, 'VLLM_API_KEY'),
  llamacpp: local('llama.cpp', 8080, 'LLAMA_API_KEY'),
  compatible: { title: 'OpenAI-compatible server' },
  vscode: { title: "The editor's models" },
};
