import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import type { Edit } from '../../src/patch/patch';
import type { Message } from '../../src/providers/model';
import { readMessages, readToolNames } from './model-requests';
import { protocols, type Protocol } from './model-protocols';

export interface StreamedReply {
  text?: string;
  thinking?: string;
  refusal?: string;
  /** Arguments that are a string are sent as they are, so they can be malformed. */
  toolCalls?: { name: string; arguments?: object | string; id?: string }[];
  /** Ends as a reply does at the token limit. */
  cut?: boolean;
  /** In place of a proper ending: close cleanly, break the connection, or stay open and silent. */
  fault?: 'close' | 'drop' | 'stall';
  /** An error event after the text. */
  error?: string;
  /** The pause between tokens. */
  gapMs?: number;
}

/** A plain HTTP answer. A body that isn't a string is sent as JSON. */
export interface RawReply {
  status: number;
  body?: unknown;
  headers?: Record<string, string>;
  /** Breaks the connection in place of any answer. */
  hangUp?: boolean;
}

type Reply = string | StreamedReply | RawReply;

/** A function answers when it resolves, so it can hold back even the headers. */
export type ScriptedReply = Reply | ((request: RecordedRequest) => Reply | Promise<Reply>);

export interface RecordedRequest {
  path: string;
  headers: IncomingHttpHeaders;
  body: Record<string, unknown>;
  /** In the port's form, whichever API carried them. */
  messages: Message[];
  /** The names of the tools on offer. */
  tools: string[];
  /** The content of all messages. */
  text: string;
  /** Resolves when the answer is complete or the client has hung up. */
  closed: Promise<unknown>;
}

export interface ScriptedModelOptions {
  /** With this, other names are not found. Without it the server lists `scripted` and accepts any name. */
  models?: string[];
  contextTokens?: number;
  parameterCount?: number;
  /** False refuses a request that has them, and uses up no reply. */
  tools?: boolean;
  vision?: boolean;
  /** With this, a request without the key gets 401. */
  apiKey?: string;
  /** Answers that replace the server's own, by path. */
  routes?: Record<string, RawReply>;
}

export type ScriptedModel = Awaited<ReturnType<typeof startScriptedModel>>;

