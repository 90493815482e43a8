export interface Usage {
  readonly modelCalls: number;
  readonly inputTokens: number;
  readonly outputTokens: number;
  /** In the currency of the prices that the user gave. Absent without them. */
  readonly cost?: number;
}

export function describeUsage({ modelCalls, inputTokens, outputTokens, cost }: Usage): string {
  if (modelCalls === 0) return 'No model was asked';
  const calls = `${modelCalls} model call${modelCalls === 1 ? '' : 's'}`;
  const tokens = `${inputTokens.toLocaleString('en-US')} tokens in, ${outputTokens.toLocaleString('en-US')} out`;
  return `${calls}, ${tokens}${cost === undefined ? '' : `, cost ${cost.toFixed(4)}`}`;
}
