import { tokensOf } from '../fixers/investigator/transcript';
import type { Model, ModelReply, ModelRequest } from '../providers/model';
import type { Redactor } from '../system/redaction';
import { estimateTokens } from '../system/tokens';
import type { EngineEvent } from './events';
import type { Meter } from './meter';
import type { Price } from './ports';

export interface GateParts {
  readonly redactor: Redactor;
  readonly meter: Meter;
  readonly emit: (event: EngineEvent) => void;
  readonly price?: Price;
  /** Calls of the budget that this model must leave for another. */
  readonly reservedCalls?: number;
}

/** The one way to a model: every request is redacted, checked against the budget and reported, in that order. */
export class ModelGate implements Model {
  constructor(
    private readonly model: Model,
    private readonly parts: GateParts,
  ) {}

  get label(): string {
    return this.model.label;
  }

  get callsLeft(): number {
    return this.parts.meter.callsLeft - (this.parts.reservedCalls ?? 0);
  }

  contextTokens(signal: AbortSignal): Promise<number> {
    return this.model.contextTokens(signal);
  }

  async complete(request: ModelRequest, signal: AbortSignal): Promise<ModelReply> {
    const { redactor, meter, emit, price, reservedCalls = 0 } = this.parts;
    // Tool calls and `replay` are the model's own words, and may be signed.
    const messages = request.messages.map((message) => ({ ...message, content: redactor.redact(message.content) }));
    const toolTokens = request.tools ? estimateTokens(JSON.stringify(request.tools)) : 0;
    meter.admit(tokensOf(messages) + toolTokens + request.maxOutputTokens, reservedCalls);
    emit({ kind: 'sent', model: this.label, messages });
    const reply = await this.model.complete({ ...request, messages }, signal);
    meter.record(reply, price);
    emit({ kind: 'usage', usage: meter.usage });
    return reply;
  }
}
