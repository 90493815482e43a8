import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { TracefixError, describeError, systemErrorCode } from '../system/errors';

/** The bytes of a file, or of standard input for `-`. `what` names the input in errors. */
export async function* readInput(file: string, what: string, limitBytes: number): AsyncGenerator<Uint8Array> {
  const limit = limitBytes >= 2 ** 30 ? `${limitBytes / 2 ** 30} GiB` : `${limitBytes / 2 ** 20} MiB`;
  const tooLarge = new TracefixError(
    'input-too-large',
    `The ${what} is over the limit of ${limit}.`,
    'Pass only the part that matters.',
  );
  if (file === '-' && process.stdin.isTTY) {
    throw new TracefixError('usage', `No ${what} was given.`, 'Name a file, or pipe the text to standard input.');
  }
  try {
    if (file !== '-' && (await stat(file)).size > limitBytes) throw tooLarge;
    let total = 0;
    for await (const chunk of (file === '-' ? process.stdin : createReadStream(file)) as AsyncIterable<Buffer>) {
      if ((total += chunk.length) > limitBytes) throw tooLarge;
      yield chunk;
    }
  } catch (error) {
    if (error instanceof TracefixError) throw error;
    const causes: Record<string, string> = {
      ENOENT: 'there is no such file',
      EISDIR: 'it is a folder',
      EACCES: 'permission is denied',
    };
    const cause = causes[systemErrorCode(error) ?? ''] ?? describeError(error);
    throw new TracefixError('input-unreadable', `Cannot read the ${what} ${file}: ${cause}.`, 'Check the path.');
  }
}
