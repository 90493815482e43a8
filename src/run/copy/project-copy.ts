import { copyFileSync, lstatSync, mkdirSync, statSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describeError, TracefixError } from '../../system/errors';
import { realPathOf } from '../../system/files';
import { limits } from '../../system/limits';
import { cleanUpIfKilled } from '../../system/process-watchdog';
import { pathWithin } from '../../system/project';
import { Containment } from '../containment/containment';
import type { Layer } from '../containment/sandbox';
import { findAncestors, planAncestors } from './ancestors';
import { createCopyFolder, removeTree } from './copy-folders';
import { folderEntry, hiddenIn, type CopyEntry, type FolderEntry } from './entries';
import { Planner } from './planner';
import { synchronise } from './synchronise';

/**
 * A private copy of a project, to run it in. Nothing here writes to the original. Where the sandbox can, a large
 * project's copy is a layer: runs see the original behind it, and its folder holds only what differs or was brought.
 */
export class ProjectCopy {
  /** The copy of the project's root. */
  readonly root: string;
  /** The highest folder that is imitated, and what stands for it. */
  readonly top: { readonly original: string; readonly copy: string };
  /** The user's work, which no run may write to: the project, or the repository around it. */
  readonly guarded: string;
  readonly containment: Containment;
  private readonly withdraw: () => void;
  private readonly ancestors;
  private planner: Planner;
  private project = folderEntry();
  private tree = folderEntry();
  private filled = false;
  /** Files that were put in a layer before a run. One that is missing then has been deleted. */
  private readonly marked = new Set<string>();

  private constructor(
    readonly original: string,
    /** Holds the copy, and has room beside it for reports and caches. */
    readonly folder: string,
    mayLayer: boolean,
    signal: AbortSignal,
  ) {
    this.ancestors = findAncestors(original);
    this.top = { original: this.ancestors.at(-1)?.folder ?? original, copy: path.join(folder, 'tree') };
    this.root = path.join(this.top.copy, path.relative(this.top.original, original));
    this.guarded = this.ancestors.find(({ isRepository }) => isRepository)?.folder ?? original;
    this.planner = new Planner(original, this.root, signal, {
      linksToFolders: canLink(folder, 'junction'),
      linksToFiles: canLink(folder, 'file'),
      canLayer: async () => mayLayer && this.containment.canLayer(original, signal),
    });
    this.withdraw = cleanUpIfKilled({ folder });
    this.containment = new Containment(folder);
  }

  /** Throws a TracefixError for a project past the limits, or a full disk. */
  static async create(original: string, signal: AbortSignal, { mayLayer = true } = {}): Promise<ProjectCopy> {
    let folder: string | undefined;
    let copy: ProjectCopy | undefined;
    try {
      folder = await createCopyFolder(original);
      copy = new ProjectCopy(original, folder, mayLayer, signal);
      copy.project = await copy.planner.project();
      copy.tree = await planAncestors(copy.planner, copy.ancestors, copy.project);
      await copy.reset(signal);
      return copy;
    } catch (error) {
      await (copy?.dispose() ?? (folder && removeTree(folder)));
      throw asCopyError(error, signal);
    }
  }

  /** The project paths of the project's own files: not those of dependencies, caches or Git. */
  get files(): readonly string[] {
    return this.planner.files;
  }

  /** The original's virtual environments, which the copy uses in place. */
  get shared(): readonly string[] {
    return this.planner.shared;
  }

  get isLayer(): boolean {
    return this.planner.isLayered === true;
  }

  /** What the sandbox must show in place of the copy's folder, as that is now. */
  layers(): Layer[] {
    if (!this.isLayer) return [];
    const hidden = [...hiddenIn(this.project), ...[...this.marked].filter((file) => this.contains(file))];
    return [{ lower: this.original, upper: this.root, at: this.root, hidden }];
  }

  /** Puts these files of the original in a layer, until the next reset, so that Tracefix can read them there. */
  bring(files: Iterable<string>): void {
    for (const file of this.isLayer ? files : []) {
      const projectPath = pathWithin(this.root, path.resolve(this.root, file));
      const [source, target] = [path.join(this.original, projectPath ?? ''), path.join(this.root, projectPath ?? '')];
      if (!projectPath || isPresent(target) || this.marked.has(projectPath) || !this.contains(projectPath)) continue;
      try {
        if (statSync(source).size > limits.sourceFileBytes) continue;
        mkdirSync(path.dirname(target), { recursive: true });
        copyFileSync(source, target);
      } catch {
        // It is no file, or the run has deleted its folder.
      }
    }
  }

  /** Undoes whatever was done to the copy. */
  async reset(signal: AbortSignal): Promise<void> {
    const touch = this.filled && this.planner.hasBuildCache;
    try {
      await synchronise(this.tree, this.top.copy, { signal, touch, isLayer: this.isLayer });
    } catch (error) {
      throw asCopyError(error, signal);
    }
    this.filled = true;
  }

  /** Has the next reset take this file from the original again, as it is then. */
  markStale(projectPath: string): void {
    const names = projectPath.split('/');
    const name = names.pop() ?? '';
    let home: FolderEntry = this.project;
    const source = path.join(this.original, projectPath);
    const stats = realPathOf(source) ? lstatSync(source) : undefined;
    for (const step of names) {
      const known = home.children.get(step);
      const next: CopyEntry | undefined = known?.kind === 'hidden' || !known ? stats && folderEntry() : known;
      if (next?.kind !== 'folder') return;
      home.children.set(step, next);
      home = next;
    }
    if (!stats?.isFile()) return;
    this.marked.add(projectPath);
    const { size, atimeMs, mtimeMs } = statSync(source);
    home.children.set(name, { kind: 'file', source, size, atimeMs, mtimeMs });
  }

  /** Whether writing this path stays in the copy. Environments, packages and some links lead out of it. */
  contains(projectPath: string): boolean {
    let file = path.resolve(this.root, projectPath);
    while (!isPresent(file)) file = path.dirname(file);
    const real = realPathOf(file);
    return real !== undefined && pathWithin(this.root, real) !== undefined;
  }

  async dispose(): Promise<void> {
    await this.containment.dispose();
    await removeTree(this.folder);
    this.withdraw();
  }
}

/** Windows lets anyone make a junction, but a link to a file needs a privilege. Some file systems have neither. */
function canLink(folder: string, kind: 'junction' | 'file'): boolean {
  const link = path.join(folder, `${kind}-link`);
  try {
    symlinkSync(path.join(folder, 'nothing'), link, kind);
    return true;
  } catch {
    return false;
  }
}

function isPresent(file: string): boolean {
  try {
    return Boolean(lstatSync(file));
  } catch {
    return false;
  }
}

function asCopyError(cause: unknown, signal: AbortSignal): unknown {
  if (signal.aborted || cause instanceof TracefixError) return cause;
  const message = `The project could not be copied: ${describeError(cause)}.`;
  return new TracefixError('copy-failed', message, 'Check that the temporary folder exists and has room.', { cause });
}
