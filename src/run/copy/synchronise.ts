import * as fs from 'node:fs';
import { copyFile } from 'node:fs/promises';
import path from 'node:path';
import { systemErrorCode } from '../../system/errors';
import { shareThread } from '../../system/share-thread';
import { removeTree } from './copy-folders';
import type { FolderEntry, LeafEntry } from './entries';

// Without EXCL Node truncates the new file first, after which ext4 writes it out on close instead of when convenient.
const copyMode = fs.constants.COPYFILE_FICLONE | fs.constants.COPYFILE_EXCL;
/** A larger file is copied off this thread. */
const largestBlockingCopy = 1024 * 1024;

export interface SyncOptions {
  readonly signal: AbortSignal;
  /** Gives restored files today's time, so that a build cache which outlives the reset sees them as changed. */
  readonly touch: boolean;
  readonly isLayer: boolean;
}

const inodeKey = ({ ino, birthtimeMs }: fs.Stats): string => `${ino} ${birthtimeMs}`;

/** No program can change a file and keep its change time. */
function stampOf(file: string): string {
  const { ino, size, mtimeMs, ctimeMs } = fs.lstatSync(file, { throwIfNoEntry: false }) ?? {};
  return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
}

async function write(entry: LeafEntry, file: string, options: SyncOptions): Promise<void> {
  try {
    if (entry.kind === 'link') fs.symlinkSync(entry.target, file, entry.toFolder ? 'junction' : 'file');
    else if (entry.kind === 'text') fs.writeFileSync(file, entry.text);
    else {
      if (entry.size > largestBlockingCopy) await copyFile(entry.source, file, copyMode);
      else fs.copyFileSync(entry.source, file, copyMode);
      // Tools such as make compare times, and must find the copy as fresh or as stale as the original.
      const [accessed, modified] = options.touch ? [Date.now(), Date.now()] : [entry.atimeMs, entry.mtimeMs];
      fs.utimesSync(file, accessed / 1000, modified / 1000);
    }
    entry.stamp = stampOf(file);
  } catch (error) {
    // The user's program could not read such a file either. On Windows another program may hold it.
    if (!['ENOENT', 'EACCES', 'EISDIR', 'EBUSY', 'EPERM'].includes(systemErrorCode(error) ?? '')) throw error;
  }
}

/** Makes `folder` match its plan, whatever a run did to it. Only what differs is written. */
export async function synchronise(plan: FolderEntry, folder: string, options: SyncOptions): Promise<void> {
  const stats = fs.lstatSync(folder, { throwIfNoEntry: false });
  let present = new Set<string>();
  // In a layer, a folder that a run has made anew hides the original's.
  if (stats?.isDirectory() && (plan.identity ?? inodeKey(stats)) === inodeKey(stats)) {
    if (plan.kept) return;
    if ((stats.mode & 0o700) !== 0o700) fs.chmodSync(folder, stats.mode | 0o700);
    present = new Set(fs.readdirSync(folder));
  } else {
    if (stats) await removeTree(folder);
    fs.mkdirSync(folder);
    if (options.isLayer) plan.identity = inodeKey(fs.lstatSync(folder));
  }
  for (const name of present) if (!plan.children.has(name)) await removeTree(folder + path.sep + name);
  for (const [name, entry] of plan.children) {
    await shareThread(options.signal);
    const file = folder + path.sep + name;
    if (entry.kind === 'folder') await synchronise(entry, file, options);
    else if (entry.kind === 'hidden') {
      // The sandbox marks it in a layer with a device file.
      if (present.has(name) && !fs.lstatSync(file).isCharacterDevice()) await removeTree(file);
    } else if (!present.has(name)) await write(entry, file, options);
    else if (stampOf(file) !== entry.stamp) {
      await removeTree(file);
      await write(entry, file, options);
    }
  }
}
