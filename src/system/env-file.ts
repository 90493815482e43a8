import { readFileSync, statSync } from 'node:fs';
import { parse } from 'dotenv';
import { decode } from './decode';
import { limits } from './limits';

/** The variables in a `.env` file. One that is missing, unreadable, too large or no plain file has none. */
export function readEnvFile(file: string): Record<string, string> {
  try {
    const stats = statSync(file);
    if (!stats.isFile() || stats.size > limits.sourceFileBytes) return {};
    return parse(decode(readFileSync(file)));
  } catch {
    return {};
  }
}
