// Only a rename changes a file all at once, but only the original file has the user's ACLs, extended attributes, owner
// and hard links. So the original is kept under a second name while a stand-in is renamed over it, is given the new
// bytes out of sight, and is then renamed back.
import fs from 'node:fs/promises';
import { systemErrorCode } from '../system/errors';
import { rename } from '../system/rename';
import { exists } from '../files/paths';
import type { Content } from './steps';

/** Keeps the first of the names that exists, unless one is kept already. False if none does, or the disk has no hard links. */
export async function keepOriginal(names: readonly string[], kept: string): Promise<boolean> {
  for (const name of names) await fs.link(name, kept).catch(() => undefined);
  return exists(kept);
}

/** With an ACL, a mode's group bits are its mask and not the group's rights. So the group gets only what everyone has. */
export function standInMode(mode: number): number {
  return mode & (~0o070 | ((mode & 0o007) << 3));
}

/** Whether the bytes are one of the versions, or a write of one over another that was cut short. */
function isMadeOf(bytes: Buffer, versions: readonly Buffer[]): boolean {
  if (versions.some((version) => version.equals(bytes))) return true;
  const isLongEnough = versions.some((version) => bytes.length >= version.length);
  return isLongEnough && bytes.every((byte, index) => versions.some((version) => version[index] === byte));
}

async function overwrite(file: string, { bytes, mode }: Content, old: Buffer): Promise<void> {
  const handle = await fs.open(file, 'r+');
  try {
    if (!old.equals(bytes)) {
      await handle.writeFile(bytes);
      await handle.truncate(bytes.length);
    }
    if (mode !== undefined && ((await handle.stat()).mode & 0o7777) !== mode) await handle.chmod(mode);
    await handle.sync();
  } finally {
    await handle.close();
  }
}

/**
 * Gives the kept original the stand-in's `content`, and its place. It may be interrupted and run again.
 * An original that holds none of the patch's `versions` was edited through another hard link, and is left as it is.
 */
export async function putOriginalBack(
  kept: string,
  file: string,
  content: Content,
  versions: readonly Buffer[],
): Promise<void> {
  const [original, standIn] = await Promise.all([fs.stat(kept, { bigint: true }), fs.stat(file, { bigint: true })]);
  if (original.ino === standIn.ino) return;
  const old = await fs.readFile(kept);
  if (!isMadeOf(old, [...versions, content.bytes])) return;
  await overwrite(kept, content, old);
  await rename(kept, file).catch(async (error: unknown) => {
    // A file that moves to another disk has to be a new one.
    if (systemErrorCode(error) !== 'EXDEV') throw error;
    await fs.chmod(file, content.mode ?? Number(original.mode));
  });
}
