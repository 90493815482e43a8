import { once } from 'node:events';
import type { Socket } from 'node:net';
import WebSocket from 'ws';
import * as z from 'zod';
import type { Launcher } from '../../system/launcher';
import { RefusedError, Replies } from '../replies';
import type { Send } from './protocol';

const messageSchema = z.object({
  id: z.number().optional(),
  method: z.string().optional(),
  params: z.unknown().optional(),
  result: z.unknown().optional(),
  error: z.object({ message: z.string() }).optional(),
});

/** A client of one Node process's inspector. */
export class InspectorConnection {
  private readonly replies = new Replies();
  private readonly listeners = new Map<string, (params: unknown) => void>();
  readonly closed: Promise<void>;

  private constructor(private readonly socket: WebSocket) {
    socket.on('message', (data: Buffer) => {
      const { id, method = '', params, result, error } = messageSchema.parse(JSON.parse(data.toString()));
      if (id === undefined) this.listeners.get(method)?.(params);
      else this.replies.settle(id, error ? new RefusedError(error.message) : { result });
    });
    this.closed = new Promise<void>((resolve) => socket.on('close', () => resolve())).then(() => this.replies.close());
  }

  static async open(url: string, launcher: Launcher): Promise<InspectorConnection> {
    const createConnection = (): Socket => launcher.connect(Number(new URL(url).port));
    const socket = new WebSocket(url, { createConnection, perMessageDeflate: false, maxPayload: 512 * 1024 * 1024 });
    socket.on('error', () => undefined);
    await once(socket, 'open');
    return new InspectorConnection(socket);
  }

  readonly send: Send = (method, params = {}) =>
    this.replies.request((id) => this.socket.send(JSON.stringify({ id, method, params })));

  /** One listener an event: a new one replaces the last. */
  on(method: string, listener: (params: unknown) => void): void {
    this.listeners.set(method, listener);
  }

  close(): void {
    this.socket.terminate();
  }
}
