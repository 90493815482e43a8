import type { Model, ModelReply, ModelRequest } from '../providers/model';
import { TracefixError } from '../system/errors';
import { limits } from '../system/limits';
import type { Redactor } from '../system/redaction';
import { estimateTokens } from '../system/tokens';
import { noUsage, type EngineEvent, type Usage } from './events';

/** The one way to a model: every request is redacted, checked against the budget and reported, in that order. */
export class ModelGate implements Model {
  usage: Usage = noUsage;

  constructor(
    private readonly model: Model,
    private readonly redactor: Redactor,
    private readonly emit: (event: EngineEvent) => void,
  ) {}

  get label(): string {
    return this.model.label;
  }

  contextTokens(signal: AbortSignal): Promise<number> {
    return this.model.contextTokens(signal);
  }

  async complete(request: ModelRequest, signal: AbortSignal): Promise<ModelReply> {
    const messages = request.messages.map(({ role, content }) => ({ role, content: this.redactor.redact(content) }));
    this.checkBudget(messages.reduce((sum, { content }) => sum + estimateTokens(content), request.maxOutputTokens));
    this.emit({ kind: 'sent', model: this.label, messages });
    this.usage = { ...this.usage, modelCalls: this.usage.modelCalls + 1 };
    const reply = await this.model.complete({ ...request, messages }, signal);
    this.usage = {
      modelCalls: this.usage.modelCalls,
      inputTokens: this.usage.inputTokens + reply.inputTokens,
      outputTokens: this.usage.outputTokens + reply.outputTokens,
    };
    return reply;
  }

  private checkBudget(requestTokens: number): void {
    const { modelCalls, inputTokens, outputTokens } = this.usage;
    if (modelCalls >= limits.modelCalls) throw overBudget(`${limits.modelCalls} model calls`);
    if (inputTokens + outputTokens + requestTokens > limits.investigationTokens) {
      throw overBudget(`${limits.investigationTokens.toLocaleString('en-US')} tokens`);
    }
  }
}

function overBudget(limit: string): TracefixError {
  return new TracefixError(
    'over-budget',
    `The investigation reached its limit of ${limit}.`,
    'Start again with a note on where to look, or with a stronger model.',
  );
}
