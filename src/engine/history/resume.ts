import type { Patch } from '../../patch';
import { orNothing } from '../../system/errors';
import type { Project } from '../../system/project';
import { countRedactionMarkers } from '../../system/secrets/marker';
import type { InvestigationRequest } from '../request';
import type { SavedInvestigation } from './record';

/** A record's patch against the project as it is now. Null if it has none, quotes a secret or no longer applies. */
export async function savedPatch({ diff }: SavedInvestigation, project: Project): Promise<Patch | null> {
  if (!diff || countRedactionMarkers(diff) > 0) return null;
  const { patchFromDiff } = await import('../../patch/from-diff');
  return (await orNothing(patchFromDiff(project, diff))) ?? null;
}

/** The part of a request that goes on from a record. The host adds the project and, with permission, a recipe. */
export function continuation(
  { failure, origin, cwd, steps, diff, conversation, introducedBy }: SavedInvestigation,
  note?: string,
): Pick<InvestigationRequest, 'failure' | 'origin' | 'cwd' | 'steps' | 'revisions' | 'introducedBy'> {
  const asked = conversation.map(({ question }) => ({ note: question, diff: null }));
  const revision = note ? { revisions: [...asked, { note, diff }], introducedBy } : { revisions: [] };
  return { failure, origin, cwd: cwd ?? undefined, steps, ...revision };
}
