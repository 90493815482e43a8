import { existsSync, readFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import path from 'node:path';

const manifests = ['pyproject.toml', 'setup.py', 'setup.cfg', 'pytest.ini', 'go.mod', 'Cargo.toml', 'pom.xml'];
const workspaceFiles: readonly (readonly [name: string, declaration: RegExp])[] = [
  ['package.json', /"workspaces"\s*:/],
  ['pnpm-workspace.yaml', /^packages:/m],
  ['pyproject.toml', /^\[tool\.uv\.workspace\]/m],
  ['Cargo.toml', /^\[workspace\]/m],
  ['go.work', /^use\b/m],
];

function holds(folder: string, name: string, pattern: RegExp): boolean {
  try {
    return pattern.test(readFileSync(path.join(folder, name), 'utf8'));
  } catch {
    return false;
  }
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
  // A package.json with no name only records what someone installed there.
  const isProject = (folder: string): boolean =>
    manifests.some((name) => existsSync(path.join(folder, name))) || holds(folder, 'package.json', /"name"\s*:/);
  return (
    folders.find((folder) => existsSync(path.join(folder, '.git'))) ??
    folders.find((folder) => workspaceFiles.some(([name, declaration]) => holds(folder, name, declaration))) ??
    folders.find(isProject) ??
    cwd
  );
}
