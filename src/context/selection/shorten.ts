import { estimateTokens } from '../../system/tokens';

/** Cuts the middle out of a text that is over `tokens`. Redact first: half a secret is no longer recognised. */
export function shortenMiddle(text: string, tokens: number): string {
  const needed = estimateTokens(text);
  if (needed <= tokens) return text;
  for (let kept = Math.floor((text.length * tokens) / needed); ; kept = Math.floor(kept * 0.9)) {
    const head = text.slice(0, Math.ceil(kept * 0.6)).replace(/[\uD800-\uDBFF]$/, '');
    const tail = text.slice(text.length - Math.floor(kept * 0.4)).replace(/^[\uDC00-\uDFFF]/, '');
    const short = `${head} [... ${text.length - head.length - tail.length} characters left out ...] ${tail}`;
    const canShrink = kept > 0;
    if (!canShrink || estimateTokens(short) <= tokens) return short;
  }
}
