/** A deliberately high estimate: code runs near 3.5 ASCII characters a token, other scripts near one. */
export function estimateTokens(text: string): number {
  const extraBytes = Buffer.byteLength(text) - text.length;
  return Math.ceil(text.length / 3 + extraBytes / 2);
}
