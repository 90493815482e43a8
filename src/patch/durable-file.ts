import fs from 'node:fs/promises';
import type { Content } from './steps';

/** Creates a file and waits until it is on the disk. With `like`, it gets that file's owner, where that is allowed. */
export async function createDurably(absolute: string, { bytes, mode }: Content, like?: string): Promise<void> {
  const handle = await fs.open(absolute, 'wx', mode === undefined ? 0o666 : 0o600);
  try {
    await handle.writeFile(bytes);
    const owner = like === undefined ? undefined : await fs.stat(like).catch(() => undefined);
    if (owner) await handle.chown(owner.uid, owner.gid).catch(() => undefined);
    if (mode !== undefined) {
      // Some mounts, such as FAT and SMB, have no modes to set.
      await handle.chmod(mode).catch(() => undefined);
    }
    await handle.sync();
  } finally {
    await handle.close();
  }
}

/** Makes the renames in a folder outlast a power cut, on the systems that allow it. */
export async function syncFolder(folder: string): Promise<void> {
  const handle = await fs.open(folder, 'r').catch(() => undefined);
  await handle?.sync().catch(() => undefined);
  await handle?.close();
}
