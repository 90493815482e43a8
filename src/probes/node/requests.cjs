// Required by the user's own server. It tells Tracefix of each request that fails, and of some that succeed. They hold
// credentials, so they go through a socket and never into a file. Until a server starts, this does nothing.
'use strict';
const { subscribe } = require('node:diagnostics_channel');

/** @typedef {import('node:http').IncomingMessage} Request */

const address = process.env.TRACEFIX_REQUESTS ?? '';
const mostBytes = Number(process.env.TRACEFIX_REQUEST_BYTES);
const mostSuccesses = 200;
/** How long the rest of a body is waited for, when the handler has failed without reading it. */
const restMs = 1000;
/** @type {Set<string>} */
const succeeded = new Set();
/** @type {Set<import('node:net').Socket>} */
const ownCalls = new Set();
/** @type {Set<() => void>} Each reports a request that has no reply yet. */
const unanswered = new Set();
/** @type {import('node:net').Socket | undefined} Kept open, since a crash leaves no time to connect. */
let tracefix;

/** Tests start servers too, and end by themselves. */
function isTest() {
  const { JEST_WORKER_ID, VITEST, NODE_TEST_CONTEXT } = process.env;
  return Boolean(JEST_WORKER_ID ?? VITEST ?? NODE_TEST_CONTEXT) || 'describe' in globalThis;
}

function connect() {
  if (tracefix) return tracefix;
  process.on('uncaughtExceptionMonitor', () => [...unanswered].at(-1)?.());
  // The server may outlive Tracefix.
  tracefix = require('node:net').connect(address).unref();
  return tracefix.on('error', () => undefined);
}

/** @type {(message: object) => void} */
const tell = (message) => void connect().write(`${JSON.stringify(message)}\n`);

/**
 * Keeps the body as the parser hands it over, whether or not the program reads it.
 * @param {Request} request
 * @returns {() => string | null} The body in base64, or null while it is not whole.
 */
function keepBody(request) {
  const { 'content-length': length = '0', 'transfer-encoding': encoding } = request.headers;
  if (length === '0' && !encoding) return () => '';
  /** @type {Buffer[]} */
  const chunks = [];
  let size = 0;
  const { push } = request;
  /** @type {(chunk: Buffer | null) => boolean} */
  const keepAndPush = (chunk) => {
    if (chunk && (size += chunk.length) <= mostBytes) chunks.push(chunk);
    return push.call(request, chunk);
  };
  Object.defineProperty(request, 'push', { value: keepAndPush, configurable: true, writable: true });
  // A handler that throws at once stops the parser before the body, which has often arrived with the headers.
  const packet = Reflect.get(request.socket, 'parser')?.getCurrentBuffer?.() ?? Buffer.alloc(0);
  const early = packet.subarray(packet.indexOf('\r\n\r\n') + 4);
  return () => {
    if (!encoding && size === 0 && packet.includes('\r\n\r\n') && early.length === Number(length))
      return early.toString('base64');
    const isWhole = encoding ? request.complete : size === Number(length);
    return isWhole && size <= mostBytes ? Buffer.concat(chunks).toString('base64') : null;
  };
}

/** @param {{ request: Request, response: import('node:http').ServerResponse }} started */
function record({ request, response }) {
  const { method = 'GET', url: path = '/', rawHeaders, socket } = request;
  // A program that calls itself needs no replay.
  if (isTest() || [...ownCalls].some(({ localPort }) => localPort === socket.remotePort)) return;
  const headers = rawHeaders.flatMap((name, at) => (at % 2 === 0 ? [[name.toLowerCase(), rawHeaders[at + 1]]] : []));
  const known = { kind: 'request', method, path, headers, port: socket.localPort ?? 0, isTls: 'encrypted' in socket };
  const bodyOf = keepBody(request);
  const report = (status = 500) => tell({ ...known, body: bodyOf(), status });
  unanswered.add(report);
  response.once('close', () => unanswered.delete(report));
  response.prependOnceListener('finish', () => {
    unanswered.delete(report);
    const { statusCode: status } = response;
    const route = `${method} ${path.split('?', 1)[0]}`;
    if (status >= 500 && bodyOf() === null) {
      // Node drops the rest of a body that nobody reads.
      request.resume();
      setTimeout(report, restMs, status).unref();
    } else if (status >= 500) report(status);
    else if (status < 400 && !succeeded.has(route) && succeeded.size < mostSuccesses) {
      succeeded.add(route);
      report(status);
    }
  });
}

/** @param {{ server: object, options: { port?: unknown } }} listening */
function announce({ server, options }) {
  if (!('requestTimeout' in server) || isTest()) return;
  connect();
  // Nobody else can know a port that the system chose, until a request shows otherwise.
  if (Number(options.port) > 0) tell({ kind: 'listening' });
}

/** @type {(channel: string, listener: (message: any) => unknown) => void} */
function listen(channel, listener) {
  subscribe(channel, (message) => {
    try {
      listener(message);
    } catch {
      // A fault of the probe must not become the program's.
    }
  });
}

if (address && !process.env.TRACEFIX_PROBE_REPORTS) {
  listen('tracing:net.server.listen:asyncStart', announce);
  listen('http.server.request.start', record);
  listen('net.client.socket', ({ socket }) => ownCalls.add(socket.once('close', () => ownCalls.delete(socket))));
}
