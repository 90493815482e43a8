import { randomUUID } from 'node:crypto';
import type { Engine } from '../load-engine';
import { snapshotProject } from '../workspace';
import { applyInEditor } from './apply';
import type { ReviewState } from './state';
import type { Subject } from './subject';

export async function accept(engine: Engine, { root, capture }: Subject, state: ReviewState): Promise<void> {
  if (!state.patch) return;
  state.update({ applying: true });
  const { patch, moved } = await applyInEditor(engine, root, state.patch, capture.cells).finally(() =>
    state.update({ applying: false }),
  );
  state.written = patch;
  state.links.lookAgain();
  if (patch.changes.length > 0) state.patch = patch;
  const unsaved = [...snapshotProject(root).overlay.keys()];
  const message = `Your changes to ${unsaved.join(', ')} are still unsaved. Save them before you run the program.`;
  const problem = unsaved.length > 0 ? { message, actions: [] } : null;
  state.update({ phase: 'accepted', id: randomUUID(), stale: state.shown.stale || moved, problem });
}

export async function undo(engine: Engine, { root, capture }: Subject, state: ReviewState): Promise<void> {
  if (!state.written) return;
  const { patch, moved } = await applyInEditor(engine, root, engine.reversePatch(state.written), capture.cells);
  state.written = undefined;
  if (patch.changes.length > 0) state.patch = engine.reversePatch(patch);
  state.update({ phase: 'review', id: randomUUID(), stale: state.shown.stale || moved });
}
