import { existsSync, readFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import path from 'node:path';
import { languages } from '../languages';

function isFolderOfKind(folder: string, kind: 'workspace' | 'project'): boolean {
  const read = (name: string): string | undefined => {
    try {
      return readFileSync(path.join(folder, name), 'utf8');
    } catch {
      return undefined;
    }
  };
  return languages.some(({ folderKind }) => folderKind(read) === kind);
}

/** `cwd` and the folders above it that could be a project. A home folder kept in git is not one. */
function candidates(cwd: string): string[] {
  const folders = [cwd];
  const isTooWide = (folder: string): boolean => [homedir(), tmpdir(), path.dirname(folder)].includes(folder);
  for (let folder = path.dirname(cwd); !isTooWide(folder) && !isTooWide(cwd); folder = path.dirname(folder)) {
    folders.push(folder);
  }
  return folders;
}

/** The folder to copy and patch: the git checkout, else the monorepo, else the nearest project, else `cwd`. */
export function findProjectRoot(cwd: string): string {
  const folders = candidates(cwd);
  return (
    folders.find((folder) => existsSync(path.join(folder, '.git'))) ??
    folders.find((folder) => isFolderOfKind(folder, 'workspace')) ??
    folders.find((folder) => isFolderOfKind(folder, 'project')) ??
    cwd
  );
}
