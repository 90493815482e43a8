import type { Ollama } from 'ollama/browser';
import * as z from 'zod';
import { parseJson } from '../system/json';
import type { Fetch } from './adapter';
import { type Endpoint, makeEndpoint } from './endpoint';
import type { ProviderSettings } from './names';
import { Rejection } from './rejection';

const lineShape = z.object({ error: z.unknown().optional() });

export function ollamaEndpoint(settings: ProviderSettings): Endpoint {
  return makeEndpoint(settings, /(?<!\/)\/(v1|api|api\/chat)$/);
}

/** One client a request: its own abort() does nothing before the headers, and ends every other stream too. */
export async function ollamaClient(endpoint: Endpoint, fetch: Fetch): Promise<Ollama> {
  const sdk = await import('./sdks/ollama-sdk');
  return new sdk.Ollama({ host: endpoint.url, fetch });
}

/** The lines of the stream that `open` asks for. It just ends where the package would throw for want of a last line. */
export async function* streamLines(
  endpoint: Endpoint,
  fetch: Fetch,
  open: (client: Ollama) => Promise<AsyncIterable<unknown>>,
): AsyncIterable<unknown> {
  try {
    yield* await open(await ollamaClient(endpoint, async (url, init) => checkLines(await fetch(url, init))));
  } catch (error) {
    if (!(error instanceof Error && error.message.startsWith('Did not receive done'))) throw error;
  }
}

/** The package prints a line that isn't JSON and skips it, which would leave a hole in the reply. */
function checkLines(response: Response): Response {
  let rest = '';
  const check = (line: string, controller: TransformStreamDefaultController<string>): void => {
    const { error } = lineShape.parse(JSON.parse(line));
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
