import { limits } from '../../system/limits';
import { estimateTokens } from '../../system/tokens';

// The system prompt, the longest task, and what a chat template adds.
const instructionTokens = { small: 700, other: 950 };
/** A model with no more context than this is a small one, and gets the shorter tasks. */
export const smallContextTokens = 8_192;
const leastEvidenceTokens = 200;

/** Tokens kept for a reply. Large contexts belong to models that reason first, which counts against the limit. */
export function replyTokens(contextTokens: number, afterCut = false): number {
  const usual = Math.min(Math.max(contextTokens / 8, 384), 12_000);
  return Math.floor(afterCut ? Math.max(usual, Math.min(usual * 2, contextTokens / 3)) : usual);
}

/** Tokens of evidence that keep the first request within its limit. */
export function evidenceBudget(contextTokens: number): number {
  // A fifth is left over, so that a follow-up seldom has to drop any evidence.
  const usable = Math.floor((contextTokens - replyTokens(contextTokens)) * 0.8);
  const instructions = instructionTokens[contextTokens <= smallContextTokens ? 'small' : 'other'];
  return Math.max(Math.min(usable, limits.firstRequestTokens) - instructions, leastEvidenceTokens);
}

/** Cuts the middle out of a text that is too long: an error's name comes first in some languages and last in others. */
export function clipTokens(text: string, tokens: number): string {
  if (estimateTokens(text) <= tokens) return text;
  for (let half = Math.floor(Math.min(tokens * 1.5, text.length / 2)); half > 0; half = Math.floor(half * 0.9)) {
    // Encoding fixes a surrogate pair that the cut has split, which some servers reject.
    const clipped = Buffer.from(`${text.slice(0, half)}\n[… cut to fit …]\n${text.slice(-half)}`).toString();
    if (estimateTokens(clipped) <= tokens) return clipped;
  }
  return '';
}
