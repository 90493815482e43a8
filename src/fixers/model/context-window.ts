import type { Model, ModelReply, ModelRequest } from '../../providers/model';
import { tokensOf } from '../../providers/turns';
import { TracefixError } from '../../system/errors';
import { replyTokens } from './budget';
import { withoutThoughts } from './reply-text';

const mostOverflows = 3;
const leastGuessedContext = 1536;

export type UnsizedRequest = Omit<ModelRequest, 'maxOutputTokens'>;

export interface Room {
  readonly contextTokens: number;
  readonly maxOutputTokens: number;
}

/** How much a model takes and gives, as its server's errors and its own replies show it. */
export class ContextWindow {
  private limit = Infinity;
  private thinksLong = false;

  constructor(
    private readonly model: Model,
    private readonly onShrink: () => void = () => undefined,
  ) {}

  /** Sends the request that `compose` makes for the room there is, and a shorter one after an overflow. */
  async send(compose: (room: Room) => UnsizedRequest, afterCut: boolean, signal: AbortSignal): Promise<ModelReply> {
    for (let overflows = 0; ; overflows++) {
      const contextTokens = Math.min(await this.model.contextTokens(signal), this.limit);
      const maxOutputTokens = replyTokens(contextTokens, afterCut || this.thinksLong);
      const request = { ...compose({ contextTokens, maxOutputTokens }), maxOutputTokens };
      try {
        const reply = await this.model.complete(request, signal);
        // It ran out of room before it began to answer, and would do so at each later question.
        this.thinksLong ||= reply.cut && !reply.toolCalls && !withoutThoughts(reply.text).trim();
        return reply;
      } catch (error) {
        const isOverflow = error instanceof TracefixError && error.code === 'model-overflow';
        if (!isOverflow || overflows === mostOverflows) throw error;
        // The server may have named its real size. If not, the size or our count of tokens is wrong.
        if ((await this.model.contextTokens(signal)) >= contextTokens) {
          const sent = tokensOf(request.messages, request.tools) + maxOutputTokens;
          this.limit = Math.max(Math.floor(sent / 2), leastGuessedContext);
          if (this.limit >= contextTokens) throw error;
        }
        this.onShrink();
      }
    }
  }
}
