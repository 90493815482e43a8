import { randomUUID } from 'node:crypto';
import {
  createMcpHandler,
  isLegacyRequest,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import { Client } from './client';
import type { McpHost } from './host';
import { createServer } from './server';

interface Known {
  readonly client: Client;
  readonly transport: WebStandardStreamableHTTPServerTransport;
  openRequests: number;
  /** It has held a stream open for the server's messages, and so would reopen one if it were still there. */
  hasListened: boolean;
  farewell?: NodeJS.Timeout;
}

const idleMs = 15 * 60_000;
const reconnectMs = 5000;

/**
 * The clients of the HTTP server. Up to protocol 2025 each has an id, and its own sessions. Later ones are anonymous:
 * they share one set of sessions, each known only by its random id, and a session ends when it has lain idle.
 */
export class HttpClients {
  private readonly known = new Map<string, Known>();
  private readonly anonymous: Client;
  private readonly stateless: ReturnType<typeof createMcpHandler>;

  constructor(private readonly host: McpHost) {
    this.anonymous = new Client(host, idleMs);
    this.stateless = createMcpHandler(() => createServer(this.anonymous), { legacy: 'reject' });
  }

  readonly fetch = async (request: Request): Promise<Response> => {
    if (!(await isLegacyRequest(request))) return this.stateless.fetch(request);
    const id = request.headers.get('mcp-session-id');
    const transport = id === null ? await this.welcome() : this.known.get(id)?.transport;
    const error = { code: -32001, message: 'Session not found. Connect again.' };
    return transport?.handleRequest(request) ?? Response.json({ jsonrpc: '2.0', id: null, error }, { status: 404 });
  };

  /** Notes a client's request. Call the result when its connection has closed. */
  track(id: string, isListening: boolean): () => void {
    const known = this.known.get(id);
    if (!known) return () => undefined;
    clearTimeout(known.farewell);
    known.openRequests++;
    known.hasListened ||= isListening;
    return () => {
      if (--known.openRequests > 0) return;
      known.farewell = setTimeout(() => void this.forget(id), known.hasListened ? reconnectMs : idleMs).unref();
    };
  }

  async close(): Promise<void> {
    await Promise.all([
      this.anonymous.close(),
      this.stateless.close(),
      ...[...this.known.keys()].map((id) => this.forget(id)),
    ]);
  }

  private async welcome(): Promise<Known['transport']> {
    const client = new Client(this.host);
    const transport: Known['transport'] = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => {
        this.known.set(id, { client, transport, openRequests: 0, hasListened: false });
        this.track(id, false)();
      },
      onsessionclosed: (id) => this.forget(id),
    });
    await createServer(client).connect(transport);
    return transport;
  }

  private async forget(id: string): Promise<void> {
    const known = this.known.get(id);
    this.known.delete(id);
    await known?.client.close();
    await known?.transport.close();
  }
}
