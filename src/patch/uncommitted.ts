import path from 'node:path';
import { TracefixError } from '../system/errors';
import type { Project } from '../system/project';
import { patchFromHistories, type PathHistory } from './changes';
import { canEncode } from './encoding';
import { changedPaths, committedFiles, conversions, readBlobs } from '../system/git';
import { withEndingsOf } from './lines';
import type { Patch } from './patch';
import { exists, patchablePath } from './paths';
import { checkSize, decodeFile, readState, type FileState } from './source';

export interface UncommittedChanges {
  /** The project as committed: its overlay holds HEAD's texts, and null for new files. */
  readonly base: Project;
  readonly patch: Patch;
  /** Changed paths that a patch cannot hold, such as binary files and links. They are as on disk on both sides. */
  readonly leftOut: readonly string[];
}

/** Runs `read`, and notes the file as left out if it is refused. */
async function unlessRefused(file: string, leftOut: string[], read: () => Promise<void> | void): Promise<void> {
  try {
    await read();
  } catch (error) {
    if (!(error instanceof TracefixError)) throw error;
    leftOut.push(file);
  }
}

/** HEAD's text as a checkout would give it. The base is written over today's file, so it takes that file's encoding. */
function committedState(file: string, blob: Buffer, current: FileState | null, convertsEndings: boolean): FileState {
  const { text, encoding } = decodeFile(file, blob, current?.encoding);
  if (!current) return { text, encoding };
  return {
    text: convertsEndings && !text.includes('\r') ? withEndingsOf(current.text, text) : text,
    encoding: canEncode(text, current.encoding) ? current.encoding : encoding,
    mode: current.mode,
  };
}

/** Marks a new file as renamed when it has exactly the text of a deleted one. */
function pairRenames(histories: ReadonlyMap<string, PathHistory>): void {
  const deleted = new Map<string, string>();
  for (const [file, { before, after }] of histories) if (before?.text && !after) deleted.set(before.text, file);
  for (const history of histories.values()) {
    if (history.before || !history.after) continue;
    history.origin = deleted.get(history.after.text);
    deleted.delete(history.after.text);
  }
}

/** The uncommitted and unsaved text changes, untracked files included, as a patch. It leaves .git untouched. */
export async function uncommittedPatch(project: Project): Promise<UncommittedChanges> {
  const { root } = project;
  const committed = await committedFiles(root);
  const paths = new Set(await changedPaths(root));
  for (const file of project.overlay.keys()) {
    // A saved file that Git neither tracks nor reports is an ignored one.
    if (committed.has(file) || !(await exists(path.join(root, file)))) paths.add(file);
  }
  const { endings, filtered } = await conversions(root, [...paths]);

  const leftOut: string[] = [];
  const current = new Map<string, FileState | null>();
  for (const file of [...paths].sort()) {
    await unlessRefused(file, leftOut, async () => {
      const old = committed.get(file);
      const isPlain = !filtered.has(file) && old?.isRegular !== false && (await patchablePath(root, file)) === file;
      checkSize(file, old?.size ?? 0);
      if (isPlain) current.set(file, await readState(project, file));
      else leftOut.push(file);
    });
  }

  const blobs = await readBlobs(
    root,
    [...current.keys()].flatMap((file) => committed.get(file) ?? []),
  );
  const histories = new Map<string, PathHistory>();
  const overlay = new Map(project.overlay);
  for (const [file, after] of current) {
    await unlessRefused(file, leftOut, () => {
      const blob = blobs.get(committed.get(file)?.blobId ?? '');
      const before = blob ? committedState(file, blob, after, endings.has(file)) : null;
      histories.set(file, { before, after, origin: undefined });
      overlay.set(file, before?.text ?? null);
    });
  }
  pairRenames(histories);
  const patch = patchFromHistories(histories);
  if (patch.changes.length === 0) {
    const others = leftOut.length > 0 ? `, only to others such as ${leftOut[0]}` : '';
    const message = `There are no uncommitted changes to text files${others}.`;
    throw new TracefixError('git-no-changes', message, 'Make your change first, then verify it.');
  }
  return { base: { ...project, overlay }, patch, leftOut };
}
