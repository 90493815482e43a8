import type { Redactor } from '../../system/redaction';
import type { SourceFile } from '../code/codebase';
import { linesOf } from '../../system/text';
import { shortenMiddle } from './shorten';

const longestLineTokens = 600;

/** A file's lines after the whole file has been redacted. `message` is the failure's. */
export async function redactLines(file: SourceFile, redactor: Redactor, message?: string): Promise<string[]> {
  const text = await redactor.redactFile(file.path, file.text, message);
  return linesOf(text).map((line) => shortenMiddle(line, longestLineTokens));
}
