import type { Project } from '../system/project';
import { remember } from '../system/remember';
import type { FileChange, Patch } from './patch';
import type { FileState } from '../files/source';

export function sourcePath(change: FileChange): string {
  return change.renamedFrom ?? change.path;
}

export function stateBefore({ before, encoding = 'utf8', mode }: FileChange): FileState | null {
  return before === null ? null : { text: before, encoding, mode };
}

export function stateAfter({ after, encoding = 'utf8', newEncoding, mode, newMode }: FileChange): FileState | null {
  return after === null ? null : { text: after, encoding: newEncoding ?? encoding, mode: newMode ?? mode };
}

/** How the two states are stored. A change says only what differs from the usual, or what Undo will need. */
function storageOf(
  before: FileState | null,
  after: FileState | null,
  renamed: boolean,
): Pick<FileChange, 'encoding' | 'newEncoding' | 'mode' | 'newMode'> {
  const { encoding = 'utf8', mode } = before ?? {};
  const newMode = after?.mode === mode ? undefined : after?.mode;
  const needsMode = renamed || !after || newMode !== undefined;
  return {
    ...(encoding !== 'utf8' && { encoding }),
    ...(after && after.encoding !== encoding && { newEncoding: after.encoding }),
    ...(needsMode && mode !== undefined && { mode }),
    ...(newMode !== undefined && { newMode }),
  };
}

/** The change from one state to another, as a list that is empty when nothing changes. */
export function changeBetween(
  from: string,
  before: FileState | null,
  path: string,
  after: FileState | null,
): FileChange[] {
  const renamed = from !== path && before !== null && after !== null;
  const texts = { before: before?.text ?? null, after: after?.text ?? null };
  const storage = storageOf(before, after, renamed);
  if (!renamed && texts.before === texts.after && !storage.newEncoding && storage.newMode === undefined) return [];
  return [{ path: after ? path : from, ...(renamed && { renamedFrom: from }), ...texts, ...storage }];
}

/** One path's first and last state. `origin` is the path that its last content started at. */
export interface PathHistory {
  before: FileState | null;
  after: FileState | null;
  origin: string | undefined;
}

/** Each path appears in one change only, so the changes can be applied in any order. */
export function patchFromHistories(histories: ReadonlyMap<string, PathHistory>): Patch {
  const renames = new Map<string, string>();
  for (const [path, { before, after, origin }] of histories) {
    if (!before && after && origin !== undefined && histories.get(origin)?.after === null) renames.set(path, origin);
  }
  const sources = new Set(renames.values());
  const changes = [...histories].flatMap(([path, { after }]) => {
    const from = renames.get(path) ?? path;
    return sources.has(path) ? [] : changeBetween(from, histories.get(from)?.before ?? null, path, after);
  });
  return { changes };
}

/** The project as it would be after the patch. Only the overlay differs. */
export function withPatch(project: Project, patch: Patch): Project {
  const overlay = new Map(project.overlay);
  for (const { renamedFrom } of patch.changes) if (renamedFrom !== undefined) overlay.set(renamedFrom, null);
  for (const { path, after } of patch.changes) overlay.set(path, after);
  return { ...project, overlay };
}

/** One patch with the effect of both. `second` was made against `withPatch(project, first)`. */
export function combinePatches(first: Patch, second: Patch): Patch {
  const histories = new Map<string, PathHistory>();
  const historyOf = (path: string, before: FileState | null): PathHistory =>
    remember(histories, path, () => ({ before, after: before, origin: before ? path : undefined }));
  for (const change of [...first.changes, ...second.changes]) {
    const source = historyOf(sourcePath(change), stateBefore(change));
    // An overlay holds no encoding or mode, so the first patch knows them better than the second.
    const { after: current, origin } = source;
    const after = stateAfter(change);
    // A plain edit records no mode, but a later deletion or rename needs it for Undo.
    if (source.before && origin === sourcePath(change))
      source.before = { ...source.before, mode: source.before.mode ?? change.mode };
    source.after = null;
    const target = historyOf(change.path, null);
    target.origin = current ? origin : undefined;
    target.after = after && {
      text: after.text,
      encoding: change.newEncoding ?? current?.encoding ?? after.encoding,
      mode: change.newMode ?? current?.mode ?? after.mode,
    };
  }
  return patchFromHistories(histories);
}

/** The patch that takes `patch` back. */
export function reversePatch(patch: Patch): Patch {
  return {
    changes: patch.changes.flatMap((change) =>
      changeBetween(change.path, stateAfter(change), sourcePath(change), stateBefore(change)),
    ),
  };
}
