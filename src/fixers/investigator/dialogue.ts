import type { Message, Model, ModelReply, ToolCall, ToolSpec } from '../../providers/model';
import { tokensOf } from '../../providers/turns';
import { TracefixError } from '../../system/errors';
import { estimateTokens } from '../../system/tokens';
import { composeRequest, type Prompt } from '../model/compose';
import { ContextWindow, type UnsizedRequest, type Room } from '../model/context-window';
import { describeTools, readTextCalls } from './text-protocol';
import { asTextTurn, fitTurns, shortenOldTurns, type Turn } from './transcript';

export interface ModelMove extends Pick<Turn, 'text' | 'native' | 'rawTurn'> {
  readonly calls: readonly ToolCall[];
  readonly cut: boolean;
}

/** Every request repeats the last, so this is what keeps 25 of them within a budget. */
const largestRequestTokens = 24_000;
const openingShare = 0.55;
const leastOpeningTokens = 1_600;

/** The exchange with the model: its turns so far, fitted to its context, in tool calls or else in text. */
export class Dialogue {
  turns: Turn[] = [];
  private native = true;
  private wasCut = false;
  private requests = 0;
  private readonly window: ContextWindow;

  constructor(
    model: Model,
    private readonly tools: readonly ToolSpec[],
    /** `forgotten` is set once early turns no longer fit, so that the opening can sum them up. */
    private readonly opening: (forgotten: boolean) => Prompt,
  ) {
    this.window = new ContextWindow(model);
  }

  async next(signal: AbortSignal): Promise<ModelMove> {
    const { text, cut, rawTurn, toolCalls = [] } = await this.send(signal);
    this.wasCut = cut;
    const native = toolCalls.length > 0;
    const calls = native ? toolCalls : readTextCalls(text, `call-${++this.requests}`);
    return { text, cut, rawTurn, native, calls: cut ? [] : calls };
  }

  private async send(signal: AbortSignal): Promise<ModelReply> {
    try {
      return await this.window.send((room) => this.compose(room), this.wasCut, signal);
    } catch (error) {
      // The server has no tools, or cannot read the calls that its model writes.
      const lacksTools = error instanceof TracefixError && ['model-no-tools', 'model-bad-reply'].includes(error.code);
      if (!lacksTools || !this.native) throw error;
      this.native = false;
      return this.send(signal);
    }
  }

  private compose({ contextTokens: context, maxOutputTokens }: Room): UnsizedRequest {
    const toolTokens = tokensOf([], this.tools);
    // The text form is much the shorter, which a small context needs.
    if (toolTokens > context / 3) this.native = false;
    if (!this.native) this.turns = this.turns.map(asTextTurn);
    const room = Math.min(context - maxOutputTokens, largestRequestTokens) - (this.native ? toolTokens : 0);
    let opening = this.open(false, room);
    this.turns = shortenOldTurns(this.turns, room - tokensOf(opening));
    if (fitTurns(this.turns, room - tokensOf(opening)).dropped > 0) opening = this.open(true, room);
    const messages = [...opening, ...fitTurns(this.turns, room - tokensOf(opening)).messages];
    return { messages, ...(this.native && { tools: this.tools }) };
  }

  private open(forgotten: boolean, room: number): Message[] {
    const prompt = this.opening(forgotten);
    const protocol = this.native ? '' : `\n\n${describeTools(this.tools)}`;
    const share = (room - estimateTokens(protocol)) * openingShare + estimateTokens(protocol);
    const tokens = Math.max(share, Math.min(room, leastOpeningTokens));
    return composeRequest({ ...prompt, task: prompt.task + protocol }, tokens).messages;
  }
}
