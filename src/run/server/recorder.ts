import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import path from 'node:path';
import { prependSearchPath } from '../../system/environment';
import type { HttpRequest, RequestReplay } from '../../system/http-request';
import { randomId } from '../../system/ids';
import { limits } from '../../system/limits';
import { makePrivateFolder } from '../../system/private-folder';
import { pythonProbes, withNodeProbe } from '../../system/probe-loading';
import type { RecordedRequest } from './recorded-request';

const asset =
  /^\/(@|node_modules\/|_next\/)|\.([cm]?[jt]sx?|vue|svelte|s?css|map|png|jpe?g|gif|svg|ico|webp|woff2?|ttf)$/;
const routeOf = ({ path: target }: HttpRequest): string => target.replace(/\?.*/s, '');

/** Hears from the probes in the user's own server. What it learns stays in memory. */
export class RequestRecorder {
  /** Whether the program has shown itself to be a server. */
  isServing = false;
  onFailed: (failed: RecordedRequest) => void = () => undefined;
  private readonly succeeded = new Map<string, HttpRequest>();
  private readonly server = createServer((socket) => this.read(socket)).on('error', () => undefined);
  private readonly sockets = new Set<Socket>();
  private reading: Promise<void> = Promise.resolve();
  private address = '';
  private folder?: ReturnType<typeof makePrivateFolder>;

  /** Where no socket can be made, it records nothing. */
  constructor() {
    try {
      if (process.platform !== 'win32') this.folder = makePrivateFolder('requests');
      this.address = this.folder ? path.join(this.folder.path, 'socket') : `\\\\.\\pipe\\tracefix-${randomId()}`;
      this.server.listen(this.address).unref();
    } catch {
      this.address = '';
    }
  }

  /** The variables that load the probes, to be laid over `env`. */
  variablesFor(env: NodeJS.ProcessEnv, command: unknown): NodeJS.ProcessEnv {
    if (!this.address) return {};
    const variables = { PYTHONPATH: env.PYTHONPATH ?? '' };
    prependSearchPath(variables, 'PYTHONPATH', pythonProbes);
    return {
      ...variables,
      NODE_OPTIONS: withNodeProbe('requests', env, command).NODE_OPTIONS,
      TRACEFIX_REQUESTS: this.address,
      TRACEFIX_REQUEST_BYTES: String(limits.requestBodyBytes),
    };
  }

  /** With no request, it is for a failure that came without one: the latest that succeeded shows that the server works. */
  replayOf(given?: HttpRequest): RequestReplay {
    const all = [...this.succeeded.values()];
    const request = given ??
      all.findLast(({ method }) => method === 'GET') ?? { method: 'GET', path: '/', headers: [] };
    return { request, others: all.filter((other) => other !== request) };
  }

  /** Resolves once all that the probes have sent is known. */
  async close(): Promise<void> {
    this.server.close();
    void this.folder?.remove();
    const waiting = AbortSignal.timeout(500);
    await Promise.all(
      [...this.sockets].map((socket) => once(socket, 'close', { signal: waiting }).catch(() => socket.destroy())),
    );
    await this.reading;
  }

  private read(socket: Socket): void {
    let unfinished = '';
    this.sockets.add(socket);
    socket.on('close', () => this.sockets.delete(socket)).on('error', () => undefined);
    socket.setEncoding('utf8').on('data', (chunk: string) => {
      const [first = '', ...rest] = chunk.split('\n');
      const lines = [unfinished + first, ...rest];
      unfinished = lines.pop() ?? '';
      if (unfinished.length > 2 * limits.requestBodyBytes) socket.destroy();
      for (const line of lines) this.reading = this.reading.then(() => this.take(line)).catch(() => undefined);
    });
  }

  private async take(line: string): Promise<void> {
    const message = (await import('./recorded-request')).parseMessage(line);
    this.isServing = true;
    if (!message) return;
    if (message.status >= 500) return this.onFailed(message);
    const { request, isWhole } = message;
    if (!isWhole || asset.test(routeOf(request))) return;
    this.succeeded.set(`${request.method} ${routeOf(request)}`, request);
    const [oldest = ''] = this.succeeded.keys();
    if (this.succeeded.size > limits.otherRequests) this.succeeded.delete(oldest);
  }
}
