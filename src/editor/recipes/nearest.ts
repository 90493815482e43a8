import { existsSync } from 'node:fs';
import path from 'node:path';

/** The first of `names` that exists in `folder` or above it, up to and including `top`. */
export function nearest(folder: string, names: readonly string[], top?: string): string | undefined {
  const found = names.map((name) => path.join(folder, name)).find((candidate) => existsSync(candidate));
  const parent = path.dirname(folder);
  return found ?? (folder === top || parent === folder ? undefined : nearest(parent, names, top));
}
