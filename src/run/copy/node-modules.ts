import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { parsePackageJson } from '../../languages/javascript/package-json';
import { listFolder, realPathOf } from '../../system/files';
import { pathWithin } from '../../system/project';
import { shareThread } from '../../system/share-thread';
import { folderEntry, type CopyEntry, type FolderEntry } from './entries';
import type { Planner } from './planner';

const caches = new Set(['.cache', '.vite', '.vite-temp', '.vitest', '.tmp']);

async function dependenciesOf(folder: string): Promise<readonly string[]> {
  return parsePackageJson(await readFile(path.join(folder, 'package.json'), 'utf8').catch(() => '')).dependencies;
}

/** The installed packages that import one of `workspaces`, directly or through others. */
async function dependentsOf(workspaces: string[], installed: ReadonlyMap<string, string>): Promise<Set<string>> {
  const needs = new Map<string, readonly string[]>();
  if (workspaces.length > 0) for (const [name, folder] of installed) needs.set(name, await dependenciesOf(folder));
  const reached = new Set(workspaces);
  for (const needed of reached) for (const [name, list] of needs) if (list.includes(needed)) reached.add(name);
  return reached;
}

/**
 * A real folder with one link for each package, so that caches stay in the copy and workspace packages lead to it.
 * A package that imports a workspace package is copied: from its real place it would find the original.
 */
export async function planNodeModules(planner: Planner, source: string): Promise<FolderEntry> {
  const planned = folderEntry();
  const homes = new Map<string, FolderEntry>();
  const installed = new Map<string, string>();
  const workspaces: string[] = [];

  async function add(home: FolderEntry, folder: string, scope: string): Promise<void> {
    for (const item of listFolder(folder)) {
      await shareThread(planner.signal);
      const itemPath = path.join(folder, item.name);
      let entry: CopyEntry | undefined;
      if (caches.has(item.name)) entry = { kind: 'hidden' };
      else if (item.isFile()) entry = planner.file(itemPath);
      else if (item.name === '.bin') entry = await planner.folder(itemPath);
      else if (!scope && item.name.startsWith('@')) await add((entry = folderEntry()), itemPath, `${item.name}/`);
      else if (item.isSymbolicLink()) {
        const inside = pathWithin(planner.root, realPathOf(itemPath) ?? itemPath);
        if (inside !== undefined && !inside.split('/').includes('node_modules')) workspaces.push(scope + item.name);
        entry = await planner.link(itemPath);
      } else {
        entry = await planner.share(itemPath);
        installed.set(scope + item.name, itemPath);
        homes.set(scope + item.name, home);
      }
      if (entry) home.children.set(item.name, entry);
    }
  }

  await add(planned, source, '');
  for (const name of await dependentsOf(workspaces, installed)) {
    const folder = installed.get(name);
    if (folder) homes.get(name)?.children.set(path.basename(folder), await planner.folder(folder));
  }
  return planned;
}
