import { existsSync } from 'node:fs';
import { readlink } from 'node:fs/promises';
import path from 'node:path';
import { listFolder, realPathOf, statOf, type FolderItem } from '../../system/files';
import { pathWithin } from '../../system/project';
import { shareThread } from '../../system/share-thread';
import { copyFolderPrefix } from '../../system/state-folder';
import { folderEntry, type CopyEntry, type FolderEntry } from './entries';
import { planGit } from './git';
import { planNodeModules } from './node-modules';
import {
  exceeds,
  largestCopy,
  largestIgnored,
  largestNeighbour,
  sizeOf,
  tooLarge,
  worthLayering,
  type Size,
} from './sizes';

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

/** What the copy's place allows. */
export interface Means {
  readonly linksToFolders: boolean;
  readonly linksToFiles: boolean;
  /** Whether runs can see the original behind the copy. It is asked only for a large project. */
  canLayer(): Promise<boolean>;
}

/** Decides what the copy holds in place of each entry of the original. It writes nothing. */
export class Planner {
  /** The project paths of the project's own files. */
  readonly files: string[] = [];
  /** Environments of the original that the copy links to. */
  readonly shared: string[] = [];
  hasBuildCache = false;
  /** Whether the project's plain files are left to show through from the original. Undefined while it is small. */
  isLayered?: boolean;
  private size: Size = { files: 0, bytes: 0 };
  private readonly plainFiles: [home: FolderEntry, name: string][] = [];

  constructor(
    readonly root: string,
    readonly copyRoot: string,
    readonly signal: AbortSignal,
    private readonly means: Means,
  ) {}

  async project(): Promise<FolderEntry> {
    const planned = await this.folder(this.root, '');
    if (this.isLayered) {
      // Tracefix itself rewrites the paths in these.
      for (const [home, name] of this.plainFiles) if (!name.startsWith('.env')) home.children.delete(name);
      removeEmptyFolders(planned);
    } else this.checkLimits();
    return planned;
  }

  /** `prefix` is the folder's project path with a closing slash; undefined where its files are not the project's. */
  async folder(source: string, prefix?: string, listing = listFolder(source)): Promise<FolderEntry> {
    const planned = folderEntry();
    const start = this.size;
    let isIgnored: boolean | undefined;
    for (const item of listing) {
      await shareThread(this.signal);
      const itemPath = source + path.sep + item.name;
      const isPlain = item.isFile() && item.name !== '.git';
      if (isPlain && prefix !== undefined) await this.addOwnFile(planned, itemPath, prefix, item.name);
      else {
        const projectPath = prefix === undefined ? undefined : prefix + item.name;
        const entry = isPlain ? this.file(itemPath) : await this.special(itemPath, item, projectPath);
        planned.children.set(item.name, entry ?? { kind: 'hidden' });
      }
      if (this.size.files > largestCopy.files) this.checkLimits();
      if (prefix && exceeds(this.since(start), largestIgnored) && (isIgnored ??= await this.isIgnored(prefix))) break;
    }
    if (listing.some(({ name }) => name === 'Cargo.toml') && planned.children.get('target')?.kind !== 'link') {
      planned.children.set('target', { ...folderEntry(), kept: true });
      this.hasBuildCache = true;
    }
    return planned;
  }

  file(source: string): CopyEntry | undefined {
    const stats = statOf(source);
    if (!stats) return undefined;
    this.size = { files: this.size.files + 1, bytes: this.size.bytes + stats.size };
    return { kind: 'file', source, size: stats.size, atimeMs: stats.atimeMs, mtimeMs: stats.mtimeMs };
  }

  /** A link that leads where `source` does, but into the copy wherever that leads into the project. */
  async link(source: string): Promise<CopyEntry | undefined> {
    const real = realPathOf(source);
    const written = real ?? (await readlink(source).catch(() => undefined));
    if (written === undefined) return undefined;
    const target = path.resolve(path.dirname(source), written);
    const inside = pathWithin(this.root, target);
    const toFolder = real !== undefined && statOf(real)?.isDirectory() === true;
    return this.linkOrCopy(target, toFolder, inside === undefined ? target : path.join(this.copyRoot, inside), source);
  }

  /** A link to a folder of the original. */
  share(folder: string): Promise<CopyEntry | undefined> {
    return this.linkOrCopy(folder, true, folder);
  }

