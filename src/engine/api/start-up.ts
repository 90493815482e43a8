// Every start runs this, and nearly always for nothing, so the code that clears up is loaded only when there is work for it.
import { readdir } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { copyFolderPrefix, statePath } from '../../system/state-folder';

export { warmUpSandbox } from '../../run/containment/linux-helper';

const namesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);

/** Clears up after a Tracefix process that was killed. Gives one message for each apply it finished or undid. */
export async function recoverFromKills(): Promise<string[]> {
  const [journals = [], ...copies] = await Promise.all(
    [statePath('applies'), statePath('copies'), tmpdir()].map(namesIn),
  );
  if (copies.flat().some((name) => name.startsWith(copyFolderPrefix)))
    await (await import('../../run/copy/copy-folders')).removeAbandonedCopies();
  return journals.length > 0 ? (await import('../../patch/recover')).recoverInterruptedApplies() : [];
}
