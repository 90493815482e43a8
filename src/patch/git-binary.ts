import { createRequire } from 'node:module';
import { limits } from '../system/limits';

/** One half of a "GIT binary patch": the whole new content, or instructions that build it from the old. */
export interface BinaryHunk {
  readonly kind: 'literal' | 'delta';
  readonly lines: readonly string[];
}

// Every diff loads this file, and few need these.
const crypto = (): typeof import('node:crypto') =>
  createRequire(__filename)('node:crypto') as typeof import('node:crypto');
const zlib = (): typeof import('node:zlib') => createRequire(__filename)('node:zlib') as typeof import('node:zlib');

const digits = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~';
// The letter that starts a line says how many bytes it holds: A is 1 and z is 52.
const lengthLetters = digits.slice(10, 62);

export function blobId(bytes: Buffer | null, algorithm: 'sha1' | 'sha256' = 'sha1'): string {
  return bytes
    ? crypto().createHash(algorithm).update(`blob ${bytes.length}\0`).update(bytes).digest('hex')
    : '0'.repeat(40);
}

export function formatLiteral(bytes: Buffer): string {
  return formatHunk('literal', bytes);
}

/** The longest run of `base`, of four bytes or more, that `wanted` starts with. */
function longestCopy(base: Buffer, wanted: Buffer): { offset: number; length: number } | undefined {
  let copy;
  for (let offset = 0, length = 4; length <= wanted.length; length++) {
    offset = base.indexOf(wanted.subarray(0, length), offset);
    if (offset < 0) break;
    while (length < wanted.length && base[offset + length] === wanted[length]) length++;
    copy = { offset, length };
  }
  return copy;
}

/** Gives what is kept by its place in the old file, and so holds only the new bytes. */
export function formatDelta(base: Buffer, result: Buffer): string {
  const size = (value: number): number[] => (value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...size(value >>> 7)]);
  const bytesOf = (value: number, shifts: number[]): number[] => shifts.map((shift) => (value >>> shift) & 0xff);
  const delta = [...size(base.length), ...size(result.length)];
  for (let next = 0; next < result.length;) {
    const copy = longestCopy(base, result.subarray(next, next + 0xffffff));
    if (copy) delta.push(0xff, ...bytesOf(copy.offset, [0, 8, 16, 24]), ...bytesOf(copy.length, [0, 8, 16]));
    else delta.push(1, result.readUInt8(next));
    next += copy?.length ?? 1;
  }
  return formatHunk('delta', Buffer.from(delta));
}

function formatHunk(kind: BinaryHunk['kind'], bytes: Buffer): string {
  const packed = zlib().deflateSync(bytes);
  let text = `${kind} ${bytes.length}\n`;
  for (let start = 0; start < packed.length; start += lengthLetters.length) {
    const chunk = packed.subarray(start, start + lengthLetters.length);
    const padded = Buffer.concat([chunk], Math.ceil(chunk.length / 4) * 4);
    text += lengthLetters.charAt(chunk.length - 1);
    for (let offset = 0; offset < padded.length; offset += 4) {
      const value = padded.readUInt32BE(offset);
      for (let power = 4; power >= 0; power--) text += digits.charAt(Math.floor(value / 85 ** power) % 85);
    }
    text += '\n';
  }
  return `${text}\n`;
}

function decodeLine(line: string): Buffer {
  const groups = line.slice(1).match(/.{5}/g) ?? [];
  const bytes = Buffer.alloc(groups.length * 4);
  for (const [index, group] of groups.entries()) {
    const value = [...group].reduce((sum, digit) => sum * 85 + digits.indexOf(digit), 0);
    bytes.writeUInt32BE(value, index * 4);
  }
  return bytes.subarray(0, lengthLetters.indexOf(line.charAt(0)) + 1);
}

function applyDelta(base: Buffer, delta: Buffer): Buffer {
  let position = 0;
  const next = (): number => delta.readUInt8(position++);
  // Two sizes come first, seven bits to a byte.
  for (let sizes = 0; sizes < 2;) if (next() < 0x80) sizes++;
  const pieces: Buffer[] = [];
  let total = 0;
  while (position < delta.length) {
    const command = next();
    const operand = (bits: number[]): number =>
      bits.reduce((sum, bit, place) => (command & bit ? sum + next() * 256 ** place : sum), 0);
    let piece: Buffer;
    if (command < 0x80) piece = delta.subarray(position, (position += command));
    else {
      const start = operand([1, 2, 4, 8]);
      piece = base.subarray(start, start + (operand([16, 32, 64]) || 0x10000));
    }
    if ((total += piece.length) > limits.sourceFileBytes) throw new RangeError('The result is too large.');
    pieces.push(piece);
  }
  return Buffer.concat(pieces);
}

/** Throws if the hunk is damaged or unpacks to more than a source file may hold. */
export function applyBinaryHunk(base: Buffer, hunk: BinaryHunk): Buffer {
  const data = zlib().inflateSync(Buffer.concat(hunk.lines.map(decodeLine)), {
    maxOutputLength: limits.sourceFileBytes,
  });
  return hunk.kind === 'literal' ? data : applyDelta(base, data);
}
