/** `parseHTTPHeader2` and `parse_http_header_2` both give parse, http, header, 2. */
export function splitWords(identifier: string): string[] {
  const words = identifier.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+|\p{N}+/gu) ?? [];
  return words.map((word) => word.toLowerCase());
}

/** The source of a pattern for a line that assigns to `word`, alone or among other names. */
export const assignmentPattern = (word: string): string =>
  String.raw`^[ \t]*(?:[\w, ]{0,200},\s*)?${word}[\w, ]{0,200}(?::.{0,200})?=(?!=)`;
