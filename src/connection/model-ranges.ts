import { contextRange } from '../providers/names';

export interface NumberRange {
  readonly least: number;
  readonly most: number;
  readonly isWhole?: boolean;
}

/** Apart from the schemas, so that the command line can check a flag without loading them. */
export const modelRanges = {
  temperature: { least: 0, most: 2 },
  contextTokens: contextRange,
  price: { least: 0, most: 1_000_000 },
  maxAttempts: { least: 1, most: 100, isWhole: true },
  maxModelCalls: { least: 1, most: 1000, isWhole: true },
  maxTokens: { least: 1, most: 100_000_000, isWhole: true },
} as const satisfies Record<string, NumberRange>;

export function isInRange(value: number, { least, most, isWhole }: NumberRange): boolean {
  return value >= least && value <= most && (!isWhole || Number.isInteger(value));
}

export function askForRange({ least, most, isWhole }: NumberRange): string {
  return `Give a ${isWhole ? 'whole ' : ''}number from ${least} to ${most}`;
}
