import iconv from 'iconv-lite';
import { decode, encodingOf } from '../system/decode';
import { TracefixError } from '../system/errors';

/** `utf8`, `utf8-bom`, `utf16le` or `utf16be` (both with a BOM), `unknown`, or a name that iconv-lite knows. */
export type Encoding = string;

export const byteOrderMark = '\uFEFF';
/** For a file that is not UTF-8 and does not say what it is. */
export const unknownEncoding = 'unknown';

export interface DecodedText {
  readonly text: string;
  readonly encoding: Encoding;
}

// In such a file, each byte above ASCII is held as a private-use character, as in the web's `x-user-defined`.
// So it is written back as it was, and no new letter can be taken for it.
const firstKeptByte = 0xf700;

function decodeAs(bytes: Buffer, encoding: Encoding): string {
  if (encoding !== unknownEncoding) return decode(bytes, encoding);
  const keep = (byte: string): string => String.fromCharCode(firstKeptByte + byte.charCodeAt(0));
  return bytes.toString('latin1').replace(/[\x80-\xff]/g, keep);
}

function encodeAs(text: string, encoding: Encoding): Buffer {
  // This takes the low byte of each character.
  if (encoding === unknownEncoding) return Buffer.from(text, 'latin1');
  if (encoding.startsWith('utf8')) return Buffer.from(encoding === 'utf8' ? text : byteOrderMark + text);
  return iconv.encode(text, encoding, { addBOM: encoding.startsWith('utf16') });
}

/** Unicode's encodings are known by their byte order mark, so only another name says anything. */
function legacyEncoding(name: string | undefined): Encoding | undefined {
  return name && !/^(?:utf|ucs|base64|hex)/i.test(name) && iconv.encodingExists(name) ? name : undefined;
}

/** The name on a Python or Ruby coding line, which is the first or the second. */
function codingLine(bytes: Buffer): string | undefined {
  return /^(?:.*\r?\n)??[ \t]*#.*?coding[:=][ \t]*([\w.-]+)/.exec(bytes.toString('latin1', 0, 400))?.[1];
}

/** Undefined unless the text encodes back to exactly these bytes. */
export function readAs(bytes: Buffer, encoding: Encoding): DecodedText | undefined {
  const text = decodeAs(bytes, encoding);
  return encodeAs(text, encoding).equals(bytes) ? { text, encoding } : undefined;
}

/** Text that encodes back to exactly these bytes, or undefined for binary data. `inEditor` is the editor's encoding. */
export function decodeText(bytes: Buffer, inEditor?: string): DecodedText | undefined {
  const marked = encodingOf(bytes);
  const stated = marked === 'utf8' ? (legacyEncoding(codingLine(bytes)) ?? legacyEncoding(inEditor)) : undefined;
  const decoded = readAs(bytes, stated ?? marked) ?? readAs(bytes, unknownEncoding);
  return decoded?.text.includes('\0') ? undefined : decoded;
}

export function canEncode(text: string, encoding: Encoding): boolean {
  return decodeAs(encodeAs(text, encoding), encoding) === text;
}

export function unknownEncodingError(path: string, consequence: string): TracefixError {
  return new TracefixError(
    'patch-encoding',
    `${path} is not UTF-8, and no byte order mark or coding line says what it is, so ${consequence}.`,
    'Use only ASCII, with escape sequences for other characters, or convert the file to UTF-8, or open it in the editor in its encoding.',
  );
}

export function encodeText(path: string, text: string, encoding: Encoding): Buffer {
  if (canEncode(text, encoding)) return encodeAs(text, encoding);
  const character = JSON.stringify([...new Set(text)].find((each) => !canEncode(each, encoding)));
  if (encoding === unknownEncoding) throw unknownEncodingError(path, `${character} cannot be written to it`);
  throw new TracefixError(
    'patch-encoding',
    `${path} is stored as ${encoding}, which cannot hold ${character}.`,
    'Write that character as an escape sequence, or leave it out.',
  );
}

/** An encoding known from earlier stands, unless the file now says otherwise. Plain ASCII says nothing. */
export function settleEncoding(found: DecodedText, known: Encoding | undefined): DecodedText {
  const again = known === undefined ? undefined : readAs(encodeAs(found.text, found.encoding), known);
  return again && (found.encoding === unknownEncoding || again.text === found.text) ? again : found;
}
