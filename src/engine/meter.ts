import type { ModelReply } from '../providers/model';
import { TracefixError } from '../system/errors';
import type { Budget } from './budget';
import { noUsage, type Usage } from './events';
import type { Price } from './ports';

/** What all the models of one investigation have spent together. */
export class Meter {
  usage: Usage = noUsage;

  constructor(readonly budget: Budget) {}

  get callsLeft(): number {
    return this.budget.modelCalls - this.usage.modelCalls;
  }

  /** Counts a request, or throws if it could take the investigation past its budget. */
  admit(requestTokens: number, reservedCalls: number): void {
    const { modelCalls, inputTokens, outputTokens } = this.usage;
    if (this.callsLeft <= reservedCalls) throw overBudget(`${this.budget.modelCalls} model calls`);
    if (inputTokens + outputTokens + requestTokens > this.budget.tokens) {
      throw overBudget(`${this.budget.tokens.toLocaleString('en-US')} tokens`);
    }
    this.usage = { ...this.usage, modelCalls: modelCalls + 1 };
  }

  record({ inputTokens, outputTokens }: ModelReply, price: Price | undefined): void {
    const cost = price && (inputTokens * price.input + outputTokens * price.output) / 1e6;
    this.usage = addUsage(this.usage, { modelCalls: 0, inputTokens, outputTokens, cost });
  }
}

export function addUsage(first: Usage, second: Usage): Usage {
  const isPriced = (first.cost ?? second.cost) !== undefined;
  return {
    modelCalls: first.modelCalls + second.modelCalls,
    inputTokens: first.inputTokens + second.inputTokens,
    outputTokens: first.outputTokens + second.outputTokens,
    ...(isPriced && { cost: (first.cost ?? 0) + (second.cost ?? 0) }),
  };
}

function overBudget(limit: string): TracefixError {
  return new TracefixError(
    'over-budget',
    `The investigation reached its limit of ${limit}.`,
    'Continue it with a note on where to look, raise the limit, or choose a stronger model.',
  );
}
