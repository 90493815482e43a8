import { type ChatRequest, type Message as OllamaMessage, Ollama } from 'ollama/browser';
import * as z from 'zod';
import { type Adapter, type Call, type Fetch, type Piece, temperature, type Traits } from './adapter';
import { type Endpoint, makeEndpoint } from './endpoint';
import { parseJson } from './json';
import type { Message, ToolCall } from './model';
import type { ProviderSettings } from './names';
import { Rejection } from './rejection';
import { argumentsObject, newCallId } from './turns';

// Room for the first request and its follow-ups. A model's full context can need more memory than the machine has.
const largestContext = 16_384;

const modelList = z.object({ models: z.array(z.object({ name: z.string() })).nullable() });
const modelDetails = z.object({
  model_info: z.record(z.string(), z.unknown()).nullish(),
  capabilities: z.array(z.string()).nullish(),
  remote_host: z.string().nullish(),
});
const callShape = z.object({
  id: z.string().optional(),
  function: z.object({ name: z.string(), arguments: z.unknown().optional() }),
});
const chunkShape = z.object({
  error: z.unknown().optional(),
  message: z
    .object({
      content: z.string().optional(),
      thinking: z.string().optional(),
      tool_calls: z.array(callShape).nullish(),
    })
    .optional(),
  done: z.boolean().optional(),
  done_reason: z.string().optional(),
  prompt_eval_count: z.number().default(0),
  eval_count: z.number().default(0),
});

/** Ollama's native API, the only one of its APIs that can set the context size. */
export function ollamaAdapter(settings: ProviderSettings): Adapter {
  const given = makeEndpoint(settings, 'http://127.0.0.1:11434');
  const endpoint: Endpoint = { ...given, url: given.url.replace(/(?<!\/)\/(v1|api|api\/chat)$/, '') };
  // One client a request: its own abort() does nothing before the headers, and ends every other stream too.
  const client = (fetch: Fetch): Ollama => new Ollama({ host: endpoint.url, fetch });
  return {
    endpoint,
    options: { schema: /format|schema|grammar/i, think: /\bthink/i },
    async listModels(fetch) {
      return modelList.parse(await client(fetch).list()).models?.map(({ name }) => name) ?? [];
    },
    async traits(model, fetch) {
      try {
        return traitsOf(modelDetails.parse(await client(fetch).show({ model })));
      } catch (error) {
        // Gateways may pass on the chat route alone.
        if (error instanceof Rejection && error.kind === 'path')
          return { contextTokens: largestContext, isContextAssumed: true };
        throw error;
      }
    },
    async *stream(call, fetch): AsyncIterable<Piece> {
      const checkedFetch: Fetch = async (url, init) => checkLines(await fetch(url, init));
      const toolCalls: ToolCall[] = [];
      let thinking = '';
      try {
        for await (const raw of await client(checkedFetch).chat(chatRequest(call))) {
          const chunk = chunkShape.parse(raw);
          yield { kind: 'thinking', text: chunk.message?.thinking ?? '' };
          yield { kind: 'text', text: chunk.message?.content ?? '' };
          thinking += chunk.message?.thinking ?? '';
          for (const { id, function: called } of chunk.message?.tool_calls ?? []) {
            const text = JSON.stringify(called.arguments ?? {});
            toolCalls.push({ id: id || newCallId(), name: called.name, arguments: text });
            yield { kind: 'arguments', text };
          }
          if (!chunk.done) continue;
          yield { kind: 'turn', toolCalls, replay: toolCalls.length > 0 && thinking ? thinking : undefined };
          yield { kind: 'usage', inputTokens: chunk.prompt_eval_count, outputTokens: chunk.eval_count };
          yield { kind: 'end', reason: chunk.done_reason === 'length' ? 'cut' : 'done' };
        }
      } catch (error) {
        // The missing end piece says the same.
        if (!(error instanceof Error && error.message.startsWith('Did not receive done'))) throw error;
      }
    },
  };
}

function traitsOf({ model_info, capabilities, remote_host }: z.infer<typeof modelDetails>): Traits {
  const length = model_info?.[`${String(model_info['general.architecture'])}.context_length`];
  return {
    contextTokens: typeof length === 'number' && length > 0 ? Math.min(length, largestContext) : largestContext,
    tools: capabilities?.includes('tools'),
    vision: capabilities?.includes('vision'),
    remoteHost: remote_host || undefined,
  };
}

function ollamaMessage({ role, content, images, toolCalls, answers, replay }: Message): OllamaMessage {
  return {
    role: role === 'tool' && !answers ? 'user' : role,
    content,
    images: images?.map(({ base64 }) => base64),
    thinking: typeof replay === 'string' ? replay : undefined,
    tool_calls: toolCalls?.map((call) => ({ function: { name: call.name, arguments: argumentsObject(call) } })),
    tool_name: answers?.name,
  };
}

function chatRequest(call: Call): ChatRequest & { stream: true; truncate: false; shift: false } {
  const { request, allows } = call;
  return {
    model: call.model,
    messages: request.messages.map(ollamaMessage),
    tools: request.tools?.map((tool) => ({ type: 'function', function: tool })),
    stream: true,
    // Otherwise Ollama silently drops the start of a prompt that is too long.
    truncate: false,
    shift: false,
    ...(allows('think') && { think: false }),
    ...(allows('schema') && request.schema && { format: request.schema }),
    // num_ctx never varies, as a change reloads the model.
    options: { num_ctx: call.contextTokens, num_predict: request.maxOutputTokens, temperature },
  };
}

/** The package prints a line that isn't JSON and skips it, which would leave a hole in the reply. */
function checkLines(response: Response): Response {
  let rest = '';
  const check = (line: string, controller: TransformStreamDefaultController<string>): void => {
    const { error } = chunkShape.parse(JSON.parse(line));
    if (error !== undefined) throw new Rejection(error);
    controller.enqueue(`${line}\n`);
  };
  const lines = new TransformStream<string, string>({
    transform(text, controller) {
      const [first = '', ...others] = text.split('\n');
      const whole = [rest + first, ...others];
      rest = whole.pop() ?? '';
      for (const line of whole) if (line.trim()) check(line, controller);
    },
    flush(controller) {
      const isBrokenOff = rest.startsWith('{') && parseJson(rest) === undefined;
      if (rest.trim() && !isBrokenOff) check(rest, controller);
    },
  });
  const body = response.body?.pipeThrough(new TextDecoderStream()).pipeThrough(lines);
  return new Response(body?.pipeThrough(new TextEncoderStream()));
}
