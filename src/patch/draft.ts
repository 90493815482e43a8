import fs from 'node:fs/promises';
import path from 'node:path';
import { encodeText } from '../files/encoding';
import { differOnlyInCase, normalisePath, patchablePath } from '../files/paths';
import { foldersAbove } from '../files/read';
import { binaryFileError, checkSize, readState, type FileState } from '../files/source';
import { TracefixError } from '../system/errors';
import type { Project } from '../system/project';
import { countRedactionMarkers } from '../system/secrets/marker';
import { patchFromHistories, stateAfter, type PathHistory } from './changes';
import type { Patch } from './patch';

/** One path of a draft. Assign to `after` to change it. */
export interface DraftFile extends PathHistory {
  readonly path: string;
}

export function missingFileError(file: string): TracefixError {
  return new TracefixError('patch-no-file', `${file} does not exist.`, 'Give its path from the project folder.');
}

export function existingFileError(file: string): TracefixError {
  return new TracefixError('patch-file-exists', `${file} already exists.`, 'Edit that file, or choose another path.');
}

/** A project's files as edits change them, in memory. Every patch is made through one. */
export class Draft {
  private readonly files = new Map<string, DraftFile>();

  constructor(private readonly project: Project) {}

  /** All spellings of a path, and all links to it, open the same file. */
  async open(given: string): Promise<DraftFile> {
    const { root } = this.project;
    const real = await patchablePath(root, given);
    const known = this.files.get(normalisePath(root, given)) ?? this.files.get(real);
    return known ?? this.add(real, await readState(this.project, real));
  }

  async remove(given: string): Promise<DraftFile> {
    const file = await this.open(given);
    if (!file.after) throw missingFileError(given);
    const { root } = this.project;
    const stats = await fs.lstat(path.join(root, normalisePath(root, given))).catch(() => undefined);
    if (stats?.isSymbolicLink()) {
      throw new TracefixError('patch-path', `${given} is a link.`, 'Tracefix neither deletes nor renames links.');
    }
    file.after = null;
    return file;
  }

  async rename(from: string, to: string): Promise<DraftFile> {
    const { after, origin } = await this.open(from);
    const source = await this.remove(from);
    let target = await this.open(to);
    // Where case is ignored, the new spelling opens the old file.
    const spelling = normalisePath(this.project.root, to);
    if (target === source && differOnlyInCase(spelling, source.path)) target = this.add(spelling, null);
    if (target.after) throw existingFileError(to);
    return Object.assign(target, { after, origin });
  }

  /** Refuses what no patch may do, whoever made it. */
  toPatch(): Patch {
    const patch = patchFromHistories(this.files);
    if (patch.changes.length === 0) {
      throw new TracefixError('patch-empty', 'The patch changes nothing.', 'Make a change that fixes the failure.');
    }
    for (const change of patch.changes) {
      const after = stateAfter(change);
      if (!after) continue;
      for (const folder of foldersAbove(change.path))
        if (this.files.get(folder)?.after) throw existingFileError(folder);
      if (after.text.includes('\0')) throw binaryFileError(change.path);
      checkSize(change.path, encodeText(change.path, after.text, after.encoding).length);
      if (countRedactionMarkers(after.text) > countRedactionMarkers(change.before ?? '')) {
        throw new TracefixError(
          'patch-redaction-marker',
          `The patch would write a redaction marker into ${change.path}.`,
          'A marker stands for a hidden secret: leave the lines that hold one as they are.',
        );
      }
    }
    return patch;
  }

  private add(file: string, before: FileState | null): DraftFile {
    const added = { path: file, before, after: before, origin: before ? file : undefined };
    this.files.set(file, added);
    return added;
  }
}
