import { readFileSync, statSync } from 'node:fs';
import { parse } from 'dotenv';
import { limits } from './limits';

/** The variables in a `.env` file. One that is missing, unreadable, too large or no plain file has none. */
export function readEnvFile(file: string): Record<string, string> {
  try {
    const stats = statSync(file);
    if (!stats.isFile() || stats.size > limits.sourceFileBytes) return {};
    const bytes = readFileSync(file);
    // Windows PowerShell writes UTF-16.
    return parse(bytes.toString(bytes[0] === 0xff ? 'utf16le' : 'utf8').replace(/^\uFEFF/, ''));
  } catch {
    return {};
  }
}
