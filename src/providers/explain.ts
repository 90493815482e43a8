import { hostname } from 'node:os';
import { advice } from '../system/advice';
import { systemErrorCode, TracefixError } from '../system/errors';
import { clip } from '../system/text';
import { type Endpoint, isLocal, where } from './endpoint';
import type { Proxy } from './proxy';
import type { Rejection } from './rejection';

const checkUrl = `Check the address (${where.url})`;

/** A server's words on one short line, without the key. */
export function quoteServer(endpoint: Endpoint, text: string): string {
  const keyless = endpoint.apiKey ? text.replaceAll(endpoint.apiKey, '[key]') : text;
  const line = keyless.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  return clip(line, 300);
}

export function explainRejection(endpoint: Endpoint, rejection: Rejection): TracefixError {
  const { url, provider } = endpoint;
  const status = rejection.status ? ` (HTTP ${rejection.status})` : '';
  const words = rejection.message.trimStart().startsWith('<') ? 'a web page' : quoteServer(endpoint, rejection.message);
  const said = words ? ` It sent: ${words}${/[.!?…]$/.test(words) ? '' : '.'}` : '';
  switch (rejection.kind) {
    case 'key':
      // These replies often quote part of the key, so their words are left out.
      return new TracefixError(
        'config-key',
        endpoint.apiKey ? `${url} did not accept the API key${status}.` : `${url} needs an API key${status}.`,
        `Set a key that may use this model, with ${where.key(provider)}.`,
      );
    case 'workspace':
      return new TracefixError(
        'config-key',
        `${url} needs to know which workspace the API key acts in${status}.${said}`,
        advice('workspaceId'),
      );
    case 'garbled':
      return new TracefixError(
        'model-bad-reply',
        `The server at ${url} could not read its model's reply${status}.${said}`,
        `Try again, or choose a stronger model with ${where.model}.`,
      );
    case 'quota':
      return new TracefixError(
        'model-quota',
        `The account at ${url} has used up its quota or credit${status}.`,
        'Add credit or raise the limit on its billing page, or choose another provider.',
      );
    case 'rate': {
      const seconds = Math.ceil((rejection.retryAfterMs ?? 0) / 1000);
      return new TracefixError(
        'model-rate-limit',
        `The rate limit of ${url} was reached${status}.${said}`,
        `Wait ${seconds > 1 ? `${seconds} seconds` : 'a minute'} and try again, or choose another model.`,
      );
    }
    case 'overflow':
      return new TracefixError(
        'model-overflow',
        `The request is too long for the model's context${status}.${said}`,
        `Give the server a larger context size, state its size (${where.context}), or choose another model.`,
      );
    case 'refusal':
      return refused(endpoint, rejection.message);
    case 'path':
      return wrongPath(endpoint, `${status}.${said}`);
    default:
      return new TracefixError(
        'model-server',
        `The model server at ${url} failed${status}.${said}`,
        "Try again. If it keeps happening, read the server's log or choose another model.",
      );
  }
}

function wrongPath({ url, provider }: Endpoint, detail: string): TracefixError {
  const api = provider === 'ollama' ? "Ollama's" : provider === 'anthropic' ? "Anthropic's" : "OpenAI's";
  return new TracefixError(
    'config-url',
    `${url} does not serve ${api} API${detail}`,
    `${checkUrl}${api === "OpenAI's" ? ': most servers need it to end in /v1' : ''}.`,
  );
}

/** The first few names, for a message. */
export function nameModels(endpoint: Endpoint, models: readonly string[]): string {
  const more = models.length > 8 ? ` and ${models.length - 8} more` : '';
  return quoteServer(endpoint, models.slice(0, 8).join(', ')) + more;
}

export function missingModel(endpoint: Endpoint, model: string, available: readonly string[] = []): TracefixError {
  const name = quoteServer(endpoint, model);
  const has = available.length > 0 ? ` It has ${nameModels(endpoint, available)}.` : '';
  const choose = endpoint.provider === 'ollama' ? `Download it with "ollama pull ${name}", or choose` : 'Choose';
  const message = `The model "${name}" was not found at ${endpoint.url}.${has}`;
  return new TracefixError('config-model', message, `${choose} another with ${where.model}.`);
}

