import type { Image, Message, ToolCall } from '../../src/providers/model';

/** A message, an input item or a content block, of any of the APIs. */
interface Wire {
  type?: string;
  role?: Message['role'];
  content?: string | Wire[] | null;
  text?: string;
  output?: string;
  id?: string;
  name?: string;
  input?: object;
  arguments?: string | object;
  function?: Wire;
  tool_calls?: Wire[];
  call_id?: string;
  tool_call_id?: string;
  tool_use_id?: string;
  tool_name?: string;
  images?: string[];
  image_url?: string | { url: string };
  source?: { media_type: Image['mediaType']; data: string };
}

interface Body {
  system?: string | Wire[];
  messages?: Wire[];
  input?: Wire[];
  tools?: Wire[];
}

export function readToolNames({ tools = [] }: Body): string[] {
  return tools.map((tool) => (tool.function ?? tool).name ?? '');
}

/** A request's messages in the port's form. */
export function readMessages({ system, messages, input }: Body): Message[] {
  const read: Message[] = [];
  const answer = (content: string, id = '', name?: string) => {
    name ??= read.flatMap(({ toolCalls = [] }) => toolCalls).find((call) => call.id === id)?.name ?? '';
    read.push({ role: 'tool', content, answers: { id, name } });
  };
  for (const wire of [
    ...(system ? [{ role: 'system' as const, content: system }] : []),
    ...(messages ?? input ?? []),
  ]) {
    const blocks = Array.isArray(wire.content) ? wire.content : [];
    const results = blocks.filter(({ type }) => type === 'tool_result');
    for (const result of results) answer(textOf(result), result.tool_use_id);
    if (wire.type === 'function_call_output') answer(wire.output ?? '', wire.call_id);
    else if (wire.role === 'tool') answer(textOf(wire), wire.tool_call_id, wire.tool_name);
    else if (wire.type === 'function_call') {
      const turn: Message = read.at(-1)?.role === 'assistant' ? read.pop()! : { role: 'assistant', content: '' };
      read.push({ ...turn, toolCalls: [...(turn.toolCalls ?? []), callOf(wire)] });
    } else if (wire.role && (results.length === 0 || results.length < blocks.length)) {
      const toolCalls = (wire.tool_calls ?? blocks.filter(({ type }) => type === 'tool_use')).map(callOf);
      const images =
        wire.images?.map((base64): Image => ({ mediaType: 'image/png', base64 })) ?? blocks.flatMap(imageOf);
      read.push({
        role: wire.role,
        content: textOf(wire),
        ...(toolCalls.length > 0 && { toolCalls }),
        ...(images.length > 0 && { images }),
      });
    }
  }
  return read;
}

function textOf({ content }: Wire): string {
  return Array.isArray(content) ? content.flatMap(({ text }) => text ?? []).join('\n') : (content ?? '');
}

function callOf(wire: Wire): ToolCall {
  const { name = '', input, arguments: given = input } = wire.function ?? wire;
  return {
    id: wire.call_id ?? wire.id ?? '',
    name,
    arguments: typeof given === 'string' ? given : JSON.stringify(given),
  };
}

function imageOf({ source, image_url }: Wire): Image[] {
  if (source) return [{ mediaType: source.media_type, base64: source.data }];
  const parts = /^data:(.+);base64,(.*)$/.exec(typeof image_url === 'string' ? image_url : (image_url?.url ?? ''));
  return parts ? [{ mediaType: parts[1] as Image['mediaType'], base64: parts[2]! }] : [];
}
