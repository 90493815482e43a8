import { realPathOf } from '../system/files';

/** With links resolved. A path that does not exist stays as it is. */
export function realPath(file: string): string {
  return realPathOf(file) ?? file;
}
