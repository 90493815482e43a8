import { limits } from '../system/limits';

/** What one investigation may spend. */
export interface Budget {
  /** Refuted patches for each fixer. */
  readonly attempts: number;
  readonly modelCalls: number;
  readonly tokens: number;
}

export function budgetFrom(given: Partial<Budget> = {}): Budget {
  return {
    attempts: given.attempts ?? limits.refutedPatchesPerFixer,
    modelCalls: given.modelCalls ?? limits.modelCalls,
    tokens: given.tokens ?? limits.investigationTokens,
  };
}
