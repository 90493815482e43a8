import { lstatSync, readdirSync, realpathSync, statSync, type Dirent, type Stats } from 'node:fs';
import path from 'node:path';

export type FolderItem = Pick<Dirent, 'name' | 'isFile' | 'isDirectory' | 'isSymbolicLink'>;

/** Empty for a folder that is gone or may not be read. */
export function listFolder(folder: string): FolderItem[] {
  // Windows lists a OneDrive placeholder as a link, and only lstat knows better.
  const confirmed = (item: Dirent): FolderItem => {
    const stats = item.isSymbolicLink() && lstatSync(path.join(folder, item.name), { throwIfNoEntry: false });
    return stats ? Object.assign(stats, { name: item.name }) : item;
  };
  try {
    return readdirSync(folder, { withFileTypes: true }).map(confirmed);
  } catch {
    return [];
  }
}

/** Undefined for a path that is missing, or a link that leads nowhere. */
export function realPathOf(file: string): string | undefined {
  // Looking at a named pipe of Windows would connect to it.
  if (/^\\\\[.?]\\pipe\\/i.test(file)) return `\\\\.\\pipe\\${file.slice(9)}`;
  try {
    return realpathSync.native(file);
  } catch {
    return undefined;
  }
}

/** With links resolved, also where its last parts do not exist. */
export function resolveLinks(file: string): string {
  const parent = path.dirname(file);
  return realPathOf(file) ?? (parent === file ? file : path.join(resolveLinks(parent), path.basename(file)));
}

/** An absolute path and each folder above it, nearest first. */
export function pathsUpFrom(absolute: string): string[] {
  const parent = path.dirname(absolute);
  return parent === absolute ? [absolute] : [absolute, ...pathsUpFrom(parent)];
}

/** Undefined for a path that is missing or may not be looked at. */
export function statOf(file: string): Stats | undefined {
  try {
    return statSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
