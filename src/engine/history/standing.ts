import { stat } from 'node:fs/promises';
import path from 'node:path';
import { formatPatch, parsePatch, reversePatch as reverseDiff } from 'diff';
import type { Patch } from '../../patch';
import { reversePatch } from '../../patch/changes';
import type { Standing } from '../../protocol/wording';
import type { Project } from '../../system/project';
import { countRedactionMarkers } from '../../system/secrets/marker';
import type { SavedInvestigation } from './record';
import { savedPatch } from './resume';

/** A record's patch, if the project holds it already. */
export async function appliedPatch(record: SavedInvestigation, project: Project): Promise<Patch | null> {
  if (!record.diff) return null;
  const inverse = await savedPatch({ ...record, diff: formatPatch(reverseDiff(parsePatch(record.diff))) }, project);
  // The inverse of a removal at a file's end fits whether or not the lines are gone.
  const pending = inverse && (await savedPatch(record, project));
  return inverse && !(pending && isRemoval(pending)) ? reversePatch(inverse) : null;
}

function isRemoval({ changes }: Patch): boolean {
  return changes.every(({ before, after }) => (after?.length ?? 0) < (before?.length ?? 0));
}

/** What has become of a record's patch. The files have the last word, since they change while nobody is watching. */
export async function standingOf(record: SavedInvestigation): Promise<Standing | undefined> {
  const { root, diff, standing = 'undecided', updatedAt } = record;
  if (!diff) return undefined;
  if (countRedactionMarkers(diff) > 0) return standing;
  const project = { root, overlay: new Map() };
  if (await appliedPatch(record, project)) return 'accepted';
  if (standing === 'rejected') return standing;
  const patch = await savedPatch(record, project);
  if (!patch) return standing === 'accepted' ? standing : 'stale';
  const files = await Promise.all(patch.changes.map((change) => stat(path.join(root, change.path)).catch(() => null)));
  const wasEdited = files.some((file) => file && Math.floor(file.mtimeMs) > Date.parse(updatedAt));
  return wasEdited || standing === 'stale' ? 'stale' : 'undecided';
}
