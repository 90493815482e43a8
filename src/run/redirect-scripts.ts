import { isUtf8 } from 'node:buffer';
import { readdir, readFile, stat, utimes } from 'node:fs/promises';
import path from 'node:path';
import { pathWithin } from '../system/project';
import { overwrite } from './copy/copy-folders';
import type { ProjectCopy } from './copy/project-copy';
import { rewriteShellText } from './command-rewrites';
import type { PathMap } from './path-map';

/** The scripts that the command runs, and `.env` files, may name the original or replace the probes' variables. */
export async function redirectScripts(
  copy: ProjectCopy,
  paths: PathMap,
  cwd: string,
  scripts: ReadonlySet<string>,
): Promise<void> {
  const files = new Set(scripts);
  for (const folder of new Set([copy.root, paths.folderInCopy(cwd)])) {
    for (const name of await readdir(folder).catch(() => []))
      if (/^\.env\b/.test(name)) files.add(path.join(folder, name));
  }
  for (const file of files) {
    const projectPath = pathWithin(copy.root, file);
    const bytes = projectPath && copy.contains(projectPath) && (await readFile(file).catch(() => undefined));
    if (!bytes || !isUtf8(bytes)) continue;
    const text = bytes.toString();
    const changed = scripts.has(file) ? rewriteShellText(paths.toCopyInShell(text)) : paths.toCopy(text);
    if (changed === text) continue;
    const { atime, mtime } = await stat(file);
    copy.markStale(projectPath);
    await overwrite(file, changed);
    await utimes(file, atime, mtime);
  }
}