  /** Something beside the project. Where it cannot be linked, it is copied only if that is cheap. */
  async neighbour(source: string, item: FolderItem): Promise<CopyEntry | undefined> {
    const canLink = item.isFile() ? this.means.linksToFiles : this.means.linksToFolders;
    return canLink || !exceeds(sizeOf(source, largestNeighbour), largestNeighbour) ? this.link(source) : undefined;
  }

  private async linkOrCopy(
    real: string,
    toFolder: boolean,
    target: string,
    from?: string,
  ): Promise<CopyEntry | undefined> {
    if (toFolder ? this.means.linksToFolders : this.means.linksToFiles) return { kind: 'link', target, toFolder };
    const isCircle = from !== undefined && from !== real && pathWithin(real, from) !== undefined;
    return !toFolder ? this.file(real) : isCircle ? undefined : this.wholeFolder(real);
  }

  private async wholeFolder(source: string): Promise<FolderEntry> {
    const planned = folderEntry();
    for (const item of listFolder(source)) {
      await shareThread(this.signal);
      const itemPath = path.join(source, item.name);
      const entry = item.isDirectory() ? await this.wholeFolder(itemPath) : this.file(itemPath);
      if (entry) planned.children.set(item.name, entry);
    }
    return planned;
  }

  private async addOwnFile(home: FolderEntry, source: string, prefix: string, name: string): Promise<void> {
    this.files.push(prefix + name);
    if (this.isLayered && !name.startsWith('.env')) {
      this.size = { files: this.size.files + 1, bytes: this.size.bytes };
      return;
    }
    const start = this.size;
    let entry = this.file(source);
    // Cargo would take the original's build for a fresh one.
    if (this.isLayered === undefined && exceeds(this.size, worthLayering))
      this.isLayered = !existsSync(path.join(this.root, 'Cargo.toml')) && (await this.means.canLayer());
    if (!this.isLayered && exceeds(this.since(start), largestIgnored) && (await this.isIgnored(prefix + name))) {
      this.size = start;
      entry = this.means.linksToFiles ? { kind: 'link', target: source, toFolder: false } : undefined;
    }
    if (entry) home.children.set(name, entry);
    this.plainFiles.push([home, name]);
  }

  private async special(source: string, item: FolderItem, projectPath?: string): Promise<CopyEntry | undefined> {
    if (item.name === 'node_modules') return planNodeModules(this, source);
    if (item.name === '.git') return planGit(this, source);
    if (item.isSymbolicLink()) return this.link(source);
    if (!item.isDirectory() || leftOut.has(item.name) || item.name.startsWith(copyFolderPrefix)) return undefined;
    if (item.name === 'target' && existsSync(path.join(source, '../Cargo.toml'))) return undefined;
    const listing = listFolder(source);
    if (listing.some(({ name }) => name === 'pyvenv.cfg' || name === 'conda-meta')) {
      this.shared.push(source);
      return this.share(source);
    }
    return projectPath === undefined
      ? this.folder(source, undefined, listing)
      : this.ownFolder(source, projectPath, listing);
  }

  private async ownFolder(source: string, projectPath: string, listing: FolderItem[]): Promise<CopyEntry | undefined> {
    const [start, fileCount] = [this.size, this.files.length];
    const planned = await this.folder(source, `${projectPath}/`, listing);
    const parent = path.posix.dirname(projectPath);
    const isData = exceeds(this.since(start), largestIgnored) && (await this.isIgnored(`${projectPath}/`));
    if (isData && (parent === '.' || !(await this.isIgnored(`${parent}/`)))) {
      [this.size, this.files.length] = [start, fileCount];
      return this.means.linksToFolders ? { kind: 'link', target: source, toFolder: true } : undefined;
    }
    return planned;
  }

  private since(start: Size): Size {
    return { files: this.size.files - start.files, bytes: this.size.bytes - start.bytes };
  }

  private async isIgnored(projectPath: string): Promise<boolean> {
    return (await import('../../files/listing')).isIgnored(this.root, projectPath);
  }

  private checkLimits(): void {
    if (!exceeds(this.size, largestCopy)) return;
    const entries = this.plainFiles.map(([home, name]) => home.children.get(name));
    throw tooLarge(this.root, this.size, this.files, entries);
  }
}

function removeEmptyFolders(folder: FolderEntry): void {
  for (const [name, entry] of folder.children) {
    // The copy's own repository needs its empty folders.
    if (entry.kind !== 'folder' || name === '.git') continue;
    removeEmptyFolders(entry);
    if (entry.children.size === 0 && !entry.kept) folder.children.delete(name);
  }
}
