import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { ClientRequest, type IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { decodeXML } from 'entities/lib/decode.js';
import { headerOf, type HttpRequest } from '../../system/http-request';
import type { Reply } from './exchange';

export interface WholeReply extends Reply {
  /** Equal for two replies that differ only in the path that they quote. */
  readonly digest: string;
}

/** These belong to one connection, or would get a reply that is compressed or empty. */
const leftOut =
  /^(connection|keep-alive|content-length|transfer-encoding|expect|upgrade|te|accept-encoding|if-none-match|if-modified-since|proxy-.*)$/;
const keptBytes = 256 * 1024;
const shownLength = 300;

/** One line of a body, for the user. */
export function previewOf(body: Buffer): string {
  const text = body.subarray(0, keptBytes).toString();
  if (text.includes('\0')) return `(${body.length} bytes)`;
  const title = /^\s*</.test(text) ? /<title>([^<]*)</i.exec(text)?.[1] : undefined;
  return (title === undefined ? text : decodeXML(title)).replaceAll(/\s+/g, ' ').trim();
}

export const shorten = (text: string): string => (text.length > shownLength ? `${text.slice(0, shownLength)}…` : text);

/** Sends a request over a socket that leads to our own server, and reads the reply to its end. */
export async function send(
  request: HttpRequest,
  server: { readonly socket: Socket; readonly port: number },
  signal: AbortSignal,
): Promise<WholeReply> {
  const { method, path } = request;
  const body = Buffer.from(request.body ?? '', 'base64');
  const headers = [
    ...(headerOf(request, 'host') ? [] : ['host', `localhost:${server.port}`]),
    ...request.headers.filter(([name]) => !leftOut.test(name)).flat(),
    ...(body.length > 0 || !['GET', 'HEAD'].includes(method) ? ['content-length', String(body.length)] : []),
  ];
  // A dev server signs its own certificate, and the socket leads nowhere else.
  const socket = request.isTls
    ? (await import('node:tls')).connect({ socket: server.socket, rejectUnauthorized: false })
    : server.socket;
  try {
    // The editor replaces `http.request` with one that picks a connection of its own.
    const sent = new ClientRequest({ method, path, headers, signal, createConnection: () => socket });
    // A server may answer, and close, before it has read the body.
    sent.on('error', () => undefined).end(body);
    const [reply] = (await once(sent, 'response')) as [IncomingMessage];
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of reply as AsyncIterable<Buffer>)
      if ((size += chunk.length) - chunk.length < keptBytes) chunks.push(chunk);
    const status = reply.statusCode ?? 0;
    const location = reply.headers.location ?? '';
    const content = Buffer.concat(chunks);
    const steady = `${status} ${location} ${content.toString('latin1')}`.replaceAll(path.slice(1) || '\0', '');
    const text = location ? `to ${location}` : previewOf(content);
    return { status, text, digest: createHash('sha256').update(steady).digest('hex') };
  } finally {
    socket.destroy();
  }
}
