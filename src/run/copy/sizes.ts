import { statSync } from 'node:fs';
import path from 'node:path';
import { TracefixError } from '../../system/errors';
import { listFolder } from '../../system/files';
import { limits } from '../../system/limits';
import { pathWithin } from '../../system/project';
import type { CopyEntry } from './entries';

export interface Size {
  readonly files: number;
  readonly bytes: number;
}

const MiB = 2 ** 20;
/** Past this, a layer over the original is quicker than a copy. */
export const worthLayering: Size = { files: 2000, bytes: 64 * MiB };
/** Past this, what git ignores is data, and is used in place. */
export const largestIgnored: Size = { files: 20_000, bytes: 512 * MiB };
export const largestCopy: Size = { files: limits.copyFiles, bytes: limits.copyBytes };
export const largestNeighbour: Size = { files: 1000, bytes: 16 * MiB };

export const exceeds = (size: Size, limit: Size): boolean => size.files > limit.files || size.bytes > limit.bytes;

/** It stops counting at `limit`. */
export function sizeOf(source: string, limit: Size, size = { files: 0, bytes: 0 }): Size {
  const stats = statSync(source, { throwIfNoEntry: false });
  size.files += 1;
  size.bytes += stats?.size ?? 0;
  for (const { name } of stats?.isDirectory() ? listFolder(source) : [])
    if (!exceeds(size, limit)) sizeOf(path.join(source, name), limit, size);
  return size;
}

/** Names the entry of the project's root that has the most files or bytes. */
export function tooLarge(
  root: string,
  size: Size,
  files: readonly string[],
  entries: readonly (CopyEntry | undefined)[],
): TracefixError {
  const shares = new Map<string, number>();
  const add = (file: string, share: number): void => {
    const part = /^[^/]*\/?/.exec(file)?.[0] ?? file;
    shares.set(part, (shares.get(part) ?? 0) + share);
  };
  for (const file of files) add(file, 1 / largestCopy.files);
  for (const entry of entries)
    if (entry?.kind === 'file') add(pathWithin(root, entry.source) ?? '', entry.size / largestCopy.bytes);
  const [largest = 'its dependencies'] = [...shares].sort((a, b) => b[1] - a[1])[0] ?? [];
  const limit =
    size.files > largestCopy.files
      ? `${largestCopy.files.toLocaleString('en')} files`
      : `${largestCopy.bytes / 2 ** 30} GiB`;
  return new TracefixError(
    'project-too-large',
    `The project is past the limit of ${limit} for a copy. Its largest part is ${largest}.`,
    'If that is data, add it to .gitignore, and it is used in place. Otherwise open a smaller folder.',
  );
}
