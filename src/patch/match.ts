/** Where a search text lies in a file, from its first to its last visible character. */
export interface TextMatch {
  readonly start: number;
  readonly end: number;
}

const wordCharacter = /[\p{L}\p{N}_$]/u;
// Two matches are enough to refuse an edit; a few more help to say where they are.
const mostMatches = 5;

function insideWord(text: string, offset: number): boolean {
  return wordCharacter.test(text[offset - 1] ?? '') && wordCharacter.test(text[offset] ?? '');
}

function occurrences(text: string, search: string, wholeWords: boolean): number[] {
  const found: number[] = [];
  for (let at = text.indexOf(search); at >= 0 && found.length < mostMatches; at = text.indexOf(search, at + 1)) {
    if (!wholeWords || !(insideWord(text, at) || insideWord(text, at + search.length))) found.push(at);
  }
  return found;
}

/** The text with only the spaces that part two words, and the offset that each character came from. */
function squeezeWithOffsets(text: string): { squeezed: string; offsets: number[] } {
  const pieces: string[] = [];
  const offsets: number[] = [];
  for (const { 0: piece, index } of text.matchAll(/\S+/g)) {
    if (wordCharacter.test(pieces.at(-1)?.at(-1) ?? '') && wordCharacter.test(piece.charAt(0))) {
      pieces.push(' ');
      offsets.push(index - 1);
    }
    pieces.push(piece);
    for (let offset = 0; offset < piece.length; offset++) offsets.push(index + offset);
  }
  return { squeezed: pieces.join(''), offsets };
}

export function squeeze(text: string): string {
  return squeezeWithOffsets(text).squeezed;
}

function findLiterally(text: string, search: string, wholeWords: boolean): TextMatch[] {
  const lead = search.length - search.trimStart().length;
  const { length } = search.trimEnd();
  return occurrences(text, search, wholeWords).map((at) => ({ start: at + lead, end: at + length }));
}

function findIgnoringWhitespace(text: string, search: string): TextMatch[] {
  const { squeezed, offsets } = squeezeWithOffsets(text);
  const wanted = squeeze(search);
  return occurrences(squeezed, wanted, true).map((at) => ({
    start: offsets[at] ?? 0,
    end: (offsets[at + wanted.length - 1] ?? 0) + 1,
  }));
}

/** The matches of the strictest reading that has any. Both texts have LF endings, and `search` is not blank. */
export function findMatches(text: string, search: string): TextMatch[] {
  // The added newline lets a search for a whole last line count in a file that ends without one.
  const literal = findLiterally(`${text}\n`, search, true);
  if (literal.length > 0) return literal;
  const loose = findIgnoringWhitespace(text, search);
  return loose.length > 0 || /\s/.test(search) ? loose : findLiterally(text, search, false);
}
