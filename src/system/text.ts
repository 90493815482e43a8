/** A pattern that matches `text` itself. It is valid with the `u` flag too. */
export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** At most `length` characters, the last an ellipsis if any were cut. */
export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** The end of an output. It starts with a whole line, or else a whole word, since half a secret is not recognised. */
export function lastLines(output: string, length: number): string {
  if (output.length <= length) return output;
  const end = output.slice(-length - 1);
  const lineEnd = end.trimEnd().indexOf('\n');
  return end.slice((lineEnd >= 0 ? lineEnd : Math.max(end.search(/\s/), 0)) + 1);
}

/** Matches `word` where it is a whole identifier. */
export function wordPattern(word: string, flags = ''): RegExp {
  return new RegExp(`(?<![\\p{L}\\p{N}_$])${escapeRegExp(word)}(?![\\p{L}\\p{N}_$])`, `u${flags}`);
}

/** Without their endings. */
export function linesOf(text: string): string[] {
  const lines = text.split(/\r?\n/);
  if (lines.length > 1 && lines.at(-1) === '') lines.pop();
  return lines;
}

/** A text that is not validly encoded stays as it is. */
export function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
