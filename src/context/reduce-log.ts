import { shortenMiddle } from './selection/shorten';

/** A log in about `tokens`. Redact it first. */
export function reduceLog(text: string, tokens: number): string {
  return shortenMiddle(text, tokens);
}
