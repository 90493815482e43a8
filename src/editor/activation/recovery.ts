import { readdir } from 'node:fs/promises';
import { stateFolder } from '../../system/state-folder';
import { removeAbandonedCopies } from '../../verify/shadow/copy-folders';

/** As `recoverFromKills`, but the code that mends an interrupted apply is loaded only if one has left a journal. */
export async function recoverIfNeeded(): Promise<string[]> {
  if ((await readdir(stateFolder('applies'))).length > 0)
    return (await import('../../engine/start-up')).recoverFromKills();
  await removeAbandonedCopies();
  return [];
}
