import { existsSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import path from 'node:path';
import { listFolder, pathsUpFrom, realPathOf, statOf } from '../../system/files';
import { pathWithin } from '../../system/project';
import { folderEntry, type FolderEntry } from './entries';
import { planGit } from './git';
import { planNodeModules } from './node-modules';
import type { Planner } from './planner';

/** Tools look for these in every folder above the project. */
const searchedUpwards = /^(package\.json|\.python-version|\.tool-versions|\.nvmrc|\.node-version|rust-toolchain.*)$/;
const mostNeighbours = 200;
const largestCopiedNeighbour = 1024 * 1024;

/** A folder above the project. With `neighbours`, paths such as `../data` work from the copy too. */
export interface Ancestor {
  readonly folder: string;
  readonly neighbours: boolean;
  /** The top of the repository that the project is part of. */
  readonly isRepository: boolean;
}

/** The folders above the project that the copy must imitate, nearest first. There is always the parent. */
export function findAncestors(root: string): Ancestor[] {
  const folders = pathsUpFrom(root).slice(1);
  // A home or temporary folder holds unrelated, private things.
  const general = [homedir(), tmpdir()].map((folder) => realPathOf(folder) ?? folder);
  const isGeneral = (folder: string): boolean => general.some((other) => pathWithin(folder, other) !== undefined);
  const repository = statOf(path.join(root, '.git'))?.isDirectory()
    ? -1
    : folders.findIndex((folder) => existsSync(path.join(folder, '.git')) && !isGeneral(folder));
  const ancestors = folders.map((folder, depth) => ({
    folder,
    neighbours: depth <= Math.max(repository, 0) && !isGeneral(folder),
    isRepository: depth === repository,
  }));
  const matters = ({ folder, neighbours }: Ancestor): boolean =>
    neighbours ||
    ['node_modules', 'package.json', '.python-version', '.tool-versions'].some((name) =>
      existsSync(path.join(folder, name)),
    );
  return ancestors.slice(0, Math.max(ancestors.findLastIndex(matters), 0) + 1);
}

/** Wraps the project's plan in its ancestors'. Small files are copied; other neighbours are linked. */
export async function planAncestors(
  planner: Planner,
  ancestors: readonly Ancestor[],
  project: FolderEntry,
): Promise<FolderEntry> {
  let [inner, innerPath] = [project, planner.root];
  for (const { folder, neighbours } of ancestors) {
    const planned = folderEntry([[path.basename(innerPath), inner]]);
    const listing = listFolder(folder);
    const withNeighbours = neighbours && listing.length <= mostNeighbours;
    for (const item of listing) {
      const source = path.join(folder, item.name);
      if (source === innerPath) continue;
      let entry;
      if (item.name === 'node_modules') entry = await planNodeModules(planner, source);
      else if (!withNeighbours && !searchedUpwards.test(item.name)) continue;
      else if (item.name === '.git') entry = await planGit(planner, source);
      else if (item.name === 'target' || item.name === '__pycache__' || /^\..*_cache$/.test(item.name)) continue;
      else if (item.isFile() && (statOf(source)?.size ?? 0) <= largestCopiedNeighbour) entry = planner.file(source);
      else entry = await planner.neighbour(source, item);
      if (entry) planned.children.set(item.name, entry);
    }
    [inner, innerPath] = [planned, folder];
  }
  return inner;
}
