import type { Model, ModelReply, ModelRequest } from '../../providers/model';
import { tokensOf } from '../../providers/turns';
import type { Redactor } from '../../system/redaction';
import type { EngineEvent } from '../events';
import type { Meter, Reserve } from './meter';
import type { Price } from '../ports';

export interface GateParts {
  readonly redactor: Redactor;
  readonly meter: Meter;
  readonly emit: (event: EngineEvent) => void;
  readonly price?: Price;
  /** What this model must leave of the budget for another. */
  readonly reserve?: Reserve;
}

const noReserve: Reserve = { modelCalls: 0, tokens: 0 };

/** The one way to a model: every request is redacted, checked against the budget and reported, in that order. */
export class ModelGate implements Model {
  private lastRequestTokens = 1;

  constructor(
    private readonly model: Model,
    private readonly parts: GateParts,
  ) {}

  get label(): string {
    return this.model.label;
  }

  /** How many more requests the size of the last one the budget allows. */
  get callsLeft(): number {
    const { modelCalls, tokens } = this.parts.meter.left(this.parts.reserve ?? noReserve);
    return Math.min(modelCalls, Math.max(Math.floor(tokens / this.lastRequestTokens), 0));
  }

  contextTokens(signal: AbortSignal): Promise<number> {
    return this.model.contextTokens(signal);
  }

  async parameterCount(signal: AbortSignal): Promise<number | undefined> {
    return this.model.parameterCount?.(signal);
  }

  async complete(request: ModelRequest, signal: AbortSignal): Promise<ModelReply> {
    const { redactor, meter, emit, price, reserve = noReserve } = this.parts;
    // Tool calls and `rawTurn` are the model's own words, and may be signed.
    const messages = request.messages.map((message) => ({ ...message, content: redactor.redact(message.content) }));
    this.lastRequestTokens = tokensOf(messages, request.tools) + request.maxOutputTokens;
    meter.admit(this.lastRequestTokens, reserve);
    emit({ kind: 'sent', model: this.label, messages });
    const reply = await this.model.complete({ ...request, messages }, signal);
    meter.record(reply, price);
    emit({ kind: 'usage', usage: meter.usage });
    return reply;
  }
}
