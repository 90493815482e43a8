import { TracefixError } from '../../system/errors';
import { countRedactionMarkers } from '../../system/secrets/marker';
import type { SavedInvestigation } from './record';
import { savedPatch } from './resume';
import { appliedPatch, standingOf } from './standing';
import { writeRecord } from './store';

export interface Applied {
  /** Empty when the project held the fix already. */
  readonly files: readonly string[];
  /** What the user should know of the verdict, or why nothing was written. */
  readonly note?: string;
}

function whyNotApplied({ diff, outcome, reason, checks }: SavedInvestigation): string | undefined {
  if (!diff) return 'That investigation has no fix.';
  if (countRedactionMarkers(diff) > 0)
    return 'The saved fix changes a line that holds a secret, and secrets are not saved.';
  if (outcome === 'refuted') return `The saved fix was refuted. ${reason}`;
  const masking = checks.find(({ name, status }) => name === 'not-masked' && status === 'failed');
  return masking && `The saved fix only hides the failure. ${masking.detail}`;
}

/** Writes a record's patch to its project, all or none. Nothing is run, so the record's verdict stays as it is. */
export async function applySaved(record: SavedInvestigation): Promise<Applied> {
  const goOn = `tracefix history continue ${record.id} --apply -- COMMAND`;
  const refuse = (why: string): TracefixError =>
    new TracefixError('history-not-applied', `${why} No file was changed.`, `To look for a fix again: ${goOn}`);
  const refusal = whyNotApplied(record);
  if (refusal) throw refuse(refusal);
  const project = { root: record.root, overlay: new Map<string, null>() };
  if (await appliedPatch(record, project)) return { files: [], note: 'The fix is in your files already.' };
  const patch = await savedPatch(record, project);
  if (!patch) throw refuse('The saved fix no longer fits your files.');

  const isStale = (await standingOf(record)) === 'stale';
  await (await import('../../patch/apply')).applyPatch(project, patch);
  // The files have the last word on a record's standing, so nothing is lost if this cannot be stored.
  await writeRecord({ ...record, standing: 'accepted' }).catch(() => undefined);
  const notes = [
    record.outcome !== 'verified' && record.reason,
    isStale && 'These files have changed since the verdict. To check them as they are now: tracefix verify -- COMMAND',
  ];
  return { files: patch.changes.map(({ path }) => path), note: notes.filter(Boolean).join('\n') || undefined };
}
