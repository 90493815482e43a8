import { estimateTokens } from '../system/tokens';
import type { Adapter, ModelCall, End, ReplyPiece } from './adapter';
import { exchange } from './exchange';
import { brokenOff, refused } from './explain';
import type { ModelReply, ModelRequest } from './model';
import { tokensOf } from './turns';

const firstTokenMs = 600_000;
const nextTokenMs = 120_000;
// Far above any real token's length: this only ends a server that ignores the token limit.
const charactersPerToken = 32;

interface Gathered extends Record<'text' | 'thinking' | 'refusal' | 'arguments', string> {
  usage?: Extract<ReplyPiece, { kind: 'usage' }>;
  end?: End;
}

/** Makes one request and gathers its stream. */
export function readReply(adapter: Adapter, call: ModelCall, signal: AbortSignal): Promise<ModelReply> {
  const { endpoint } = adapter;
  const { request } = call;
  return exchange(
    endpoint,
    endpoint.stallMs ?? firstTokenMs,
    signal,
    async ({ fetch, expectWithin, signal: ended }) => {
      const got: Gathered = { text: '', thinking: '', refusal: '', arguments: '' };
      for await (const piece of adapter.stream(call, fetch, ended)) {
        ended.throwIfAborted();
        if (piece.kind === 'usage') got.usage = piece;
        else if (piece.kind === 'end') got.end = piece;
        // Only tokens count as progress: a stuck server may go on sending keep-alive chunks.
        else if (piece.text) {
          expectWithin(endpoint.stallMs ?? nextTokenMs);
          got[piece.kind] += piece.text;
          if (piece.kind === 'text') request.onText?.(got.text);
          if (got[piece.kind].length > request.maxOutputTokens * charactersPerToken) {
            got.end = { kind: 'end', reason: 'cut' };
            break;
          }
        }
        // Nothing more is needed, even if the server keeps the connection open.
        if (got.end && got.usage) break;
      }
      if (got.refusal || got.end?.reason === 'refused') throw refused(endpoint, got.refusal || got.text);
      if (!got.end) throw brokenOff(endpoint);
      return replyOf(got, request);
    },
  );
}

function replyOf(got: Gathered, request: ModelRequest): ModelReply {
  const { text, thinking, end, usage } = got;
  const cut = end?.reason === 'cut';
  // A call with no arguments may come with no text at all.
  const toolCalls = end?.toolCalls?.map((call) => (call.arguments || cut ? call : { ...call, arguments: '{}' })) ?? [];
  return {
    // With a schema, some servers file the whole answer under reasoning.
    text: text.trim() || cut || toolCalls.length > 0 ? text : thinking,
    ...(toolCalls.length > 0 && { toolCalls }),
    ...(end?.rawTurn !== undefined && { rawTurn: end.rawTurn }),
    cut,
    inputTokens: usage?.inputTokens || tokensOf(request.messages),
    outputTokens: usage?.outputTokens || estimateTokens(text + thinking + got.arguments),
  };
}
