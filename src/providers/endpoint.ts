import { advice } from '../system/advice';
import { TracefixError } from '../system/errors';
import type { EditorProviderName, ProviderSettings } from './names';
import { presets } from './presets';

/** A server, and how to talk to it. */
export interface Endpoint {
  readonly provider: EditorProviderName;
  /** With no credentials, query or final slash, so it is fit to show. */
  readonly url: string;
  readonly apiKey: string | undefined;
  readonly workspaceId?: string;
  readonly stallMs: number | undefined;
}

/** Where the user changes each setting, in either host. */
export const where = {
  url: advice('baseUrl'),
  model: advice('model'),
  context: advice('contextTokens'),
  key: (provider: EditorProviderName): string => advice('key', presets[provider].keyVariable ?? 'TRACEFIX_API_KEY'),
};

const expertNames: Readonly<Record<string, string>> = {
  [where.url]: advice('expertBaseUrl'),
  [where.model]: advice('expertModel'),
  [where.context]: advice('expertContextTokens'),
  [advice('key')]: advice('expertKey'),
  TRACEFIX_API_KEY: 'TRACEFIX_EXPERT_API_KEY',
};

/** The same error, pointing at the expert's own flags and settings. */
export function aboutExpert(error: unknown): unknown {
  if (!(error instanceof TracefixError)) return error;
  const nextStep = Object.entries(expertNames).reduce((text, [from, to]) => text.replaceAll(from, to), error.nextStep);
  return new TracefixError(error.code, `The expert model: ${error.message}`, nextStep);
}

/**
 * Checks the settings. The provider's own address stands in for an absent or blank base URL.
 * `route` matches the end of an address that the API's client adds by itself.
 */
export function makeEndpoint(settings: ProviderSettings, route?: RegExp): Endpoint {
  const { provider, stallMs } = settings;
  const apiKey = settings.apiKey?.trim() || undefined;
  if (apiKey && !/^[\x20-\x7e]+$/.test(apiKey)) {
    const message = 'The API key contains a line break or another invalid character.';
    throw new TracefixError('config-key', message, `Copy it again, and set it with ${where.key(provider)}.`);
  }
  if (stallMs !== undefined && !(stallMs > 0)) {
    const message = "The model's timeout must be above zero.";
    throw new TracefixError('config-stall', message, 'Give a positive time, or none for the default.');
  }
  const workspaceId = settings.workspaceId?.trim() || undefined;
  if (workspaceId && !/^[\w-]+$/.test(workspaceId)) {
    const message = 'The workspace ID contains an invalid character.';
    throw new TracefixError('config-key', message, 'Copy it again, and set it with ANTHROPIC_WORKSPACE_ID.');
  }
  const preset = presets[provider];
  const url = checkUrl(settings.baseUrl?.trim() || preset.url, provider);
  if (preset.isHosted && url === preset.url && !apiKey) {
    throw new TracefixError('config-key', `${preset.title} needs an API key.`, `Set one with ${where.key(provider)}.`);
  }
  return { provider, url: route ? url.replace(route, '') : url, apiKey, workspaceId, stallMs };
}

export function isLocal(endpoint: Pick<Endpoint, 'url'>): boolean {
  return /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(new URL(endpoint.url).hostname);
}

// A refused URL is never quoted: it may be a key pasted into the wrong field.
function checkUrl(text: string | undefined, provider: EditorProviderName): string {
  const { url: usual = 'http://127.0.0.1:8080/v1', path = '' } = presets[provider];
  const example = provider === 'azure' ? 'https://RESOURCE.openai.azure.com' : usual;
  const refuse = (message: string): TracefixError =>
    new TracefixError('config-url', message, `Give an address such as ${example} with ${where.url}.`);
  if (!text) throw refuse(`The ${provider} provider needs a base URL.`);
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) {
    throw refuse('The base URL is not a valid address that starts with http:// or https://.');
  }
  const url = new URL(text);
  if (url.username || url.password || url.search) {
    throw refuse('The base URL may not hold a user name, a password or a query; a key has its own setting.');
  }
  const given = url.pathname.replace(/\/$/, '');
  return url.origin + (`${path}/`.startsWith(`${given}/`) ? path : given);
}
