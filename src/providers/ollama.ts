import type { ChatRequest, Message as OllamaMessage } from 'ollama/browser';
import * as z from 'zod';
import { type Adapter, type ModelCall, type ReplyPiece, type Traits, usualTemperature } from './adapter';
import type { Message, ToolCall } from './model';
import type { Effort, ProviderSettings } from './names';
import { ollamaClient, ollamaEndpoint, streamLines } from './ollama-client';
import { Rejection } from './rejection';
import { argumentsObject, newCallId } from './turns';

// Room for the first request and its follow-ups. A model's full context can need more memory than the machine has.
const largestContext = 16_384;

const thinkingLevels = {
  none: false,
  minimal: 'low',
  low: 'low',
  medium: 'medium',
  high: 'high',
  xhigh: 'high',
  max: 'high',
} as const satisfies Record<Effort, unknown>;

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
  const endpoint = ollamaEndpoint(settings);
  const level = thinkingLevels[settings.effort ?? 'none'];
  return {
    endpoint,
    options: { schema: /format|schema|grammar/i, ...(level && { thinkLevel: /\bthink/i }), think: /\bthink/i },
    async listModels(fetch) {
      const client = await ollamaClient(endpoint, fetch);
      return modelList.parse(await client.list()).models?.map(({ name }) => name) ?? [];
    },
    async traits(model, fetch) {
      try {
        const client = await ollamaClient(endpoint, fetch);
        return traitsOf(modelDetails.parse(await client.show({ model })));
      } catch (error) {
        // Gateways may pass on the chat route alone.
        if (error instanceof Rejection && error.kind === 'path')
          return { contextTokens: largestContext, isContextAssumed: true };
        throw error;
      }
    },
    async *stream(call, fetch): AsyncIterable<ReplyPiece> {
      const toolCalls: ToolCall[] = [];
      let thinking = '';
      for await (const raw of streamLines(endpoint, fetch, (client) => client.chat(chatRequest(call, settings)))) {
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
        yield { kind: 'usage', inputTokens: chunk.prompt_eval_count, outputTokens: chunk.eval_count };
        const rawTurn = toolCalls.length > 0 && thinking ? thinking : undefined;
        yield { kind: 'end', reason: chunk.done_reason === 'length' ? 'cut' : 'done', toolCalls, rawTurn };
      }
    },
  };
}

function traitsOf({ model_info, capabilities, remote_host }: z.infer<typeof modelDetails>): Traits {
  const length = model_info?.[`${String(model_info['general.architecture'])}.context_length`];
  const count = model_info?.['general.parameter_count'];
  return {
    parameterCount: typeof count === 'number' && count > 0 ? count : undefined,
    contextTokens: typeof length === 'number' && length > 0 ? Math.min(length, largestContext) : largestContext,
    tools: capabilities?.includes('tools'),
    vision: capabilities?.includes('vision'),
    remoteHost: remote_host || undefined,
  };
}

function ollamaMessage({ role, content, images, toolCalls, answers, rawTurn }: Message): OllamaMessage {
  return {
    role: role === 'tool' && !answers ? 'user' : role,
    content,
    images: images?.map(({ base64 }) => base64),
    thinking: typeof rawTurn === 'string' ? rawTurn : undefined,
    tool_calls: toolCalls?.map((call) => ({ function: { name: call.name, arguments: argumentsObject(call) } })),
    tool_name: answers?.name,
  };
}

function chatRequest(
  call: ModelCall,
  settings: ProviderSettings,
): ChatRequest & { stream: true; truncate: false; shift: false } {
  const { request, allows } = call;
  const { effort = 'none', temperature = usualTemperature(request) } = settings;
  const level = thinkingLevels[effort];
  return {
    model: call.model,
    messages: request.messages.map(ollamaMessage),
    tools: request.tools?.map((tool) => ({ type: 'function', function: tool })),
    stream: true,
    // Otherwise Ollama silently drops the start of a prompt that is too long.
    truncate: false,
    shift: false,
    // Some models take only a level, and others only a yes.
    ...(allows('think') && { think: level && (allows('thinkLevel') ? level : true) }),
    ...(allows('schema') && request.schema && { format: request.schema }),
    // num_ctx never varies, as a change reloads the model.
    options: { num_ctx: call.contextTokens, num_predict: request.maxOutputTokens, temperature },
  };
}
