import { stat } from 'node:fs/promises';
import path from 'node:path';
import { readSource, type Patch } from '../../patch';
import type { Project } from '../../system/project';
import type { FileEvent, ProjectFiles } from './host';

// A running program writes logs and caches all the time. Only code and configuration count on disk.
const decidesTheRun =
  /\.(?:pyi?|[cm]?[jt]sx?|go|java|rs|c|cc|cpp|h|hpp|cs|rb|php|swift|sh|json|toml|ya?ml|ini|cfg|env)$/;
const notTheUsers = /(?:^|\/)(?:\.[^/]+|node_modules|venv|__pycache__|dist|out|build|target|coverage)\//;

/** Tells whether the project is still its last snapshot. */
export class Snapshots {
  private last: { readonly project: Project; readonly takenAt: number } | undefined;

  constructor(
    private readonly files: ProjectFiles,
    private readonly patch: () => Patch | null,
  ) {}

  take(): Project {
    this.last = { project: this.files.snapshot(), takenAt: Date.now() };
    return this.last.project;
  }

  /** Going between the patch's own two sides, as Accept and Undo do, is no change. */
  async isOutdatedBy(event: FileEvent): Promise<boolean> {
    return event.kind === 'typed' ? this.isNewText(event.file, event.text) : this.isNewOnDisk(event.file);
  }

  /** The texts that `file` may have without the verdict being in question. */
  private knownTexts(file: string): (string | null)[] {
    const unsaved = this.last?.project.overlay.get(file);
    const sides = (this.patch()?.changes ?? []).flatMap(({ path, renamedFrom, before, after }) =>
      path === file || renamedFrom === file ? [before, after, ...(renamedFrom ? [null] : [])] : [],
    );
    return unsaved === undefined ? sides : [unsaved, ...sides];
  }

  private isNewText(file: string, text: string): boolean {
    // The editor evens out line endings, and shows a legacy encoding's letters as U+FFFD.
    const ignored = text.includes('\uFFFD') ? /\r|\P{ASCII}/gu : /\r/g;
    const loosely = (some: string | null): string | undefined => some?.replace(ignored, '');
    return !this.knownTexts(file).map(loosely).includes(loosely(text));
  }

  private async isNewOnDisk(file: string): Promise<boolean> {
    const known = this.knownTexts(file);
    if (!this.last || (known.length === 0 && (!decidesTheRun.test(file) || notTheUsers.test(file)))) return false;
    const { root } = this.last.project;
    // Events come late, so one may tell of a change that the snapshot already holds.
    const changedAt = (await stat(path.join(root, file)).catch(() => undefined))?.ctimeMs ?? Infinity;
    if (changedAt < this.last.takenAt) return false;
    const text = await readSource({ root, overlay: new Map() }, file).catch(() => undefined);
    return text === undefined || !known.includes(text);
  }
}
