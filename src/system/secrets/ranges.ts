/** Where a secret lies in a text. */
export interface TextRange {
  readonly start: number;
  readonly end: number;
}

export function moved(ranges: readonly TextRange[], offset: number): TextRange[] {
  return ranges.map(({ start, end }) => ({ start: start + offset, end: end + offset }));
}

/** Where a global pattern matches inside one range of a text, with what it matched. */
export function matchesIn(text: string, { start, end }: TextRange, pattern: RegExp): (TextRange & { found: string })[] {
  return [...text.slice(start, end).matchAll(pattern)].map(({ 0: found, index }) => ({
    found,
    start: start + index,
    end: start + index + found.length,
  }));
}
