import * as z from 'zod';
import { parseJson } from '../system/json';
import type { Fetch } from './adapter';
import { Rejection } from './rejection';

const lineShape = z.object({ error: z.unknown().optional() });

/** A stream that just ends where the package would throw for want of a last line. */
export async function* untilBrokenOff(stream: AsyncIterable<unknown>): AsyncIterable<unknown> {
  try {
    yield* stream;
  } catch (error) {
    if (!(error instanceof Error && error.message.startsWith('Did not receive done'))) throw error;
  }
}

/** The package prints a line that isn't JSON and skips it, which would leave a hole in the reply. */
export function checkingLines(fetch: Fetch): Fetch {
  return async (url, init) => checkLines(await fetch(url, init));
}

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
