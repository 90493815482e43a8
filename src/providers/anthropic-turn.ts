import type { ContentBlockParam, MessageParam } from '@anthropic-ai/sdk/resources/messages';
import * as z from 'zod';
import type { ReplyPiece } from './adapter';
import type { Message } from './model';
import { Rejection } from './rejection';
import { endOf, type Part, turnParts } from './raw-turn';
import { argumentsObject } from './turns';

const text = z.string().catch('');
const count = z.number().nullish();
const usageShape = z
  .object({
    input_tokens: count,
    cache_creation_input_tokens: count,
    cache_read_input_tokens: count,
    output_tokens: count,
  })
  .nullish();
const blockShape = z.object({
  type: z.string(),
  id: text,
  name: text,
  text,
  thinking: text,
  signature: text,
  data: text,
});
const eventShape = z.object({
  type: z.string(),
  index: z.number().default(0),
  message: z.object({ usage: usageShape }).optional(),
  content_block: blockShape.optional(),
  delta: z.object({ text, thinking: text, signature: text, partial_json: text, stop_reason: text }).optional(),
  usage: usageShape,
});
const thoughtShape = z.union([
  z.object({ type: z.literal('thinking'), thinking: z.string(), signature: z.string().min(1) }),
  z.object({ type: z.literal('redacted_thinking'), data: z.string() }),
]);

/** Gathers one turn of the Messages API from its events. */
export class AnthropicTurn {
  private readonly blocks = new Map<number, z.infer<typeof blockShape> & { arguments: string }>();
  private inputTokens = 0;

  *add(event: unknown): Iterable<ReplyPiece> {
    const { type, index, message, content_block, delta, usage } = eventShape.parse(event);
    this.inputTokens = Math.max(this.inputTokens, inputTokensOf(message?.usage ?? usage));
    if (content_block) {
      this.blocks.set(index, { ...content_block, arguments: '' });
      yield { kind: 'text', text: content_block.text };
    }
    const block = this.blocks.get(index);
    if (type === 'content_block_delta' && delta && block) {
      block.text += delta.text;
      block.thinking += delta.thinking;
      block.signature += delta.signature;
      block.arguments += delta.partial_json;
      yield { kind: 'thinking', text: delta.thinking };
      yield { kind: 'text', text: delta.text };
      yield { kind: 'arguments', text: delta.partial_json };
    }
    if (type === 'message_delta' && delta?.stop_reason) yield* this.end(delta.stop_reason, usage?.output_tokens ?? 0);
  }

  private *end(reason: string, outputTokens: number): Iterable<ReplyPiece> {
    if (reason === 'schema_enforcement_failed') throw new Rejection(reason);
    const parts = [...this.blocks.values()].flatMap((block): Part[] => {
      const thought = thoughtShape.safeParse(block).data;
      if (thought) return [{ thought }];
      if (block.type === 'tool_use') return [{ call: { id: block.id, name: block.name, arguments: block.arguments } }];
      return block.type === 'text' ? [{ text: block.text }] : [];
    });
    yield { kind: 'usage', inputTokens: this.inputTokens, outputTokens };
    const isCut = ['max_tokens', 'model_context_window_exceeded'].includes(reason);
    yield endOf(parts, isCut ? 'cut' : reason === 'refusal' ? 'refused' : 'done');
  }
}

/** Cached tokens are counted apart from the others. */
function inputTokensOf(usage: z.infer<typeof usageShape>): number {
  return (usage?.input_tokens ?? 0) + (usage?.cache_creation_input_tokens ?? 0) + (usage?.cache_read_input_tokens ?? 0);
}

/** The answers to one turn's calls must share a message, and no message or text may be empty. */
export function anthropicMessages(messages: readonly Message[], withThoughts: boolean): MessageParam[] {
  const turns: { role: 'user' | 'assistant'; content: ContentBlockParam[] }[] = [];
  for (const message of messages) {
    const content = message.role === 'system' ? [] : blocksOf(message, withThoughts);
    const role = message.role === 'assistant' ? 'assistant' : 'user';
    const last = turns.at(-1);
    if (last?.role === role) last.content.push(...content);
    else if (content.length > 0) turns.push({ role, content });
  }
  return turns;
}

function blocksOf(message: Message, withThoughts: boolean): ContentBlockParam[] {
  const { content, images = [], answers } = message;
  // Another provider's ids may hold characters that this one refuses.
  const idOf = ({ id }: { id: string }): string => id.replace(/[^\w-]/g, '_');
  if (answers) return [{ type: 'tool_result', tool_use_id: idOf(answers), content }];
  const pictures = images.map((image): ContentBlockParam => ({
    type: 'image',
    source: { type: 'base64', media_type: image.mediaType, data: image.base64 },
  }));
  const blocks = turnParts(message).flatMap((part): ContentBlockParam[] => {
    if ('thought' in part) return withThoughts ? [thoughtShape.parse(part.thought)] : [];
    if ('text' in part) return part.text.trim() ? [{ type: 'text', text: part.text }] : [];
    return [{ type: 'tool_use', id: idOf(part.call), name: part.call.name, input: argumentsObject(part.call) }];
  });
  const saysNothing = blocks.every(({ type }) => type.endsWith('thinking'));
  return [...pictures, ...(saysNothing ? [] : blocks)];
}
