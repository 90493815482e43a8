/** How one streaming API frames a reply. */
export interface Protocol {
  contentType: string;
  token(kind: 'text' | 'thinking' | 'refusal', text: string): string;
  error(message: string): string;
  end(cut: boolean, inputTokens: number, outputTokens: number): string;
}

const line = (value: object) => `${JSON.stringify(value)}\n`;
const data = (value: object) => `data: ${JSON.stringify(value)}\n\n`;
const event = (type: string, fields: object) => `event: ${type}\n${data({ type, ...fields })}`;
const choice = (delta: object, finish_reason: string | null = null) =>
  data({ object: 'chat.completion.chunk', choices: [{ index: 0, delta, finish_reason }] });

/** By route, without `/v1`. */
export const protocols: Record<string, Protocol> = {
  '/api/chat': {
    contentType: 'application/x-ndjson',
    token: (kind, text) =>
      line({
        message: { role: 'assistant', content: '', [kind === 'thinking' ? 'thinking' : 'content']: text },
        done: false,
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
  },
  '/chat/completions': {
    contentType: 'text/event-stream',
    token: (kind, text) =>
      choice({ [{ text: 'content', thinking: 'reasoning_content', refusal: 'refusal' }[kind]]: text }),
    error: (message) => data({ error: { message } }),
    end: (cut, prompt_tokens, completion_tokens) =>
      `${choice({}, cut ? 'length' : 'stop')}${data({ choices: [], usage: { prompt_tokens, completion_tokens } })}data: [DONE]\n\n`,
  },
  '/responses': {
    contentType: 'text/event-stream',
    token: (kind, delta) =>
      event(`response.${{ text: 'output_text', thinking: 'reasoning_summary_text', refusal: 'refusal' }[kind]}.delta`, {
        delta,
      }),
    error: (message) => event('response.failed', { response: { error: { code: 'server_error', message } } }),
    end: (cut, input_tokens, output_tokens) =>
      event(cut ? 'response.incomplete' : 'response.completed', {
        response: {
          incomplete_details: cut ? { reason: 'max_output_tokens' } : null,
          usage: { input_tokens, output_tokens },
        },
      }),
  },
};
