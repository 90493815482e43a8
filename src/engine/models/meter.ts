import type { ModelReply } from '../../providers/model';
import { TracefixError } from '../../system/errors';
import type { Budget } from '../budget';
import { addUsage, noUsage, type Usage } from '../events';
import type { Price } from '../ports';

/** A part of the budget. */
export type Reserve = Pick<Budget, 'modelCalls' | 'tokens'>;

/** What all the models of one investigation have spent together. */
export class Meter {
  usage: Usage = noUsage;

  constructor(readonly budget: Budget) {}

  left(reserve: Reserve): Reserve {
    const { modelCalls, inputTokens, outputTokens } = this.usage;
    return {
      modelCalls: this.budget.modelCalls - modelCalls - reserve.modelCalls,
      tokens: this.budget.tokens - inputTokens - outputTokens - reserve.tokens,
    };
  }

  /** Counts a request, or throws if it could take the investigation past its budget. */
  admit(requestTokens: number, reserve: Reserve): void {
    const left = this.left(reserve);
    if (left.modelCalls <= 0) throw overBudget(`${this.budget.modelCalls} model calls`);
    if (requestTokens > left.tokens) {
      throw overBudget(`${this.budget.tokens.toLocaleString('en-US')} tokens`);
    }
    this.usage = { ...this.usage, modelCalls: this.usage.modelCalls + 1 };
  }

  record({ inputTokens, outputTokens }: ModelReply, price: Price | undefined): void {
    const cost = price && (inputTokens * price.input + outputTokens * price.output) / 1e6;
    this.usage = addUsage(this.usage, { modelCalls: 0, inputTokens, outputTokens, cost });
  }
}

function overBudget(limit: string): TracefixError {
  return new TracefixError(
    'over-budget',
    `The investigation reached its limit of ${limit}.`,
    'Continue it with a note on where to look, raise the limit, or choose a stronger model.',
  );
}
