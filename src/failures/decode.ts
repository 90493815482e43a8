import { decode, decoderFor } from '../system/decode';
import { TracefixError } from '../system/errors';
import { limits } from '../system/limits';

const sampleBytes = 4_096;
const pieceBytes = 65_536;

type Decoder = ReturnType<typeof decoderFor>;

/** Decodes a log in pieces of a bounded size. Refuses binary data and input past the limit. */
export async function* decodeLog(bytes: AsyncIterable<Uint8Array>, signal?: AbortSignal): AsyncGenerator<string> {
  let decoder: Decoder | undefined;
  let head = Buffer.alloc(0);
  let total = 0;
  for await (const chunk of bytes) {
    signal?.throwIfAborted();
    total += chunk.length;
    if (total > limits.logFileBytes) {
      throw new TracefixError(
        'input-too-large',
        `The log is larger than the limit of ${limits.logFileBytes / 2 ** 30} GiB.`,
        'Use only the part with the failure, such as its last lines.',
      );
    }
    let data = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
    if (!decoder) {
      data = head = Buffer.concat([head, chunk]);
      if (head.length < sampleBytes) continue;
      decoder = textDecoderFor(head);
    }
    for (let start = 0; start < data.length; start += pieceBytes) {
      yield decoder.write(data.subarray(start, start + pieceBytes));
    }
  }
  signal?.throwIfAborted();
  if (!decoder) yield (decoder = textDecoderFor(head)).write(head);
  yield decoder.end() ?? '';
}

function textDecoderFor(head: Buffer): Decoder {
  if (!isBinary(decode(head.subarray(0, sampleBytes)))) return decoderFor(head);
  throw new TracefixError(
    'binary-input',
    'The input is binary data, or UTF-16 with no byte order mark.',
    'Use a text log in UTF-8, or in UTF-16 with that mark. If it is compressed, unpack it first.',
  );
}

/** A stray zero byte or a legacy code page leaves a log readable; many control characters don't. */
function isBinary(text: string): boolean {
  // eslint-disable-next-line no-control-regex -- counts the control characters that terminals don't use
  const controls = text.match(/[\x00-\x06\x10-\x1a\x1c-\x1f]/g)?.length ?? 0;
  return controls > 2 && controls > text.length / 25;
}
