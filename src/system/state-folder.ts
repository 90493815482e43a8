import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';

/** A private folder for state that outlives the process. It is created on first use. */
export function stateFolder(name: string): string {
  const { TRACEFIX_STATE_DIR, XDG_STATE_HOME, LOCALAPPDATA } = process.env;
  const base = XDG_STATE_HOME || LOCALAPPDATA || path.join(homedir(), '.local', 'state');
  const folder = path.join(TRACEFIX_STATE_DIR || path.join(base, 'tracefix'), name);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}
