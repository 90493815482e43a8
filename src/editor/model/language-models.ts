import type * as vscode from 'vscode';
import type { Adapter, ModelCall, ReplyPiece } from '../../providers/adapter';
import type { Endpoint } from '../../providers/endpoint';
import { quoteServer } from '../../providers/explain';
import type { Message } from '../../providers/model';
import type { ProviderSettings } from '../../providers/names';
import { Rejection } from '../../providers/rejection';
import { ServedModel } from '../../providers/served-model';
import { argumentsObject } from '../../providers/turns';
import { describeError, systemErrorCode, TracefixError } from '../../system/errors';

/** The part of the editor's API that its models need. */
export type LanguageApi = Pick<
  typeof vscode,
  | 'CancellationTokenSource'
  | 'LanguageModelChatMessage'
  | 'LanguageModelTextPart'
  | 'LanguageModelToolCallPart'
  | 'LanguageModelToolResultPart'
> & { readonly lm: Pick<typeof vscode.lm, 'selectChatModels'> };

const justification = 'Tracefix sends the failure and the code around it, with secrets removed, to find a fix.';
const chooseAnother = 'choose another with "Tracefix: Connect a Model".';

const nameOf = ({ vendor, id }: vscode.LanguageModelChat): string => `${vendor}/${id}`;

/** A model that another extension offers through `vscode.lm`. */
export function createEditorModel(api: LanguageApi, settings: ProviderSettings<unknown>): ServedModel {
  return new ServedModel(editorAdapter(api, settings), settings);
}

function editorAdapter(api: LanguageApi, { stallMs }: ProviderSettings<unknown>): Adapter {
  const endpoint: Endpoint = { provider: 'vscode', url: 'the editor', apiKey: undefined, stallMs };
  // Asked afresh each time, since models come and go with their extensions and with signing in.
  const offered = async (): Promise<vscode.LanguageModelChat[]> => {
    const models = await api.lm.selectChatModels();
    if (models.length > 0) return models;
    const nextStep = `Install an extension that offers one and sign in to it, or ${chooseAnother}`;
    throw new TracefixError('config-model', 'The editor offers no model.', nextStep);
  };
  const find = async (name: string): Promise<vscode.LanguageModelChat> => {
    const models = await offered();
    const found =
      models.find((model) => nameOf(model) === name) ?? models.find(({ id, family }) => [id, family].includes(name));
    if (found) return found;
    throw new Rejection('No such model.');
  };
  return {
    endpoint,
    options: {},
    listModels: async () => (await offered()).map(nameOf),
    // The oldest editor that Tracefix supports has no stable way to send an image.
    traits: async (name) => ({ contextTokens: (await find(name)).maxInputTokens, vision: false }),
    async *stream(call, _fetch, signal): AsyncIterable<ReplyPiece> {
      const model = await find(call.model);
      try {
        yield* streamReply(api, model, call, signal);
      } catch (error) {
        // There is no finish reason: a reply that reaches its limit ends with an error.
        if (!/response too long/i.test(describeError(error))) throw explain(endpoint, error);
        yield { kind: 'end', reason: 'cut' };
      }
    },
  };
}

async function* streamReply(
  api: LanguageApi,
  model: vscode.LanguageModelChat,
  { request }: ModelCall,
  signal: AbortSignal,
): AsyncIterable<ReplyPiece> {
  signal.throwIfAborted();
  const cancellation = new api.CancellationTokenSource();
  signal.addEventListener('abort', () => {
    cancellation.cancel();
    cancellation.dispose();
  });
  const tools = request.tools?.map(({ name, description, parameters }) => ({
    name,
    description,
    inputSchema: parameters,
  }));
  const messages = request.messages.map((message) => editorMessage(api, message));
  const { stream } = await model.sendRequest(messages, { justification, tools }, cancellation.token);
  const toolCalls = [];
  for await (const part of stream) {
    if (part instanceof api.LanguageModelTextPart) yield { kind: 'text', text: part.value };
    if (!(part instanceof api.LanguageModelToolCallPart)) continue;
    const text = JSON.stringify(part.input ?? {});
    toolCalls.push({ id: part.callId, name: part.name, arguments: text });
    yield { kind: 'arguments', text };
  }
  yield { kind: 'end', reason: 'done', toolCalls };
}

/** There is no system role, and a tool's answer is the user's to give. */
function editorMessage(
  api: LanguageApi,
  { role, content, toolCalls = [], answers }: Message,
): vscode.LanguageModelChatMessage {
  const text = new api.LanguageModelTextPart(content);
  if (role !== 'assistant') {
    return api.LanguageModelChatMessage.User([
      answers ? new api.LanguageModelToolResultPart(answers.id, [text]) : text,
    ]);
  }
  const calls = toolCalls.map((call) => new api.LanguageModelToolCallPart(call.id, call.name, argumentsObject(call)));
  return api.LanguageModelChatMessage.Assistant(content || calls.length === 0 ? [text, ...calls] : calls);
}

function explain(endpoint: Endpoint, error: unknown): TracefixError | Rejection {
  const cause = error instanceof Error && error.cause !== undefined ? error.cause : error;
  // Copilot tells these two by name alone.
  const names = [error, cause].map((each) => (each instanceof Error ? each.name : ''));
  if (names.includes('ChatRateLimited')) return new Rejection({ message: describeError(cause), type: 'rate_limit' });
  if (names.includes('ChatQuotaExceeded')) {
    const message = `The quota of the editor's model is used up: ${quoteServer(endpoint, describeError(cause))}`;
    return new TracefixError('model-quota', message, `Wait until it is renewed, or ${chooseAnother}`);
  }
  switch (systemErrorCode(error)) {
    case 'NoPermissions':
      return new TracefixError(
        'config-consent',
        "Tracefix has no permission to use the editor's model.",
        `Allow it when the editor asks, or in the Accounts menu, or ${chooseAnother}`,
      );
    case 'Blocked':
      return new TracefixError(
        'model-rate-limit',
        `The editor has blocked Tracefix's requests to this model for now: ${quoteServer(endpoint, describeError(error))}`,
        `Try again later, or ${chooseAnother}`,
      );
    case 'NotFound':
      return new Rejection('No such model.');
    default:
      return new Rejection(describeError(cause));
  }
}
