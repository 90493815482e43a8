import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { readStored } from './source';
import { listFolder, type FolderItem } from '../system/files';
import type { Project } from '../system/project';
import { remember } from '../system/remember';
import { shareThread } from '../system/share-thread';
import { foldersAbove, readProjectFile } from './read';
import { isSecretFile } from '../system/secrets/files';

export interface Listing {
  /** Project paths, shallowest first. */
  readonly files: readonly string[];
  /** The limit on entries was reached, so deep files may be missing. */
  readonly cut: boolean;
}

interface IgnoreFile {
  readonly folder: string;
  readonly rules: Ignore;
}

export const listingLimit = 100_000;
const cacheMs = 3_000;
const skippedFolder =
  /^(?:\.(?:git|hg|svn|tox|nox|venv|next|nuxt|svelte-kit|gradle|yarn|cache|\w+_cache)|node_modules|bower_components|__pycache__|(?:site|dist)-packages)$/;
const marksEnvironment = ({ name }: FolderItem): boolean => name === 'pyvenv.cfg' || name === 'conda-meta';
const holdsIgnoreRules = ({ name }: FolderItem): boolean =>
  name === '.git' || name === '.gitignore' || name === '.ignore';
const cache = new Map<string, Promise<Listing>>();

/** The project's own files: nothing git-ignored, installed, linked or secret. Files of the overlay are included. */
export async function listFiles(project: Project): Promise<Listing> {
  const { root, overlay } = project;
  const { files, cut } = await remember(cache, root, () =>
    walk(root, listingLimit).finally(() => setTimeout(() => cache.delete(root), cacheMs).unref()),
  );
  if (overlay.size === 0) return { files, cut };
  const all = new Set([...files, ...[...overlay.keys()].filter((file) => !isSecretFile(file))]);
  return { files: [...all].filter((file) => overlay.get(file) !== null), cut };
}

/** Lists breadth first, so that a limit costs the deepest files. */
export async function walk(root: string, mostEntries: number): Promise<Listing> {
  const files: string[] = [];
  const queue: { folder: string; inherited: readonly IgnoreFile[] }[] = [{ folder: '.', inherited: [] }];
  let entriesSeen = 0;
  for (const { folder, inherited } of queue) {
    await shareThread();
    const entries = listFolder(`${root}/${folder}`);
    if (folder !== '.' && entries.some(marksEnvironment)) continue;
    const own = entries.some(holdsIgnoreRules);
    const ignoreFiles = own ? [await readIgnoreFile(root, folder, true), ...inherited] : inherited;
    for (const entry of entries) {
      if (++entriesSeen > mostEntries) return { files, cut: true };
      if (entriesSeen % 256 === 0) await shareThread();
      const file = folder === '.' ? entry.name : `${folder}/${entry.name}`;
      if (entry.isDirectory() && !skippedFolder.test(entry.name) && !matches(ignoreFiles, `${file}/`)) {
        queue.push({ folder: file, inherited: ignoreFiles });
      } else if (entry.isFile() && !isSecretFile(file) && !matches(ignoreFiles, file)) files.push(file);
    }
  }
  return { files, cut: false };
}

/** Whether the .gitignore files above a project path exclude it. */
export async function isIgnored(root: string, file: string): Promise<boolean> {
  return matches(await Promise.all(foldersAbove(file).map((folder) => readIgnoreFile(root, folder, false))), file);
}

/** A search also heeds the clone's own excludes and `.ignore`, which say nothing of what is build output. */
async function readIgnoreFile(root: string, folder: string, isForSearch: boolean): Promise<IgnoreFile> {
  const read = (name: string): Promise<string | undefined> =>
    readProjectFile({ root, overlay: new Map() }, `${folder}/${name}`);
  const texts = isForSearch
    ? [await readExcludes(path.join(root, folder)), await read('.gitignore'), await read('.ignore')]
    : [await read('.gitignore')];
  return { folder, rules: ignore({ allowRelativePaths: true }).add(texts.join('\n')) };
}

async function readExcludes(clone: string): Promise<string | undefined> {
  const stored = await readStored(clone, '.git/info/exclude').catch(() => null);
  return stored?.bytes.toString();
}

/** The nearest file with a rule for the path decides, as in git. */
function matches(nearestFirst: readonly IgnoreFile[], file: string): boolean {
  for (const { folder, rules } of nearestFirst) {
    const { ignored, unignored } = rules.test(folder === '.' ? file : file.slice(folder.length + 1));
    if (ignored || unignored) return ignored;
  }
  return false;
}
