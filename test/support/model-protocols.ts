import type { ToolCall } from '../../src/providers/model';
import { parseJson } from '../../src/system/json';

/** How one streaming API frames one reply. */
export interface Protocol {
  contentType: string;
  token(kind: 'text' | 'thinking' | 'refusal', text: string): string;
  call(call: ToolCall, index: number): string;
  error(message: string): string;
  end(cut: boolean, inputTokens: number, outputTokens: number): string;
}

const line = (value: object) => `${JSON.stringify(value)}\n`;
export const data = (value: object) => `data: ${JSON.stringify(value)}\n\n`;
export const event = (type: string, fields: object) => `event: ${type}\n${data({ type, ...fields })}`;
export const choice = (delta: object, finish_reason: string | null = null) =>
  data({ object: 'chat.completion.chunk', choices: [{ index: 0, delta, finish_reason }] });
export const events = (...frames: string[]) => ({
  status: 200,
  body: frames.join(''),
  headers: { 'content-type': 'text/event-stream' },
});
const inFragments = (text: string, frame: (fragment: string) => string) =>
  (text.match(/.{1,16}/gsu) ?? []).map(frame).join('');

function ollama(): Protocol {
  const message = (fields: object) => line({ message: { role: 'assistant', content: '', ...fields }, done: false });
  return {
    contentType: 'application/x-ndjson',
    token: (kind, text) => message({ [kind === 'thinking' ? 'thinking' : 'content']: text }),
    call: (call) =>
      message({
        tool_calls: [
          { id: call.id, function: { name: call.name, arguments: parseJson(call.arguments) ?? call.arguments } },
        ],
      }),
    error: (error) => line({ error }),
    end: (cut, prompt_eval_count, eval_count) =>
      line({
        message: { role: 'assistant', content: '' },
        done: true,
        done_reason: cut ? 'length' : 'stop',
        prompt_eval_count,
        eval_count,
      }),
  };
}

function chat(): Protocol {
  return {
    contentType: 'text/event-stream',
    token: (kind, text) =>
      choice({ [{ text: 'content', thinking: 'reasoning_content', refusal: 'refusal' }[kind]]: text }),
    call: ({ id, name, arguments: text }, index) =>
      choice({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] }) +
      inFragments(text, (fragment) => choice({ tool_calls: [{ index, function: { arguments: fragment } }] })),
    error: (message) => data({ error: { message } }),
    end: (cut, prompt_tokens, completion_tokens) =>
      `${choice({}, cut ? 'length' : 'stop')}${data({ choices: [], usage: { prompt_tokens, completion_tokens } })}data: [DONE]\n\n`,
  };
}

function responses(): Protocol {
  let thought = '';
  const done = (item: object) => event('response.output_item.done', { item });
  return {
    contentType: 'text/event-stream',
    token(kind, delta) {
      if (kind === 'thinking') thought += delta;
      const name = { text: 'output_text', thinking: 'reasoning_summary_text', refusal: 'refusal' }[kind];
      return event(`response.${name}.delta`, { delta });
    },
    call: ({ id, name, arguments: text }, index) =>
      (thought && index === 0 ? done({ type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: thought }) : '') +
      inFragments(text, (delta) => event('response.function_call_arguments.delta', { delta })) +
      done({ type: 'function_call', id: `fc_${index}`, call_id: id, name, arguments: text }),
    error: (message) => event('response.failed', { response: { error: { code: 'server_error', message } } }),
    end: (cut, input_tokens, output_tokens) =>
      event(cut ? 'response.incomplete' : 'response.completed', {
        response: {
          incomplete_details: cut ? { reason: 'max_output_tokens' } : null,
          usage: { input_tokens, output_tokens },
        },
      }),
  };
}

function anthropic(): Protocol {
  let index = -1;
  let open = '';
  const delta = (fields: object) => event('content_block_delta', { index, delta: fields });
  const close = () => {
    if (!open)
      return event('message_start', { message: { role: 'assistant', content: [], usage: { input_tokens: 0 } } });
    const signature = open === 'thinking' ? delta({ type: 'signature_delta', signature: 'signed' }) : '';
    return signature + event('content_block_stop', { index });
  };
  const start = (kind: string, content_block: object) => {
    const closing = close();
    open = kind;
    return closing + event('content_block_start', { index: ++index, content_block });
  };
  return {
    contentType: 'text/event-stream',
    token(kind, text) {
      const type = kind === 'thinking' ? 'thinking' : 'text';
      return (open === kind ? '' : start(kind, { type, [type]: '' })) + delta({ type: `${type}_delta`, [type]: text });
    },
    call: ({ id, name, arguments: text }) =>
      start('tool_use', { type: 'tool_use', id, name, input: {} }) +
      inFragments(text, (partial_json) => delta({ type: 'input_json_delta', partial_json })),
    error: (message) => event('error', { error: { type: 'api_error', message } }),
    end(cut, input_tokens, output_tokens) {
      const stop_reason = cut ? 'max_tokens' : ['refusal', 'tool_use'].includes(open) ? open : 'end_turn';
      const usage = { input_tokens, output_tokens };
      return close() + event('message_delta', { delta: { stop_reason }, usage }) + event('message_stop', {});
    },
  };
}

/** By route, without `/v1`. */
export const protocols: Record<string, () => Protocol> = {
  '/api/chat': ollama,
  '/chat/completions': chat,
  '/responses': responses,
  '/messages': anthropic,
};
