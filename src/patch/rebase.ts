import { TracefixError } from '../system/errors';
import type { Project } from '../system/project';
import { changeBetween, sourcePath, stateAfter } from './changes';
import { encodeText, settleEncoding, type Encoding } from '../files/encoding';
import { lineChanges, splitLines, withEndingsOf, withLineFeeds, type TextEdit } from './lines';
import type { FileChange, Patch } from './patch';
import { patchablePath } from '../files/paths';
import { readState, type FileState } from '../files/source';

function conflictError(path: string, what: string): TracefixError {
  const message = `${path} ${what} since the patch was made.`;
  return new TracefixError('patch-conflict', message, 'Nothing was changed. Debug it again, or edit the file by hand.');
}

function rewritesOf(base: readonly string[], lines: readonly string[]): TextEdit[] {
  return lineChanges(base, lines).map(({ start, end, newStart, newEnd }) => ({
    start,
    end,
    text: lines.slice(newStart, newEnd).join(''),
  }));
}

/** Both sides' changes to `base`, or undefined if they touch the same line or insert at the same place. */
function mergeTexts(base: string, patched: string, current: string): string | undefined {
  // The editor may have changed line endings meanwhile, which is no conflict. The final one merges on its own.
  const [baseLines = [], ...sides] = [base, patched, current].map((text) =>
    splitLines(text === '' || text.endsWith('\n') ? withLineFeeds(text) : `${withLineFeeds(text)}\n`),
  );
  const rewrites = sides.flatMap((lines) => rewritesOf(baseLines, lines));
  let merged = '';
  let last: TextEdit | undefined;
  for (const rewrite of rewrites.sort((a, b) => a.start - b.start || a.end - b.end)) {
    const samePlace = rewrite.start === last?.start && rewrite.end === last.end;
    if (samePlace && rewrite.text === last?.text) continue;
    if (samePlace || rewrite.start < (last?.end ?? 0)) return undefined;
    merged += baseLines.slice(last?.end ?? 0, rewrite.start).join('') + rewrite.text;
    last = rewrite;
  }
  return withMergedEndings(merged + baseLines.slice(last?.end ?? 0).join(''), base, patched, current);
}

/** `merged` has LF endings and a final one. It gets the file's, except where the patch changed those. */
function withMergedEndings(merged: string, base: string, patched: string, current: string): string {
  const endsOpen = (text: string): boolean => text !== '' && !text.endsWith('\n');
  const open = endsOpen(endsOpen(patched) === endsOpen(base) ? current : patched);
  const changesEndings =
    base.includes('\r\n') !== patched.includes('\r\n') && base.includes('\n') && patched.includes('\n');
  return withEndingsOf(changesEndings ? patched : current, open ? merged.slice(0, -1) : merged);
}

async function presentState(project: Project, file: string, known: Encoding | undefined): Promise<FileState | null> {
  const found = await readState(project, file);
  const isOnDisk = found && !project.overlay.has(file);
  return isOnDisk ? { ...found, ...settleEncoding(found, known) } : found;
}

async function rebaseChange(project: Project, change: FileChange): Promise<{ changes: FileChange[]; moved: boolean }> {
  const from = sourcePath(change);
  const source = await patchablePath(project.root, from);
  const target = await patchablePath(project.root, change.path);
  const found = await presentState(project, source, change.encoding);
  if (target !== source && (await readState(project, target))) throw conflictError(change.path, 'was created');
  const text = found?.text ?? null;
  const moved = text !== change.before;
  if (moved && text === change.after && from === change.path) return { changes: [], moved };
  if (!found) {
    if (moved) throw conflictError(from, 'was deleted');
    return { changes: [change], moved };
  }
  if (change.before === null) throw conflictError(from, 'was created');
  const after = stateAfter(change);
  if (!after) {
    if (withLineFeeds(found.text) !== withLineFeeds(change.before)) throw conflictError(from, 'was edited');
    return { changes: changeBetween(from, found, from, null), moved };
  }
  if (!moved) return { changes: [change], moved };
  const merged = mergeTexts(change.before, after.text, found.text);
  if (merged === undefined) throw conflictError(from, 'was edited in the lines that the patch changes');
  const encoding = change.newEncoding ?? found.encoding;
  encodeText(change.path, merged, encoding);
  const result = { text: merged, encoding, mode: change.newMode ?? found.mode };
  return { changes: changeBetween(from, found, change.path, result), moved };
}

/**
 * The patch against today's text, by a three-way merge. `moved` says that a file it changes is no longer as it was.
 * Changes that are already there drop out, so the result may be empty.
 */
export async function rebasePatch(project: Project, patch: Patch): Promise<{ patch: Patch; moved: boolean }> {
  const results = [];
  for (const change of patch.changes) results.push(await rebaseChange(project, change));
  return { patch: { changes: results.flatMap(({ changes }) => changes) }, moved: results.some(({ moved }) => moved) };
}
