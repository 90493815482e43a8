import { EventEmitter } from 'node:events';
import type { LanguageApi } from '../../src/editor/model/language-models';

class TextPart {
  constructor(readonly value: string) {}
}
class CallPart {
  constructor(
    readonly callId: string,
    readonly name: string,
    readonly input: unknown,
  ) {}
}
class ResultPart {
  constructor(
    readonly callId: string,
    readonly content: TextPart[],
  ) {}
}
class TokenSource {
  readonly token = new EventEmitter();
  cancel = () => void this.token.emit('cancel');
  dispose = () => undefined;
}
interface ChatMessage {
  role: 'user' | 'assistant';
  content: (TextPart | CallPart | ResultPart)[];
}

function wireMessage({ role, content }: ChatMessage) {
  const result = content.find((part) => part instanceof ResultPart);
  if (result && role === 'user')
    return { role: 'tool', tool_call_id: result.callId, content: result.content[0]?.value };
  return {
    role,
    content: content.flatMap((part) => (part instanceof TextPart ? part.value : [])).join(''),
    tool_calls: content.flatMap((part) =>
      part instanceof CallPart ? { id: part.callId, name: part.name, input: part.input } : [],
    ),
  };
}

/** `vscode.lm` with the given models, as the typings describe it. */
export function editorApi(selectChatModels: () => Promise<object[]>): LanguageApi {
  const message = (role: string) => (content: unknown) => ({ role, content });
  return {
    lm: { selectChatModels },
    CancellationTokenSource: TokenSource,
    LanguageModelChatMessage: { User: message('user'), Assistant: message('assistant') },
    LanguageModelTextPart: TextPart,
    LanguageModelToolCallPart: CallPart,
    LanguageModelToolResultPart: ResultPart,
  } as unknown as LanguageApi;
}

/** The models of an extension that passes each request on to the scripted server. */
export async function relayedModels(url: string) {
  const { models } = (await (await fetch(`${url}/api/tags`)).json()) as { models: { name: string }[] };
  return models.map(({ name }) => ({
    vendor: 'test',
    id: name,
    family: name,
    maxInputTokens: 32_768,
    async sendRequest(messages: ChatMessage[], { tools }: { tools?: object[] }, token: EventEmitter) {
      const controller = new AbortController();
      token.once('cancel', () => controller.abort());
      const body = JSON.stringify({ model: name, messages: messages.map(wireMessage), tools });
      const response = await fetch(`${url}/api/chat`, { method: 'POST', body, signal: controller.signal });
      if (!response.ok) throw new Error(await response.text());
      return { stream: parts(response) };
    },
  }));
}

async function* lines(response: Response) {
  let rest = '';
  for await (const text of response.body!.pipeThrough(new TextDecoderStream())) {
    const whole = (rest + text).split('\n');
    rest = whole.pop()!;
    yield* whole;
  }
}

async function* parts(response: Response) {
  for await (const line of lines(response)) {
    const { message, error, done, done_reason } = JSON.parse(line);
    if (error || done_reason === 'length') throw new Error(error ?? 'Response too long.');
    if (done) return;
    // Newer editors send parts of other kinds.
    if (message.thinking) yield { value: message.thinking };
    if (message.content) yield new TextPart(message.content);
    for (const { id, function: call } of message.tool_calls ?? []) yield new CallPart(id, call.name, call.arguments);
  }
  throw new Error('The connection was lost.');
}
