import { readFile } from 'node:fs/promises';
import { statOrNothing } from '../files/read';
import { isSecretFile } from '../system/secrets/files';
import { TracefixError } from '../system/errors';

/** Refuses a file that a client names, unless it is an ordinary one within the limit. */
export async function checkFile(file: string, limitBytes: number): Promise<void> {
  const stats = await statOrNothing(file);
  const refuse = (why: string, nextStep: string): TracefixError =>
    new TracefixError('input-unreadable', `Cannot read ${file}: ${why}.`, nextStep);
  if (!stats?.isFile()) throw refuse('there is no such file', 'Check the path.');
  if (isSecretFile(file)) throw refuse('it holds secrets', 'Choose another.');
  if (stats.size > limitBytes)
    throw refuse(`it is over the limit of ${limitBytes / 2 ** 20} MiB`, 'Pass a part of it.');
}

export async function readNamedFile(file: string, limitBytes: number): Promise<Buffer> {
  await checkFile(file, limitBytes);
  return readFile(file);
}
