import { estimateTokens } from '../system/tokens';
import type { Adapter, Call, Piece } from './adapter';
import { exchange } from './exchange';
import { brokenOff, refused } from './explain';
import type { ModelReply } from './model';
import { textOf } from './turns';

const firstTokenMs = 600_000;
const nextTokenMs = 120_000;
// Far above any real token's length: this only ends a server that ignores the token limit.
const charactersPerToken = 32;

/** Makes one request and gathers its stream. */
export function readReply(adapter: Adapter, call: Call, signal: AbortSignal): Promise<ModelReply> {
  const { endpoint } = adapter;
  const { request } = call;
  return exchange(
    endpoint,
    endpoint.stallMs ?? firstTokenMs,
    signal,
    async ({ fetch, expectWithin, signal: ended }) => {
      const said = { text: '', thinking: '', refusal: '', arguments: '' };
      let turn: Extract<Piece, { kind: 'turn' }> | undefined;
      let usage: Extract<Piece, { kind: 'usage' }> | undefined;
      let ending: Extract<Piece, { kind: 'end' }>['reason'] | undefined;
      for await (const piece of adapter.stream(call, fetch, ended)) {
        ended.throwIfAborted();
        if (piece.kind === 'usage') usage = piece;
        else if (piece.kind === 'turn') turn = piece;
        else if (piece.kind === 'end') ending = piece.reason;
        // Only tokens count as progress: a stuck server may go on sending keep-alive chunks.
        else if (piece.text) {
          expectWithin(endpoint.stallMs ?? nextTokenMs);
          said[piece.kind] += piece.text;
          if (piece.kind === 'text') request.onText?.(piece.text);
          if (said[piece.kind].length > request.maxOutputTokens * charactersPerToken) {
            ending = 'cut';
            break;
          }
        }
        // Nothing more is needed, even if the server keeps the connection open.
        if (ending && usage) break;
      }
      if (said.refusal || ending === 'refused') throw refused(endpoint, said.refusal || said.text);
      if (!ending) throw brokenOff(endpoint);
      const cut = ending === 'cut';
      // A call with no arguments may come with no text at all.
      const toolCalls =
        turn?.toolCalls.map((call) => (call.arguments || cut ? call : { ...call, arguments: '{}' })) ?? [];
      return {
        // With a schema, some servers file the whole answer under reasoning.
        text: said.text.trim() || cut || toolCalls.length > 0 ? said.text : said.thinking,
        ...(toolCalls.length > 0 && { toolCalls }),
        ...(turn?.replay !== undefined && { replay: turn.replay }),
        cut,
        inputTokens: usage?.inputTokens || estimateTokens(request.messages.map(textOf).join('\n')),
        outputTokens: usage?.outputTokens || estimateTokens(said.text + said.thinking + said.arguments),
      };
    },
  );
}
