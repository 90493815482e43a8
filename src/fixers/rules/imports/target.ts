import type { Codebase } from '../../../context/code/codebase';
import { isIgnored } from '../../../files/listing';

/** What a missing module may stand for: a project file, or a module from outside. */
export type ImportTarget =
  { readonly path: string; readonly sure: boolean } | { readonly module: string; readonly sure: boolean };

/** A module that git ignores is one that each user writes, such as their own settings. No other can stand for it. */
export function isPersonalModule({ project }: Codebase, file: string): Promise<boolean> {
  return isIgnored(project.root, file);
}
