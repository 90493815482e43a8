import path from 'node:path';

/** The folder that one investigation may read and patch. Paths within it are relative and use `/`. */
export interface Project {
  /** Absolute, with links resolved. */
  readonly root: string;
  /** Text that stands in for what is on disk: unsaved buffers, or a patch under trial. `null` is a deleted file. */
  readonly overlay: ReadonlyMap<string, string | null>;
  /** The encodings in which an editor has files open. */
  readonly encodings?: ReadonlyMap<string, string>;
}

/** The project path of `absolute` (`''` for the root), or undefined when it lies outside. Links are not followed. */
export function pathWithin(root: string, absolute: string): string | undefined {
  const relative = path.relative(root, absolute);
  if (relative === '..' || relative.startsWith(`..${path.sep}`) || path.isAbsolute(relative)) return undefined;
  return relative.split(path.sep).join('/');
}

/** For project paths, where `.` is the root. */
export function isBelow(folder: string, file: string): boolean {
  return folder === '.' || file.startsWith(`${folder}/`);
}
