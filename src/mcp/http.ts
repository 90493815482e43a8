import { createHash, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { localhostHostValidation, localhostOriginValidation, toNodeHandler } from '@modelcontextprotocol/node';
import { describeError, TracefixError } from '../system/errors';
import type { McpHost } from './host';
import { HttpClients } from './http-clients';

export interface HttpOptions {
  /** 0 takes any that is free. */
  readonly port: number;
  readonly token: string;
  onListening(url: string): void;
}

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

function hasToken(request: IncomingMessage, token: string): boolean {
  const given = /^Bearer +(.+)$/i.exec(request.headers.authorization ?? '')?.[1];
  return given !== undefined && timingSafeEqual(digest(given), digest(token));
}

function refuse(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, {
    'content-type': 'application/json',
    ...(status === 401 && { 'www-authenticate': 'Bearer' }),
  });
  response.end(JSON.stringify({ jsonrpc: '2.0', id: null, error: { code: -32000, message } }));
}

/** Serves on loopback until the signal fires. A web page is kept out by the Host and Origin checks, and by the token. */
export async function serveOnHttp(host: McpHost, options: HttpOptions, signal: AbortSignal): Promise<void> {
  const clients = new HttpClients(host);
  const handle = toNodeHandler(clients);
  const guards = [localhostHostValidation(), localhostOriginValidation()];
  const server = createServer((request, response) => {
    if (!guards.every((passes) => passes(request, response))) return;
    if (!hasToken(request, options.token))
      return refuse(response, 401, 'The token is missing or wrong. Send the header "Authorization: Bearer TOKEN".');
    if (!/^\/(?:mcp\/?)?(?:\?|$)/.test(request.url ?? '')) return refuse(response, 404, 'The server is at /mcp.');
    response.once('close', clients.track(String(request.headers['mcp-session-id']), request.method === 'GET'));
    handle(request, response).catch(() => response.destroy());
  });
  await once(server.listen(options.port, '127.0.0.1'), 'listening').catch((error: unknown) => {
    const message = `Cannot listen on port ${options.port}: ${describeError(error)}.`;
    throw new TracefixError('port-unavailable', message, 'Choose another, or 0 for any that is free.');
  });
  options.onListening(`http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`);
  if (!signal.aborted) await once(signal, 'abort');
  server.close();
  await clients.close();
  server.closeAllConnections();
}
