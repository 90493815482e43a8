import type { Socket } from 'node:net';
import type { HttpRequest, RequestReplay } from '../../system/http-request';
import { isError, unknownPathOf, type Reply, type ReplayFindings } from './exchange';
import type { Listener, OwnServers } from './own-servers';
import { send, type WholeReply } from './send';

/** A server of ours that has just begun to listen. */
export interface RunningServer {
  readonly servers: OwnServers;
  readonly listener: Listener;
  /** Open, and not yet used. */
  readonly socket: Socket;
  /** Ends at the time limit, or with the server. */
  readonly signal: AbortSignal;
}

/** Which further requests follow one that succeeds. */
export interface FollowUps {
  readonly others?: readonly HttpRequest[];
  readonly asksForFallback?: boolean;
}

const followUpMs = 10_000;

export function sendFirst(request: HttpRequest, { socket, listener, signal }: RunningServer): Promise<WholeReply> {
  return send(request, { socket, port: listener.asked || listener.port }, signal);
}

async function sendAnother(request: HttpRequest, server: RunningServer): Promise<WholeReply | undefined> {
  const { servers, listener } = server;
  const socket = (request.port && (await servers.connectTo(request.port))) || (await servers.connect(listener));
  const signal = AbortSignal.any([server.signal, AbortSignal.timeout(followUpMs)]);
  return socket && sendFirst(request, { ...server, socket, signal }).catch(() => undefined);
}

export async function sendFollowUps(
  replay: RequestReplay,
  reply: Reply & { readonly digest?: string },
  { others = [], asksForFallback }: FollowUps,
  server: RunningServer,
): Promise<Omit<ReplayFindings, 'raised'>> {
  const statuses = [];
  for (const other of others) statuses.push((await sendAnother(other, server))?.status ?? null);
  const isAsked = asksForFallback && reply.digest && !isError(reply.status);
  const fallback = isAsked ? await sendAnother(unknownPathOf(replay), server) : undefined;
  return { others: statuses, isFallback: fallback !== undefined && fallback.digest === reply.digest };
}
