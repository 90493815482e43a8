import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';

/** Starts the name of every copy of a project, in the temporary folder or in `copies`. */
export const copyFolderPrefix = 'tracefix-copy-';

/** Where `stateFolder` is, whether or not it exists. */
export function statePath(name: string): string {
  const { TRACEFIX_STATE_DIR, XDG_STATE_HOME, LOCALAPPDATA } = process.env;
  // A relative folder would put the state into whichever project is current.
  const given = [XDG_STATE_HOME, LOCALAPPDATA].find((folder) => folder && path.isAbsolute(folder));
  const base = given ?? path.join(homedir(), '.local', 'state');
  return path.join(TRACEFIX_STATE_DIR || path.join(base, 'tracefix'), name);
}

/** A private folder for state that outlives the process. It is created on first use. */
export function stateFolder(name: string): string {
  const folder = statePath(name);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}
