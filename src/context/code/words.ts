/** `parseHTTPHeader2` and `parse_http_header_2` both give parse, http, header, 2. */
export function splitWords(identifier: string): string[] {
  const words = identifier.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+|\p{N}+/gu) ?? [];
  return words.map((word) => word.toLowerCase());
}

export function identifiersIn(text: string): string[] {
  return text.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu) ?? [];
}

/** The types and names that a message quotes, as in "'Cart' object has no attribute". They may be dotted. */
export function quotedNames(message: string): string[] {
  return [...message.slice(0, 500).matchAll(/['`]([\w$.]+)['`]/g)].map(([, name = '']) => name);
}
