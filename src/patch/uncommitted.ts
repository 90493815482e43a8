import path from 'node:path';
import { canEncode } from '../files/encoding';
import { exists, patchablePath } from '../files/paths';
import { checkSize, decodeFile, readState, type FileState } from '../files/source';
import { assertExpected, TracefixError } from '../system/errors';
import { changedPaths, committedFiles, conversions, pathsChangedSince, readBlobs, resolveCommit } from '../system/git';
import type { Project } from '../system/project';
import { patchFromHistories, type PathHistory } from './changes';
import { withEndingsOf } from './lines';
import type { Patch } from './patch';

export interface UncommittedChanges {
  /** The project as committed: its overlay holds the commit's texts, and null for new files. */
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
    assertExpected(error);
    leftOut.push(file);
  }
}

/** A commit's text as a checkout would give it. The base is written over today's file, so it takes that file's encoding. */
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

/** The text changes from a commit to the working tree, unsaved and untracked files included. It leaves .git untouched. */
export async function changesSince(project: Project, revision: string): Promise<UncommittedChanges> {
  const { root } = project;
  const hash = await resolveCommit(root, revision);
  const committed = await committedFiles(root, hash);
  const paths = new Set([...(await changedPaths(root)), ...(await pathsChangedSince(root, hash))]);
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
      const old = committed.get(file);
      const blob = blobs.get(old?.blobId ?? '');
      const state = blob ? committedState(file, blob, after, endings.has(file)) : null;
      const before = state && !after && old?.isExecutable ? { ...state, mode: 0o755 } : state;
      histories.set(file, { before, after, origin: undefined });
      overlay.set(file, before?.text ?? null);
    });
  }
  pairRenames(histories);
  return { base: { ...project, overlay }, patch: patchFromHistories(histories), leftOut };
}

/** The same for a caller that will judge them, to whom no change is an error. */
export async function uncommittedPatch(project: Project, revision = 'HEAD'): Promise<UncommittedChanges> {
  const changes = await changesSince(project, revision);
  const { patch, leftOut } = changes;
  if (patch.changes.length > 0) return changes;
  const which = revision === 'HEAD' ? 'uncommitted changes to text files' : `changes to text files since ${revision}`;
  const others = leftOut.length > 0 ? `, only to others such as ${leftOut[0]}` : '';
  throw new TracefixError(
    'git-no-changes',
    `There are no ${which}${others}.`,
    'Make your change first, then verify it.',
  );
}
