import { type ChatRequest, Ollama } from 'ollama/browser';
import * as z from 'zod';
import { type Adapter, type Call, type Fetch, type Piece, temperature } from './adapter';
import { type Endpoint, makeEndpoint } from './endpoint';
import { parseJson } from './json';
import type { ProviderSettings } from './names';
import { Rejection } from './rejection';

// Room for the first request and its follow-ups. A model's full context can need more memory than the machine has.
const largestContext = 16_384;

const modelList = z.object({ models: z.array(z.object({ name: z.string() })).nullable() });
const modelDetails = z.object({ model_info: z.record(z.string(), z.unknown()).nullish() });
const chunkShape = z.object({
  error: z.unknown().optional(),
  message: z.object({ content: z.string().optional(), thinking: z.string().optional() }).optional(),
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
    async contextTokens(model, fetch) {
      try {
        const info = modelDetails.parse(await client(fetch).show({ model })).model_info ?? {};
        const length = info[`${String(info['general.architecture'])}.context_length`];
        return typeof length === 'number' && length > 0 ? Math.min(length, largestContext) : largestContext;
      } catch (error) {
        // Gateways may pass on the chat route alone.
        if (error instanceof Rejection && error.kind === 'path') return largestContext;
        throw error;
      }
    },
    async *stream(call, fetch): AsyncIterable<Piece> {
      const checkedFetch: Fetch = async (url, init) => checkLines(await fetch(url, init));
      try {
        for await (const raw of await client(checkedFetch).chat(chatRequest(call))) {
          const chunk = chunkShape.parse(raw);
          yield { kind: 'thinking', text: chunk.message?.thinking ?? '' };
          yield { kind: 'text', text: chunk.message?.content ?? '' };
          if (!chunk.done) continue;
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

function chatRequest(call: Call): ChatRequest & { stream: true; truncate: false; shift: false } {
  const { request, allows } = call;
  return {
    model: call.model,
    messages: request.messages.map(({ role, content }) => ({ role: role === 'tool' ? 'user' : role, content })),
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
