/** `parseHTTPHeader2` and `parse_http_header_2` both give parse, http, header, 2. */
export function splitWords(identifier: string): string[] {
  const words = identifier.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+|\p{N}+/gu) ?? [];
  return words.map((word) => word.toLowerCase());
}
