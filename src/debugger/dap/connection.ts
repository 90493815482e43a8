import type { Socket } from 'node:net';
import * as z from 'zod';
import { parseJson } from '../../system/json';
import { RefusedError, Replies } from '../replies';

const messageSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('event'), event: z.string(), body: z.unknown().optional() }),
  z.object({
    type: z.literal('response'),
    request_seq: z.number(),
    success: z.boolean(),
    message: z.string().nullish(),
    body: z.unknown().optional(),
  }),
]);
const largestMessageBytes = 64 * 1024 * 1024;

/** A client of the Debug Adapter Protocol. A peer that breaks the protocol is disconnected. */
export class DapConnection {
  private readonly replies = new Replies();
  private received = Buffer.alloc(0);
  onEvent: (event: string, body: unknown) => void = () => undefined;

  constructor(private readonly socket: Socket) {
    socket.setNoDelay(true);
    socket.on('data', (chunk) => this.receive(chunk));
    socket.on('error', () => undefined).on('close', () => this.replies.close());
  }

  readonly request = (command: string, args: object = {}): Promise<unknown> =>
    this.replies.request((seq) => {
      const text = JSON.stringify({ seq, type: 'request', command, arguments: args });
      this.socket.write(`Content-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`);
    });

  close(): void {
    this.socket.destroy();
  }

  private receive(chunk: Buffer): void {
    this.received = Buffer.concat([this.received, chunk]);
    for (;;) {
      const start = this.received.indexOf('\r\n\r\n') + 4;
      if (start < 4) return this.received.length > 1024 ? this.close() : undefined;
      const length = Number(/Content-Length: *(\d+)/i.exec(this.received.toString('latin1', 0, start))?.[1]);
      if (!(length <= largestMessageBytes)) return this.close();
      if (this.received.length < start + length) return;
      const json = parseJson(this.received.toString('utf8', start, start + length));
      if (json === undefined) return this.close();
      this.received = this.received.subarray(start + length);
      const message = messageSchema.safeParse(json).data;
      if (message?.type === 'event') this.onEvent(message.event, message.body);
      else if (message) {
        const outcome = message.success ? { result: message.body } : new RefusedError(message.message ?? 'no reason');
        this.replies.settle(message.request_seq, outcome);
      }
    }
  }
}
