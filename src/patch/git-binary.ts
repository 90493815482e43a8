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
  const packed = zlib().deflateSync(bytes);
  let text = `literal ${bytes.length}\n`;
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
