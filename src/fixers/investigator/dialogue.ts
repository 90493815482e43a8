import type { Model, ModelReply, ToolCall } from '../../providers/model';
import { TracefixError } from '../../system/errors';
import { estimateTokens } from '../../system/tokens';
import { composeRequest, type Prompt } from '../model/compose';
import { ContextWindow, type Request, type Room } from '../model/context-window';
import { describeTools, readTextCalls } from './text-protocol';
import type { Tool } from './tool';
import { asTextTurn, fitTurns, shortenOldTurns, tokensOf, type Turn } from './transcript';

export interface Move extends Pick<Turn, 'text' | 'native' | 'replay'> {
  readonly calls: readonly ToolCall[];
  readonly cut: boolean;
}

/** Every request repeats the last, so this is what keeps 25 of them within a budget. */
const largestRequestTokens = 24_000;
const openingShare = 0.55;

/** The exchange with the model: its turns so far, fitted to its context, in tool calls or else in text. */
export class Dialogue {
  turns: Turn[] = [];
  private native = true;
  private wasCut = false;
  private requests = 0;
  private readonly window: ContextWindow;

  constructor(
    model: Model,
    private readonly tools: readonly Tool[],
    /** `forgotten` is set once early turns no longer fit, so that the opening can sum them up. */
    private readonly opening: (forgotten: boolean) => Prompt,
  ) {
    this.window = new ContextWindow(model);
  }

  async next(signal: AbortSignal): Promise<Move> {
    const { text, cut, replay, toolCalls = [] } = await this.send(signal);
    this.wasCut = cut;
    const native = toolCalls.length > 0;
    const calls = native ? toolCalls : readTextCalls(text, `call-${++this.requests}`);
    return { text, cut, replay, native, calls: cut ? [] : calls };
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

  private compose({ contextTokens: context, maxOutputTokens }: Room): Request {
    const specs = this.tools.map(({ name, description, parameters }) => ({ name, description, parameters }));
    const specTokens = estimateTokens(JSON.stringify(specs));
    // The text form is much the shorter, which a small context needs.
    if (specTokens > context / 3) this.native = false;
    if (!this.native) this.turns = this.turns.map(asTextTurn);
    const room = Math.min(context - maxOutputTokens, largestRequestTokens) - (this.native ? specTokens : 0);
    const open = (forgotten: boolean): ReturnType<typeof composeRequest>['messages'] => {
      const prompt = this.opening(forgotten);
      const protocol = this.native ? '' : `\n\n${describeTools(specs)}`;
      const tokens = (room - estimateTokens(protocol)) * openingShare + estimateTokens(protocol);
      return composeRequest({ ...prompt, task: prompt.task + protocol }, Math.max(tokens, Math.min(room, 1_600)))
        .messages;
    };
    let opening = open(false);
    this.turns = shortenOldTurns(this.turns, room - tokensOf(opening));
    if (fitTurns(this.turns, room - tokensOf(opening)).dropped > 0) opening = open(true);
    const messages = [...opening, ...fitTurns(this.turns, room - tokensOf(opening)).messages];
    return { messages, ...(this.native && { tools: specs }) };
  }
}
