import { mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { cleanUpIfKilled } from './process-watchdog';

/** A new temporary folder, with links resolved, that is removed even if Tracefix is killed. */
export function makePrivateFolder(purpose: string): { readonly path: string; readonly remove: () => Promise<void> } {
  const folder = mkdtempSync(path.join(realpathSync.native(tmpdir()), `tracefix-${purpose}-`));
  const withdraw = cleanUpIfKilled({ folder });
  // What cannot be removed now, such as a file that Windows holds open, goes at exit.
  const remove = (): Promise<void> =>
    rm(folder, { recursive: true, force: true, maxRetries: 3 }).then(withdraw, () => undefined);
  return { path: folder, remove };
}