/** Without the password that its address may hold. */
const nameProxy = ({ url, variable }: Proxy): string => `the proxy ${url.host} from ${variable}`;
const checkProxy = `or ${advice('noProxy')}`;

export function proxyRefused(endpoint: Endpoint, status: number | undefined, proxy?: Proxy): TracefixError {
  return new TracefixError(
    'model-unreachable',
    `Could not connect to ${endpoint.url}: ${proxy ? nameProxy(proxy) : 'the proxy'} refused (HTTP ${status}).`,
    `${status === 407 ? 'Put your user name and password in its address, as http://USER:PASSWORD@HOST:PORT' : 'Check the address and that the proxy allows it'}, ${checkProxy}`,
  );
}

export function unreachable(endpoint: Endpoint, error: Error, proxy?: Proxy): TracefixError {
  const detail = quoteServer(endpoint, systemErrorCode(error) ?? error.message);
  const route = proxy ? ` through ${nameProxy(proxy)}` : '';
  const message = `Could not connect to a model server at ${endpoint.url}${route} (${detail}).`;
  if (/CERT|SSL|TLS|SIGNATURE|EPROTO/.test(detail)) {
    const nextStep = `${checkUrl} and whether it uses http or https. ${advice('certificate')}`;
    return new TracefixError('model-unreachable', message, nextStep);
  }
  if (proxy) return new TracefixError('model-unreachable', message, `Check that the proxy is running, ${checkProxy}`);
  if (!isLocal(endpoint)) {
    const nextStep = `${checkUrl} and your network. Behind a proxy, set ${advice('proxy')}.`;
    return new TracefixError('model-unreachable', message, nextStep);
  }
  const start = endpoint.provider === 'ollama' ? 'Start Ollama there with "ollama serve"' : 'Start the server there';
  return new TracefixError(
    'model-unreachable',
    `${message} Here localhost is ${hostname()}, the machine that runs Tracefix, which over SSH, in WSL or in a container is not your desktop.`,
    `${start}, or give its address with ${where.url}.`,
  );
}

export function redirected(endpoint: Endpoint, location: string | undefined): TracefixError {
  const target = location ? ` to ${quoteServer(endpoint, location.split('?', 1).join(''))}` : '';
  const message = `${endpoint.url} redirects${target}, and Tracefix sends code only to the address that you gave.`;
  return new TracefixError('config-url', message, `Give the final address with ${where.url}.`);
}

export function refused(endpoint: Endpoint, words: string): TracefixError {
  return new TracefixError(
    'model-refusal',
    `The model refused to answer${words.trim() ? `: ${quoteServer(endpoint, words)}` : '.'}`,
    `Look at what was sent, or choose another model with ${where.model}.`,
  );
}

export function lacking(label: string, feature: 'tools' | 'vision', words?: string): TracefixError {
  const said = words ? ` It sent: ${words}` : '';
  return feature === 'tools'
    ? new TracefixError(
        'model-no-tools',
        `The model (${label}) cannot call tools.${said}`,
        `Turn on tool calling in its server, or choose another model with ${where.model}.`,
      )
    : new TracefixError(
        'model-no-vision',
        `The model (${label}) cannot read images.${said}`,
        `Paste the text in place of the picture, or choose a model with vision (${where.model}).`,
      );
}

export function malformed(endpoint: Endpoint, what: string): TracefixError {
  return new TracefixError(
    'model-malformed',
    `${endpoint.url} sent ${what} in place of a model's reply.`,
    `${checkUrl} and the provider, and that no proxy or sign-in page stands in between.`,
  );
}

export function brokenOff(endpoint: Endpoint): TracefixError {
  return new TracefixError(
    'model-stream-cut',
    `The reply from ${endpoint.url} was cut off: the stream ended before the model had finished.`,
    "Try again. If it keeps happening, look in the server's log for a crash or a lack of memory.",
  );
}

export function stalled(endpoint: Endpoint, waitedMs: number): TracefixError {
  return new TracefixError(
    'model-stalled',
    `The model server at ${endpoint.url} stalled: it produced nothing for ${waitedMs / 1000} s.`,
    `Check that it is not overloaded and try again, or choose a smaller model with ${where.model}. To wait longer, use ${advice('modelTimeout')}.`,
  );
}
