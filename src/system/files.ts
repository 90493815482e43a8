import { readdirSync, realpathSync, type Dirent } from 'node:fs';

/** Empty for a folder that is gone or may not be read. */
export function listFolder(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** Undefined for a path that is missing, or a link that leads nowhere. */
export function realPathOf(file: string): string | undefined {
  try {
    return realpathSync.native(file);
  } catch {
    return undefined;
  }
}
