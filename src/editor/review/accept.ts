import { randomUUID } from 'node:crypto';
import { rebasePatch, reversePatch, type Patch } from '../../patch';
import type { ProjectFiles } from './host';
import type { ReviewState } from './state';

export async function accept(files: ProjectFiles, state: ReviewState): Promise<void> {
  if (!state.patch) return;
  state.update({ applying: true });
  const { patch, moved } = await files.apply(state.patch).finally(() => state.update({ applying: false }));
  state.written = patch;
  state.links.lookAgain();
  if (patch.changes.length > 0) state.patch = patch;
  const unsaved = files.unsaved();
  const message = `Your changes to ${unsaved.join(', ')} are still unsaved. Save them before you run the program.`;
  const problem = unsaved.length > 0 ? { message, actions: [] } : null;
  state.update({ phase: 'accepted', id: randomUUID(), stale: state.shown.stale || moved, problem });
}

export async function undo(files: ProjectFiles, state: ReviewState): Promise<void> {
  if (!state.written) return;
  const { patch, moved } = await files.apply(reversePatch(state.written));
  state.written = undefined;
  if (patch.changes.length > 0) state.patch = reversePatch(patch);
  state.update({ phase: 'review', id: randomUUID(), stale: state.shown.stale || moved });
}

/** The files decide whether a patch is accepted, since Ctrl+Z, Ctrl+Y and git take it out and put it back too. */
export async function followFiles(files: ProjectFiles, state: ReviewState): Promise<void> {
  const { patch, written, shown } = state;
  if (!patch || shown.task === 'ownChanges' || !['review', 'accepted'].includes(shown.phase)) return;
  const project = files.snapshot();
  const unsaved = files.unsaved();
  // After a conflict nobody can tell, so things stay as they are.
  const isThere = (wanted: Patch): Promise<boolean> =>
    rebasePatch(project, wanted).then(
      (left) => left.patch.changes.length === 0,
      () => false,
    );
  const isTakenOut = async ({ changes }: Patch): Promise<boolean> =>
    (await Promise.all(changes.map((change) => isThere(reversePatch({ changes: [change] }))))).includes(true);
  const hasFlipped = written
    ? await isTakenOut(written)
    : patch.changes.every(({ path }) => !unsaved.includes(path)) && (await isThere(patch));
  if (!hasFlipped || state.shown.id !== shown.id || state.shown.phase !== shown.phase) return;
  state.written = written ? undefined : patch;
  state.update({ phase: written ? 'review' : 'accepted', id: randomUUID(), problem: null });
}
