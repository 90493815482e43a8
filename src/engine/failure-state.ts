import type { Recording } from '../failures';
import type { FixRequest } from '../fixers/fixer';
import { withPatch } from '../patch/changes';
import type { PrintedFailure } from '../verify/goal';
import { findPlace } from './place';
import type { InvestigationRequest } from './request';

/** One failure of an investigation: the first, or one that `patch` has uncovered. */
export interface FailureState extends PrintedFailure {
  readonly recording?: Recording;
}

/** The code as it stands at this failure, and the failure's line in it. */
export async function locate(
  request: InvestigationRequest,
  { failure, patch }: FailureState,
): Promise<Pick<FixRequest, 'project' | 'failure' | 'place'>> {
  const project = patch ? withPatch(request.project, patch) : request.project;
  const cwd = request.cwd ?? request.recipe?.cwd;
  const place = (patch ? undefined : request.place) ?? (await findPlace(project, failure, cwd));
  return { project, failure, place };
}
