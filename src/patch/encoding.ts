import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import { TracefixError } from '../system/errors';
import type { Encoding } from './patch';

export const byteOrderMark = '\uFEFF';

export interface DecodedText {
  readonly text: string;
  readonly encoding: Encoding;
}

// The five bytes that CP1252 leaves undefined stand for themselves, so that any bytes survive a round trip.
const cp1252Characters = Array.from(
  { length: 256 },
  (_, byte) => '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ'[byte - 0x80] ?? String.fromCharCode(byte),
);
const cp1252Bytes = new Map(cp1252Characters.map((character, byte) => [character, String.fromCharCode(byte)]));

function decodeAs(bytes: Buffer, encoding: Encoding): string {
  switch (encoding) {
    case 'utf8':
      return bytes.toString();
    case 'utf8-bom':
      return bytes.toString('utf8', 3);
    case 'utf16le':
      return bytes.toString('utf16le', 2);
    case 'utf16be':
      return Buffer.from(bytes).swap16().toString('utf16le', 2);
    case 'cp1252':
      return bytes.toString('latin1').replace(/[\x80-\x9f]/g, (byte) => cp1252Characters[byte.charCodeAt(0)] ?? byte);
    default:
      return iconv.decode(bytes, encoding);
  }
}

function encodeAs(text: string, encoding: Encoding): Buffer {
  switch (encoding) {
    case 'utf8':
      return Buffer.from(text);
    case 'utf8-bom':
      return Buffer.from(byteOrderMark + text);
    case 'utf16le':
      return Buffer.from(byteOrderMark + text, 'utf16le');
    case 'utf16be':
      return Buffer.from(byteOrderMark + text, 'utf16le').swap16();
    case 'cp1252':
      return Buffer.from(
        text.replace(/[\u0100-\uffff]/g, (character) => cp1252Bytes.get(character) ?? '?'),
        'latin1',
      );
    default:
      return iconv.encode(text, encoding);
  }
}

/** The encoding that a Python file names in its first two lines. */
function declaredEncoding(bytes: Buffer): Encoding | undefined {
  const name = /^(?:.*\r?\n)??[ \t]*#.*?coding[:=][ \t]*([\w.-]+)/.exec(bytes.toString('latin1', 0, 400))?.[1];
  return name && !/^(?:utf|ucs|base64|hex)/i.test(name) && iconv.encodingExists(name) ? name : undefined;
}

function likelyEncodings(bytes: Buffer): (Encoding | undefined)[] {
  const start = bytes.toString('hex', 0, 3);
  if (bytes.length % 2 === 0 && start.startsWith('fffe')) return ['utf16le'];
  if (bytes.length % 2 === 0 && start.startsWith('feff')) return ['utf16be'];
  if (start === 'efbbbf' && isUtf8(bytes)) return ['utf8-bom'];
  return [declaredEncoding(bytes), 'utf8', 'cp1252'];
}

/** Text that encodes back to exactly these bytes, or undefined for binary data. */
export function decodeText(bytes: Buffer): DecodedText | undefined {
  for (const encoding of likelyEncodings(bytes)) {
    if (!encoding) continue;
    const text = decodeAs(bytes, encoding);
    if (encodeAs(text, encoding).equals(bytes)) return text.includes('\0') ? undefined : { text, encoding };
  }
  return undefined;
}

export function canEncode(text: string, encoding: Encoding): boolean {
  return decodeAs(encodeAs(text, encoding), encoding) === text;
}

export function encodeText(path: string, text: string, encoding: Encoding): Buffer {
  if (canEncode(text, encoding)) return encodeAs(text, encoding);
  const character = [...new Set(text)].find((each) => !canEncode(each, encoding));
  throw new TracefixError(
    'patch-encoding',
    `${path} is stored as ${encoding}, which cannot hold ${JSON.stringify(character)}.`,
    'Write that character as an escape sequence, or leave it out.',
  );
}

/** Plain ASCII looks like UTF-8, so an encoding known from earlier wins whenever it gives the same bytes. */
export function settleEncoding(found: DecodedText, known: Encoding | undefined): Encoding {
  return known && encodeAs(found.text, known).equals(encodeAs(found.text, found.encoding)) ? known : found.encoding;
}
