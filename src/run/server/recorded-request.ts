import * as z from 'zod';
import type { HttpRequest } from '../../system/http-request';

export interface RecordedRequest {
  readonly request: HttpRequest;
  readonly status: number;
  /** False when its body was over the limit, or did not arrive. It cannot be sent again then. */
  readonly isWhole: boolean;
}

const messageSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('listening') }),
  z.object({
    kind: z.literal('request'),
    method: z.string().regex(/^[A-Z-]+$/),
    path: z.string().startsWith('/'),
    headers: z.array(z.tuple([z.string(), z.string()])),
    body: z.string().nullable(),
    port: z.int(),
    isTls: z.boolean(),
    status: z.int(),
  }),
]);

/** One line from a probe. Undefined when it only says that a server has started. It throws for anything else. */
export function parseMessage(line: string): RecordedRequest | undefined {
  const message = messageSchema.parse(JSON.parse(line), { jitless: true });
  if (message.kind === 'listening') return undefined;
  const { method, path, headers, body, port, isTls, status } = message;
  const request = { method, path, headers, ...(body && { body }), ...(port > 0 && { port }), ...(isTls && { isTls }) };
  return { request, status, isWhole: body !== null };
}
