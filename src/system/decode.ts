import iconv from 'iconv-lite';

/** The encoding that a byte order mark states. Nothing is guessed: with no mark, text is UTF-8. */
export function encodingOf(bytes: Uint8Array): 'utf8' | 'utf8-bom' | 'utf16le' | 'utf16be' {
  const start = Buffer.from(bytes.subarray(0, 3)).toString('hex');
  if (start.startsWith('fffe')) return 'utf16le';
  if (start.startsWith('feff')) return 'utf16be';
  return start === 'efbbbf' ? 'utf8-bom' : 'utf8';
}

/** The text, without its byte order mark. Bytes that are wrong for the encoding become U+FFFD. */
export function decode(bytes: Uint8Array, encoding: string = encodingOf(bytes)): string {
  // iconv-lite is loaded on first use, and nearly every run can do without it.
  return encoding.startsWith('utf8') ? new TextDecoder().decode(bytes) : iconv.decode(Buffer.from(bytes), encoding);
}

/** `decode`, for bytes that arrive in pieces. `head` is their start. */
export function decoderFor(head: Uint8Array): ReturnType<typeof iconv.getDecoder> {
  const encoding = encodingOf(head);
  return iconv.getDecoder(encoding === 'utf8-bom' ? 'utf8' : encoding);
}
