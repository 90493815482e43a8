import { createHash } from 'node:crypto';
import * as z from 'zod';
import type { End } from './adapter';
import type { Message, ModelRequest, ToolCall } from './model';

const signedTurn = z.object({ from: z.string(), after: z.string(), value: z.unknown() });

/** Marks a raw turn with the model that gave it, and with the conversation that it answered. */
export function signRawTurn(from: string, request: ModelRequest, value: unknown): z.infer<typeof signedTurn> {
  return { from, after: request.messages.reduce(digest, digest('', request.tools)), value };
}

/**
 * A conversation may go on with another model, which would refuse the first one's signed reasoning.
 * Some servers also refuse stale reasoning: that of a turn before which something has changed since.
 */
export function withOwnRawTurns(from: string, { messages, tools }: ModelRequest, keepsStale: boolean): Message[] {
  let before = digest('', tools);
  return messages.map(({ rawTurn, ...plain }) => {
    const signed = signedTurn.safeParse(rawTurn).data;
    const isKept = signed?.from === from && (keepsStale || signed.after === before);
    const message = isKept ? { ...plain, rawTurn: signed.value } : plain;
    before = digest(before, message);
    return message;
  });
}

function digest(before: string, next: unknown): string {
  return createHash('sha256')
    .update(JSON.stringify([before, next]))
    .digest('base64');
}

const partShape = z.union([
  z.object({ thought: z.looseObject({}) }),
  z.object({ text: z.string(), phase: z.enum(['commentary', 'final_answer']).optional() }),
  z.object({ call: z.object({ id: z.string(), name: z.string(), arguments: z.string() }) }),
]);

/** In some APIs a turn is a list of these, which must go back in their order. */
export type Part = z.infer<typeof partShape>;

const callsIn = (parts: readonly Part[]): ToolCall[] => parts.flatMap((part) => ('call' in part ? part.call : []));

/** The end of such a turn. The parts are its raw form, unless the text and the calls say all. */
export function endOf(parts: readonly Part[], reason: End['reason']): End {
  const isPlain = !parts.some((part) => 'thought' in part || ('text' in part && part.phase));
  return { kind: 'end', reason, toolCalls: callsIn(parts), rawTurn: isPlain ? undefined : parts };
}

/** An assistant's message as the model wrote it. One whose calls have changed is no longer that turn, and loses its thoughts. */
export function turnParts({ content, toolCalls = [], rawTurn }: Message): Part[] {
  const recorded = partShape.array().safeParse(rawTurn).data ?? [];
  const idsOf = (calls: readonly ToolCall[]): string => calls.map(({ id }) => id).join();
  const texts = recorded.flatMap((part) => ('text' in part ? [part] : []));
  const calls = toolCalls.map((call) => ({ call }));
  if (idsOf(callsIn(recorded)) !== idsOf(toolCalls)) return [{ text: content }, ...calls];
  // The message's own text counts where it differs, since that is the one whose secrets were removed.
  const written = texts.map(({ text }) => text).join('');
  const isRewritten = written.trim() !== content.trim();
  const parts = recorded.flatMap((part): Part[] => {
    if ('call' in part) return calls.splice(0, 1);
    if (!isRewritten || 'thought' in part) return [part];
    return part === texts.at(-1) ? [{ ...part, text: content }] : [];
  });
  return isRewritten && texts.length === 0 ? [...parts, { text: content }] : parts;
}
