import type { ChatCompletionMessageParam } from 'openai/resources/chat/completions';
import * as z from 'zod';
import type { End, ReplyPiece } from './adapter';
import type { Message } from './model';
import { argumentsText, dataUrl, newCallId } from './turns';

const text = z.string().nullish();
const fields = z.record(z.string(), z.unknown());
const callFragment = z.looseObject({
  index: z.number().nullish(),
  id: text,
  type: text,
  function: z.object({ name: text, arguments: z.union([z.string(), fields]).nullish() }).nullish(),
});
// Mistral's reasoning models send a list of these in place of text.
const contentPart = z.object({ text, thinking: z.array(z.object({ text })).nullish() });
export const deltaShape = z.looseObject({
  role: text,
  content: z.union([text, z.array(contentPart)]),
  refusal: text,
  tool_calls: z.array(callFragment).nullish(),
});
const rawTurnShape = z.object({ message: fields, calls: z.record(z.string(), fields) });

interface OpenCall {
  readonly index: number | null | undefined;
  readonly id: string;
  name: string;
  arguments: string;
  extra: Record<string, unknown>;
}

/** Gathers a turn's calls and the fields that its server wants back. The SDK's own helper loses both. */
export class ChatTurn {
  private readonly calls: OpenCall[] = [];
  private readonly extra: Record<string, unknown> = {};

  *add(delta: z.infer<typeof deltaShape>): Iterable<ReplyPiece> {
    const thinking = delta.reasoning_content ?? delta.reasoning;
    if (typeof thinking === 'string') yield { kind: 'thinking', text: thinking };
    yield* contentPieces(delta.content);
    yield { kind: 'refusal', text: delta.refusal ?? '' };
    for (const [name, value] of unknownFields(delta, deltaShape)) {
      this.extra[name] = /^reasoning/.test(name) ? joined(this.extra[name], value) : value;
    }
    for (const fragment of delta.tool_calls ?? []) {
      const call = this.callFor(fragment);
      const given = fragment.function?.arguments ?? '';
      const more = typeof given === 'string' ? given : JSON.stringify(given);
      call.name ||= fragment.function?.name ?? '';
      call.arguments += more;
      call.extra = { ...call.extra, ...Object.fromEntries(unknownFields(fragment, callFragment)) };
      yield { kind: 'arguments', text: more };
    }
  }

  end(reason: End['reason']): End {
    const calls = Object.fromEntries(this.calls.map(({ id, extra }) => [id, extra]));
    const hasExtras = [this.extra, ...Object.values(calls)].some((extra) => Object.keys(extra).length > 0);
    return {
      kind: 'end',
      reason,
      toolCalls: this.calls.map((call) => ({ id: call.id, name: call.name, arguments: call.arguments })),
      rawTurn: hasExtras ? { message: this.extra, calls } : undefined,
    };
  }

  // Gemini gives no index, or the same one to every call, and at times no id.
  private callFor({ index, id, function: given }: z.infer<typeof callFragment>): OpenCall {
    const isIndexed = typeof index === 'number';
    const open = this.calls.filter((call) => (isIndexed ? call.index === index : !id || call.id === id)).at(-1);
    const isAnother = given?.name && open?.name && (id ? id !== open.id : !isIndexed);
    if (open && !isAnother) return open;
    const isFresh = id && !this.calls.some((call) => call.id === id);
    const call = { index, id: isFresh ? id : newCallId(), name: '', arguments: '', extra: {} };
    this.calls.push(call);
    return call;
  }
}

function* contentPieces(content: z.infer<typeof deltaShape>['content']): Iterable<ReplyPiece> {
  for (const part of Array.isArray(content) ? content : [{ text: content }]) {
    for (const thought of part.thinking ?? []) yield { kind: 'thinking', text: thought.text ?? '' };
    yield { kind: 'text', text: part.text ?? '' };
  }
}

function unknownFields(value: object, shape: z.ZodObject): [string, unknown][] {
  return Object.entries(value).filter(([name, field]) => field !== null && !(name in shape.shape));
}

function joined(before: unknown, more: unknown): unknown {
  if (typeof before === 'string' && typeof more === 'string') return before + more;
  return Array.isArray(more) ? more.reduce(addDetail, Array.isArray(before) ? before : []) : more;
}

const textDetail = z.looseObject({ type: z.literal('reasoning.text'), index: z.unknown().optional(), text });

/** OpenRouter streams one signed block of reasoning as many details, and the signature holds only for the whole. */
function addDetail(details: unknown[], detail: unknown): unknown[] {
  const [last, next] = [textDetail.safeParse(details.at(-1)).data, textDetail.safeParse(detail).data];
  if (!last || !next || last.index !== next.index) return [...details, detail];
  const filled = Object.fromEntries(Object.entries(next).filter(([, value]) => value));
  return [...details.slice(0, -1), { ...last, ...filled, text: (last.text ?? '') + (next.text ?? '') }];
}

export function chatMessage(message: Message): ChatCompletionMessageParam {
  const { role, content, images = [], toolCalls = [], answers } = message;
  if (role === 'system') return { role, content };
  if (role === 'tool' && answers) return { role, content, tool_call_id: answers.id };
  if (role === 'assistant') {
    const rawTurn = rawTurnShape.safeParse(message.rawTurn).data;
    const tool_calls = toolCalls.map((call) => ({
      ...rawTurn?.calls[call.id],
      id: call.id,
      type: 'function' as const,
      function: { name: call.name, arguments: argumentsText(call) },
    }));
    return { ...rawTurn?.message, role, content, ...(tool_calls.length > 0 && { tool_calls }) };
  }
  const pictures = images.map((image) => ({ type: 'image_url' as const, image_url: { url: dataUrl(image) } }));
  return { role: 'user', content: pictures.length > 0 ? [{ type: 'text', text: content }, ...pictures] : content };
}
