import { StringDecoder } from 'node:string_decoder';
import { TextDecoder } from 'node:util';
import { TracefixError } from '../system/errors';
import { limits } from '../system/limits';

const sampleBytes = 4_096;
const pieceBytes = 65_536;

interface Decoder {
  write(data: Uint8Array): string;
  end(): string;
}

/** Decodes UTF-8 or UTF-16 in pieces of a bounded size. Refuses binary data and input past the limit. */
export async function* decodeLog(bytes: AsyncIterable<Uint8Array>, signal?: AbortSignal): AsyncGenerator<string> {
  let decoder: Decoder | undefined;
  let head: Uint8Array = new Uint8Array();
  let total = 0;
  for await (const chunk of bytes) {
    signal?.throwIfAborted();
    total += chunk.length;
    if (total > limits.logFileBytes) {
      throw new TracefixError(
        'input-too-large',
        `The log is larger than the limit of ${limits.logFileBytes / 2 ** 30} GiB.`,
        'Pass only the part with the failure, such as its last lines.',
      );
    }
    let data = chunk;
    if (!decoder) {
      data = head = Buffer.concat([head, chunk]);
      if (head.length < sampleBytes) continue;
      decoder = decoderFor(head);
    }
    for (let start = 0; start < data.length; start += pieceBytes) {
      yield decoder.write(data.subarray(start, start + pieceBytes));
    }
  }
  signal?.throwIfAborted();
  if (!decoder) yield (decoder = decoderFor(head)).write(head);
  yield decoder.end();
}

function decoderFor(head: Uint8Array): Decoder {
  const sample = head.subarray(0, sampleBytes);
  const encoding = encodingOf(sample);
  if (isBinary(new TextDecoder(encoding).decode(sample))) {
    throw new TracefixError(
      'binary-input',
      'The input is binary data, not text.',
      'Pass a text log in UTF-8 or UTF-16. If it is compressed, unpack it first.',
    );
  }
  // StringDecoder is several times faster, but has no big-endian UTF-16.
  if (encoding === 'utf-8') return new StringDecoder('utf8');
  const wide = new TextDecoder(encoding);
  return { write: (data) => wide.decode(data, { stream: true }), end: () => wide.decode() };
}

function encodingOf(sample: Uint8Array): string {
  if (sample[0] === 0xff && sample[1] === 0xfe) return 'utf-16le';
  if (sample[0] === 0xfe && sample[1] === 0xff) return 'utf-16be';
  // With no byte order mark, UTF-16 shows as a zero in every other byte.
  const zeros = (parity: number): number => sample.filter((byte, index) => byte === 0 && index % 2 === parity).length;
  const [even, odd] = [zeros(0), zeros(1)];
  if (odd > sample.length / 8 && even < odd / 2) return 'utf-16le';
  if (even > sample.length / 8 && odd < even / 2) return 'utf-16be';
  return 'utf-8';
}

/** A stray zero byte or a legacy code page leaves a log readable; many control characters don't. */
function isBinary(text: string): boolean {
  // eslint-disable-next-line no-control-regex -- counts the control characters that terminals don't use
  const controls = text.match(/[\x00-\x06\x10-\x1a\x1c-\x1f]/g)?.length ?? 0;
  return controls > 2 && controls > text.length / 25;
}
