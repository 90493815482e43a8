import { Transform, type Readable } from 'node:stream';
import { limits } from '../../system/limits';
import { printProgress } from '../progress';

export interface PipedInput {
  readonly stream: Readable;
  /** What has passed so far. Undefined when nothing has, or too much. */
  text(): string | undefined;
  /** Lets go of standard input, which may never end. */
  stop(): void;
}

/** Passes on a standard input that is no terminal, and keeps it so that later runs can be given the same. */
export function recordPipedInput(): PipedInput {
  const chunks: Buffer[] = [];
  let length = 0;
  const stream = new Transform({
    transform(chunk: Buffer, _encoding, done): void {
      if ((length += chunk.length) <= limits.pasteBytes) chunks.push(chunk);
      done(null, chunk);
    },
  });
  process.stdin.on('error', () => stream.end()).pipe(stream);
  return {
    stream,
    text() {
      if (length <= limits.pasteBytes) return Buffer.concat(chunks).toString() || undefined;
      printProgress({
        kind: 'progress',
        message: 'Standard input is over the limit of 16 MiB, so later runs get none.',
      });
      return undefined;
    },
    stop: () => void process.stdin.unpipe(stream).destroy(),
  };
}
