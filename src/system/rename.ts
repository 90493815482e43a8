import fs from 'node:fs/promises';
import stubborn from 'stubborn-fs';

const patienceMs = 5_000;

/** On Windows a scanner or an indexer holds a new file for a moment, so a refused rename is tried again. */
export function rename(from: string, to: string): Promise<void> {
  return process.platform === 'win32' ? stubborn.retry.rename({ timeout: patienceMs })(from, to) : fs.rename(from, to);
}
