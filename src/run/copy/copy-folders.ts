import { readlinkSync } from 'node:fs';
import { chmod, lstat, mkdtemp, readdir, realpath, rm, stat, writeFile } from 'node:fs/promises';
import { hostname, tmpdir } from 'node:os';
import path from 'node:path';
import { systemErrorCode, TracefixError } from '../../system/errors';
import { idOf } from '../../system/ids';
import { pathWithin } from '../../system/project';
import { copyFolderPrefix, stateFolder } from '../../system/state-folder';

/** Starts the names of the copies whose owners' process ids mean something here: containers may share a folder. */
function localPrefix(): string {
  let namespace = '';
  try {
    namespace = readlinkSync('/proc/self/ns/pid');
  } catch {
    // Only Linux has them.
  }
  return `${copyFolderPrefix}${idOf(hostname() + namespace)}-`;
}

/** Runs get a temporary folder inside the copy's. Under the usual one of macOS, a socket file's path would be too long. */
const temporaryFolder = (): string => (tmpdir().startsWith('/var/folders/') ? '/tmp' : tmpdir());

/** A new folder that only this user can enter, outside the project. Its name says which process owns it. */
export async function createCopyFolder(root: string): Promise<string> {
  const temporary = await realpath(temporaryFolder());
  const parent = pathWithin(root, temporary) === undefined ? temporary : await realpath(stateFolder('copies'));
  if (pathWithin(root, parent) !== undefined) {
    throw new TracefixError(
      'copy-failed',
      'The temporary folder lies inside the project.',
      'Set TMPDIR to a folder outside it.',
    );
  }
  return mkdtemp(path.join(parent, `${localPrefix()}${process.pid}-`));
}

async function unlockFolders(file: string): Promise<void> {
  if (!(await lstat(file)).isDirectory()) return;
  await chmod(file, 0o700);
  for (const name of await readdir(file)) await unlockFolders(path.join(file, name)).catch(() => undefined);
}

/** Removes a file or a folder, read-only ones too. Links are never followed. */
export async function removeTree(file: string): Promise<void> {
  const options = { recursive: true, force: true, maxRetries: 3 };
  await rm(file, options).catch(async () => {
    // The first attempt may still be removing what it can.
    await unlockFolders(file).catch(() => undefined);
    await rm(file, options);
  });
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemErrorCode(error) !== 'ESRCH';
  }
}

/** Removes the copies of Tracefix processes that are gone, as after a power cut. */
export async function removeAbandonedCopies(): Promise<void> {
  const prefix = localPrefix();
  for (const parent of [temporaryFolder(), stateFolder('copies')]) {
    for (const name of await readdir(parent).catch(() => [])) {
      const owner = name.startsWith(prefix) ? Number.parseInt(name.slice(prefix.length), 10) : 0;
      if (!(owner > 0) || isRunning(owner)) continue;
      const folder = path.join(parent, name);
      try {
        const { uid } = await lstat(folder);
        if (uid === (process.getuid?.() ?? uid)) await removeTree(folder);
      } catch {
        // Another Tracefix is removing it, or the next start will.
      }
    }
  }
}

/** Writes over a file of the copy, a read-only one too. */
export async function overwrite(file: string, content: string | Uint8Array): Promise<void> {
  await chmod(file, (await stat(file)).mode | 0o200);
  await writeFile(file, content);
}
