import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { text as readText } from 'node:stream/consumers';
import { ReadableStream } from 'node:stream/web';
import { systemErrorCode } from '../system/errors';
import { parseJson } from '../system/json';
import type { Endpoint } from './endpoint';
import { brokenOff, malformed, proxyRefused, redirected, unreachable } from './explain';
import { proxyAgent, proxyFor } from './proxy';
import { Rejection } from './rejection';

const connectMs = 10_000;
const responseBytesLimit = 64 * 1024 * 1024;

/**
 * One HTTP request, which rejects unless the answer is a success. The editor gives `fetch` and `node:http` its proxy and
 * certificates, but its `fetch` gives up after 300 s of silence, whatever it is told, and a model on a CPU can need longer.
 */
export async function sendToProvider(
  endpoint: Endpoint,
  url: URL,
  init: RequestInit,
  signal: AbortSignal,
): Promise<Response> {
  const response = await request(endpoint, url, init, signal);
  const { statusCode: status = 0, headers } = response;
  if (status >= 300 && status < 400) throw redirected(endpoint, headers.location);
  const body = readBody(endpoint, response);
  if (status >= 400) {
    // The ollama package would report this on standard output, so it never sees a failed response.
    const text = await readText(body).catch(() => '');
    throw new Rejection(parseJson(text) ?? text, status, headers);
  }
  const contentType = headers['content-type'] ?? '';
  if (contentType.includes('html')) throw malformed(endpoint, 'an HTML page');
  // Given the iterable itself, Node 20's Response throws an uncaught error when its reader stops early.
  return new Response(ReadableStream.from(body), { headers: { 'content-type': contentType } });
}

async function request(endpoint: Endpoint, url: URL, init: RequestInit, signal: AbortSignal): Promise<IncomingMessage> {
  const proxy = proxyFor(endpoint.url);
  const tunnel = new AbortController();
  const agent = proxy && (await proxyAgent(proxy, url, tunnel.signal));
  signal.throwIfAborted();
  // The SDKs' headers are dropped: they hold keys, organisations and custom values from the environment.
  const options = { method: init.method, headers: ownHeaders(endpoint), agent, timeout: connectMs };
  return new Promise((resolve, reject) => {
    const outgoing = (url.protocol === 'https:' ? https : http).request(url, options);
    // Not the `signal` option: its error goes uncaught if the socket is just being handed back for reuse.
    signal.addEventListener('abort', () => {
      if (!outgoing.socket) tunnel.abort();
      outgoing.destroy();
    });
    let tunnelStatus: number | undefined;
    // A proxy's refusal of a tunnel is passed on as if the server had sent it.
    outgoing.on('proxyConnect', ({ statusCode }: { statusCode: number }) => (tunnelStatus = statusCode));
    outgoing.on('response', (response) => {
      const isRefused = response.statusCode === 407 || (tunnelStatus ?? 200) !== 200;
      if (isRefused) reject(proxyRefused(endpoint, response.statusCode, proxy));
      else resolve(response);
    });
    outgoing.on('timeout', () => {
      if (outgoing.socket?.connecting) outgoing.destroy(new Error('timed out'));
    });
    outgoing.on('error', (error) => {
      const isDropped = /^(ECONNRESET|EPIPE)$/.test(systemErrorCode(error) ?? '');
      reject(isDropped ? brokenOff(endpoint) : unreachable(endpoint, error, proxy));
    });
    outgoing.end(typeof init.body === 'string' ? init.body : undefined);
  });
}

function ownHeaders({ provider, apiKey, workspaceId }: Endpoint): Record<string, string> {
  const usual = { 'content-type': 'application/json', 'accept-encoding': 'identity', 'user-agent': 'tracefix' };
  if (provider !== 'anthropic') return { ...usual, ...(apiKey && { authorization: `Bearer ${apiKey}` }) };
  return {
    ...usual,
    'anthropic-version': '2023-06-01',
    ...(apiKey && { 'x-api-key': apiKey }),
    ...(workspaceId && { 'anthropic-workspace-id': workspaceId }),
  };
}

async function* readBody(endpoint: Endpoint, chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  let bytes = 0;
  try {
    for await (const chunk of chunks) {
      bytes += chunk.length;
      if (bytes > responseBytesLimit) break;
      yield chunk;
    }
  } catch {
    throw brokenOff(endpoint);
  }
  if (bytes > responseBytesLimit) throw malformed(endpoint, 'more than the limit of 64 MiB');
}