/** A loopback server that speaks the APIs of Ollama, OpenAI and Anthropic. `url` suits every provider, with or without `/v1`. */
export async function startScriptedModel(replies: readonly ScriptedReply[] = [], options: ScriptedModelOptions = {}) {
  const queue = [...replies];
  const requests: RecordedRequest[] = [];
  const lookUps: RecordedRequest[] = [];
  const models = [...(options.models ?? ['scripted'])];
  const { contextTokens = 32_768, tools = true, vision = true } = options;

  async function answer(request: RecordedRequest, route: string): Promise<Reply> {
    const model = String(request.body.model);
    const fixed = options.routes?.[request.path];
    if (fixed) return fixed;
    const key = request.headers['x-api-key'] ?? request.headers.authorization?.replace('Bearer ', '');
    if (options.apiKey && key !== options.apiKey) {
      return errorReply(401, `Incorrect API key provided: ${String(key)}`, 'invalid_api_key');
    }
    if (route === '/api/tags') return { status: 200, body: { models: models.map((name) => ({ name })) } };
    if (route === '/models') {
      return {
        status: 200,
        body: { data: models.map((id) => ({ id, context_length: contextTokens, max_input_tokens: contextTokens })) },
      };
    }
    if (route === '/api/pull') {
      if (request.body.name === 'absent')
        return { status: 200, body: '{"error":"pull model manifest: file does not exist"}\n' };
      models.push(model);
      const layer = (completed?: number) => ({
        status: 'pulling 6a0746a1ec1a',
        digest: 'sha256:6a07',
        total: 4e8,
        completed,
      });
      const lines = [{ status: 'pulling manifest' }, layer(), layer(1e8), layer(4e8), { status: 'success' }];
      return { status: 200, body: lines.map((line) => `${JSON.stringify(line)}\n`).join('') };
    }
    if (route !== '/api/show' && !protocols[route]) return { status: 404, body: '404 page not found' };
    if (options.models && !models.includes(model)) return errorReply(404, `model '${model}' not found`);
    if (route === '/api/show') {
      const model_info = {
        'general.architecture': 'llama',
        'llama.context_length': contextTokens,
        'general.parameter_count': options.parameterCount,
      };
      const capabilities = ['completion', ...(tools ? ['tools'] : []), ...(vision ? ['vision'] : [])];
      return { status: 200, body: { capabilities, model_info } };
    }
    if (!tools && request.tools.length > 0) return errorReply(400, `${model} does not support tools`);
    if (!vision && request.messages.some(({ images }) => images))
      return errorReply(400, 'image input is not supported');
    const next =
      queue.shift() ?? errorReply(500, 'The script has no more replies.', undefined, { 'x-should-retry': 'false' });
    return typeof next === 'function' ? next(request) : next;
  }

  const server = createServer(async (incoming, response) => {
    const closed = once(response, 'close');
    const body = JSON.parse((await readText(incoming).catch(() => '')) || '{}');
    const messages = readMessages(body);
    const text = messages.map(({ content }) => content).join('\n');
    const request = {
      path: incoming.url ?? '',
      headers: incoming.headers,
      body,
      messages,
      tools: readToolNames(body),
      text,
      closed,
    };
    const route = request.path.replace(/^(\/openai)?\/v1|\?.*/g, '');
    (protocols[route] ? requests : lookUps).push(request);
    const reply = await answer(request, route);
    if (typeof reply === 'object' && 'status' in reply) sendRaw(response, reply);
    else await sendStream(response, protocols[route]!(), typeof reply === 'string' ? { text: reply } : reply, text);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** The requests for a reply, in order. */
    requests,
    /** All other requests: model lists and details. */
    lookUps,
    enqueue: (...more: ScriptedReply[]) => void queue.push(...more),
    /** Forgets the queued replies and the recorded requests. */
    reset: () => void (queue.length = requests.length = lookUps.length = 0),
    close: () =>
      new Promise<void>((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

function sendRaw(response: ServerResponse, { status, body = '', headers, hangUp }: RawReply) {
  if (hangUp) return void response.destroy();
  const isText = typeof body === 'string';
  response.writeHead(status, { 'content-type': isText ? 'text/plain' : 'application/json', ...headers });
  response.end(isText ? body : JSON.stringify(body));
}

async function sendStream(response: ServerResponse, protocol: Protocol, reply: StreamedReply, prompt: string) {
  response.writeHead(200, { 'content-type': protocol.contentType }).flushHeaders();
  let tokens = 0;
  for (const kind of ['thinking', 'text', 'refusal'] as const) {
    for (const token of reply[kind]?.match(/.{1,16}/gsu) ?? []) {
      if (reply.gapMs) await new Promise((resolve) => setTimeout(resolve, reply.gapMs));
      if (response.destroyed) return;
      response.write(protocol.token(kind, token));
      tokens += 1;
    }
  }
  for (const [index, call] of (reply.toolCalls ?? []).entries()) {
    const text = typeof call.arguments === 'string' ? call.arguments : JSON.stringify(call.arguments ?? {});
    response.write(protocol.call({ id: call.id ?? `call_${randomUUID()}`, name: call.name, arguments: text }, index));
    tokens += 1;
  }
  if (reply.error) response.end(protocol.error(reply.error));
  else if (reply.fault === 'close') response.end();
  else if (reply.fault === 'drop') response.write('', () => response.destroy());
  else if (!reply.fault) response.end(protocol.end(reply.cut ?? false, Math.ceil(prompt.length / 4), tokens));
}

export function errorReply(status: number, message: string, code?: string, headers?: Record<string, string>): RawReply {
  return { status, body: { error: code ? { message, type: code, code } : message }, headers };
}

/** A reply that calls one tool. */
export function toolReply(name: string, given: object | string = {}): StreamedReply {
  return { toolCalls: [{ name, arguments: given }] };
}

/** The answer to the first call. With `userAction` it says that no code change is needed. */
export function analysisReply(analysis: {
  rootCause: string;
  userAction?: string;
  manualChecks?: readonly string[];
  filesToRead?: readonly string[];
}) {
  const { rootCause, userAction = '', manualChecks = [], filesToRead = [] } = analysis;
  return JSON.stringify({
    rootCause,
    fixIn: userAction ? 'environment' : 'code',
    userAction,
    manualChecks,
    filesToRead,
  });
}

/** The answer to the second call, and to each call after a refuted patch. */
export function editsReply(edits: readonly Edit[]) {
  return JSON.stringify({ edits });
}
