import { systemErrorCode, TracefixError } from '../system/errors';
import { parseJson } from '../system/json';
import type { Fetch } from './adapter';
import type { Endpoint } from './endpoint';
import { brokenOff, malformed, redirected, stalled, unreachable } from './explain';
import { Rejection } from './rejection';

const longestTimerMs = 2 ** 31 - 1;
const responseBytesLimit = 64 * 1024 * 1024;

export interface Line {
  readonly fetch: Fetch;
  /** Starts the wait for progress afresh. */
  readonly expectWithin: (waitMs: number) => void;
  /** Aborts when the exchange is over, for whatever reason. */
  readonly signal: AbortSignal;
}

/**
 * Runs an SDK's request under our own rules: no header but ours, cancel at any point, and a limit on silence.
 * It fails with the signal's reason, a Rejection or a TracefixError, whatever the SDK made of the fault.
 */
export async function exchange<T>(
  endpoint: Endpoint,
  waitMs: number,
  signal: AbortSignal,
  work: (line: Line) => Promise<T>,
): Promise<T> {
  signal.throwIfAborted();
  const controller = new AbortController();
  const cancel = (): void => controller.abort(signal.reason);
  signal.addEventListener('abort', cancel);
  let timer: NodeJS.Timeout | undefined;
  const expectWithin = (ms: number): void => {
    clearTimeout(timer);
    timer = setTimeout(() => controller.abort(stalled(endpoint, ms)), Math.min(ms, longestTimerMs));
  };
  // The SDKs wrap what fetch throws, and sometimes drop it.
  const fetchFaults = new Set<unknown>();
  const fetch: Fetch = (url, init) =>
    send(endpoint, url instanceof Request ? url.url : url, init, controller.signal).catch((error: unknown) => {
      fetchFaults.add(error);
      throw error;
    });
  // Work that is deaf to the signal must not hold up a cancel.
  const aborted = new Promise<never>((_resolve, reject) => controller.signal.addEventListener('abort', reject));
  try {
    expectWithin(waitMs);
    const result = await Promise.race([aborted, work({ fetch, expectWithin, signal: controller.signal })]);
    controller.signal.throwIfAborted();
    return result;
  } catch (error) {
    controller.signal.throwIfAborted();
    if (error instanceof TracefixError || error instanceof Rejection) throw error;
    if (fetchFaults.size > 0) throw [...fetchFaults].at(-1);
    throw isLostConnection(error) ? brokenOff(endpoint) : malformed(endpoint, 'malformed data');
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', cancel);
    controller.abort();
  }
}

async function send(
  endpoint: Endpoint,
  url: string | URL,
  init: RequestInit | undefined,
  signal: AbortSignal,
): Promise<Response> {
  const { fetch, dispatcher } = await import('./sdks/http-sdk');
  const response = await fetch(url, {
    method: init?.method,
    body: typeof init?.body === 'string' ? init.body : undefined,
    // The SDKs' headers are dropped: they hold keys, organisations and custom values from the environment.
    headers: {
      'content-type': 'application/json',
      'user-agent': 'tracefix',
      ...ownHeaders(endpoint),
    },
    redirect: 'manual',
    dispatcher,
    signal,
  }).catch((error: unknown) => {
    throw isLostConnection(error) ? brokenOff(endpoint) : unreachable(endpoint, error);
  });
  const { status, headers } = response;
  if (status >= 300 && status < 400) throw redirected(endpoint, headers.get('location'));
  const contentType = headers.get('content-type') ?? '';
  const body = (response.body as ReadableStream<Uint8Array> | null)?.pipeThrough(limitBytes(endpoint));
  const bounded = new Response(body, { headers: { 'content-type': contentType } });
  if (!response.ok) {
    // The ollama package would report this on standard output, so it never sees a failed response.
    const text = await bounded.text().catch(() => '');
    throw new Rejection(parseJson(text) ?? text, status, retryAfterMs(headers.get('retry-after')));
  }
  if (contentType.includes('html')) throw malformed(endpoint, 'an HTML page');
  return bounded;
}

function ownHeaders({ provider, apiKey }: Endpoint): Record<string, string> {
  if (provider === 'anthropic') return { 'anthropic-version': '2023-06-01', ...(apiKey && { 'x-api-key': apiKey }) };
  return apiKey ? { authorization: `Bearer ${apiKey}` } : {};
}

function limitBytes(endpoint: Endpoint): TransformStream<Uint8Array, Uint8Array> {
  let bytes = 0;
  return new TransformStream({
    transform(chunk, controller) {
      bytes += chunk.length;
      if (bytes > responseBytesLimit) throw malformed(endpoint, 'more than the limit of 64 MiB');
      controller.enqueue(chunk);
    },
  });
}

function retryAfterMs(header: string | null): number | undefined {
  if (!header) return undefined;
  const waitMs = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(waitMs) ? undefined : Math.max(0, waitMs);
}

function isLostConnection(error: unknown): boolean {
  // Anthropic's client wraps the fault in an error of its own.
  if (!(error instanceof TypeError)) return error instanceof Error && isLostConnection(error.cause);
  return error.message === 'terminated' || /^(UND_ERR_SOCKET|ECONNRESET)$/.test(systemErrorCode(error.cause) ?? '');
}
