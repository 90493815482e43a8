import type { ChatCompletionCreateParamsStreaming } from 'openai/resources/chat/completions';
import { type ModelCall, usualTemperature } from './adapter';
import { chatMessage } from './chat-turn';
import type { ProviderSettings } from './names';

export function chatOptions({ effort }: ProviderSettings): Record<string, RegExp> {
  return {
    schema: /response_format|schema|grammar|structured output/i,
    usage: /stream_options|include_usage/i,
    temperature: /temperature/i,
    maxTokens: /max_tokens/i,
    maxCompletionTokens: /max_completion_tokens/i,
    ...(effort && { effort: /effort|thinking|\breasoning\b/i }),
    rawTurn:
      /^(?=.*messages)(?=.*(unsupported|not permitted|not allowed|extra_forbidden|unknown (name|field|parameter)))/is,
  };
}

export function chatRequest(call: ModelCall, settings: ProviderSettings): ChatCompletionCreateParamsStreaming {
  const { model, request, allows } = call;
  const { maxOutputTokens, tools = [] } = request;
  const { provider, effort } = settings;
  const isThinking = effort !== undefined && effort !== 'none';
  // Gemini's makers warn that it loops below its own temperature.
  const keepsItsOwn = isThinking || provider === 'gemini' || /gemini/i.test(model);
  const temperature = settings.temperature ?? (keepsItsOwn ? undefined : usualTemperature(call.request));
  const messages = request.messages.map((message) => ({
    // With tools on offer, DeepSeek refuses any turn of its own that comes back without this field.
    ...(provider === 'deepseek' && message.role === 'assistant' && { reasoning_content: '' }),
    ...chatMessage(allows('rawTurn') ? message : { ...message, rawTurn: undefined }),
  }));
  return {
    model,
    messages,
    ...(tools.length > 0 && { tools: tools.map((tool) => ({ type: 'function', function: tool })) }),
    stream: true,
    // Most servers know only the older name, which OpenAI's reasoning models reject.
    ...(allows('maxTokens') && provider !== 'azure'
      ? { max_tokens: maxOutputTokens }
      : allows('maxCompletionTokens') && { max_completion_tokens: maxOutputTokens }),
    ...(allows('usage') && { stream_options: { include_usage: true } }),
    ...(allows('temperature') && temperature !== undefined && { temperature }),
    ...(allows('effort') && effortFields(settings)),
    ...(allows('schema') && formatFields(call, settings)),
  };
}

function effortFields({ provider, effort }: ProviderSettings): object {
  if (!effort) return {};
  if (provider === 'openrouter') return { reasoning: { effort } };
  if (provider === 'deepseek' && effort === 'none') return { thinking: { type: 'disabled' } };
  return { reasoning_effort: effort };
}

function formatFields(
  { request }: ModelCall,
  { provider }: ProviderSettings,
): Partial<Pick<ChatCompletionCreateParamsStreaming, 'response_format'>> {
  const { schema, messages } = request;
  if (!schema) return {};
  if (provider !== 'deepseek') {
    return { response_format: { type: 'json_schema', json_schema: { name: 'reply', strict: true, schema } } };
  }
  // DeepSeek has no schemas, and refuses its JSON mode to a prompt that lacks the word.
  return messages.some(({ content }) => /json/i.test(content)) ? { response_format: { type: 'json_object' } } : {};
}
