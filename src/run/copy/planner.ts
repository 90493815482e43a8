import { existsSync, readlinkSync, statSync, type Dirent } from 'node:fs';
import path from 'node:path';
import { TracefixError } from '../../system/errors';
import { listFolder, realPathOf } from '../../system/files';
import { limits } from '../../system/limits';
import { pathWithin } from '../../system/project';
import type { Slices } from '../../system/slices';
import { copyFolderPrefix } from '../../system/state-folder';
import { folderEntry, type Entry, type FolderEntry } from './entries';
import { planGit } from './git';
import { planNodeModules } from './node-modules';

/** Caches hold stale results. tox and nox would install into the environments that they find. */
const leftOut = new Set([
  '__pycache__',
  '.pytest_cache',
  '.mypy_cache',
  '.ruff_cache',
  '.tox',
  '.nox',
  '.gradle',
  '.turbo',
  '.parcel-cache',
  '.hg',
  '.svn',
  '.jj',
]);

/** Decides what the copy holds in place of each entry of the original. It writes nothing. */
export class Planner {
  /** The project paths of the project's own files. */
  readonly files: string[] = [];
  /** Environments of the original that the copy links to. */
  readonly shared: string[] = [];
  hasBuildCache = false;
  private fileCount = 0;
  private bytes = 0;

  constructor(
    readonly root: string,
    readonly copyRoot: string,
    readonly slices: Slices,
  ) {}

  /** `prefix` is the folder's project path with a closing slash; undefined where its files are not the project's. */
  async folder(source: string, prefix?: string, listing = listFolder(source)): Promise<FolderEntry> {
    const planned = folderEntry();
    for (const item of listing) {
      if (this.slices.due) await this.slices.pause();
      const itemPath = source + path.sep + item.name;
      const projectPath = prefix === undefined ? undefined : prefix + item.name;
      const isPlain = item.isFile() && item.name !== '.git';
      const entry = isPlain ? this.file(itemPath) : await this.special(itemPath, item, projectPath);
      if (!entry) continue;
      planned.children.set(item.name, entry);
      if (isPlain && projectPath !== undefined) this.files.push(projectPath);
    }
    if (planned.children.has('Cargo.toml') && !planned.children.has('target')) {
      planned.children.set('target', { ...folderEntry(), kept: true });
      this.hasBuildCache = true;
    }
    return planned;
  }

  file(source: string): Entry | undefined {
    let stats;
    try {
      stats = statSync(source);
    } catch {
      return undefined;
    }
    this.fileCount += 1;
    this.bytes += stats.size;
    if (this.fileCount > limits.shadowFiles) throw this.tooLarge(`${limits.shadowFiles.toLocaleString('en')} files`);
    if (this.bytes > limits.shadowBytes) throw this.tooLarge(`${limits.shadowBytes / 2 ** 30} GiB`);
    return { kind: 'file', source, size: stats.size, atimeMs: stats.atimeMs, mtimeMs: stats.mtimeMs };
  }

  /** A link that leads where `source` does, but into the copy wherever that leads into the project. */
  link(source: string): Entry {
    const real = realPathOf(source);
    const target = real ?? path.resolve(path.dirname(source), readlinkSync(source));
    const inside = pathWithin(this.root, target);
    return {
      kind: 'link',
      target: inside === undefined ? target : path.join(this.copyRoot, inside),
      toFolder: real !== undefined && statSync(real).isDirectory(),
    };
  }

  private async special(source: string, item: Dirent, projectPath?: string): Promise<Entry | undefined> {
    if (item.name === 'node_modules') return planNodeModules(this, source);
    if (item.name === '.git') return planGit(this, source);
    if (item.isSymbolicLink()) return this.link(source);
    if (!item.isDirectory() || leftOut.has(item.name) || item.name.startsWith(copyFolderPrefix)) return undefined;
    if (item.name === 'target' && existsSync(path.join(source, '../Cargo.toml'))) return undefined;
    const listing = listFolder(source);
    if (listing.some(({ name }) => name === 'pyvenv.cfg' || name === 'conda-meta')) {
      this.shared.push(source);
      return { kind: 'link', target: source, toFolder: true };
    }
    return this.folder(source, projectPath === undefined ? undefined : `${projectPath}/`, listing);
  }

  private tooLarge(limit: string): TracefixError {
    return new TracefixError(
      'project-too-large',
      `The project is past the limit of ${limit} for a copy.`,
      'Open a smaller folder, or move large data out of this one and link to it.',
    );
  }
}
