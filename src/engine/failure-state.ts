import type { Failure, Recording } from '../failures';
import type { FixRequest } from '../fixers/fixer';
import type { Patch } from '../patch';
import { withPatch } from '../patch/changes';
import { findPlace } from './place';
import type { InvestigationRequest } from './api/request';

/** One failure of an investigation: the first, or one that `patch` has uncovered. */
export interface FailureState {
  readonly failure: Failure;
  readonly patch?: Patch;
  readonly recording?: Recording;
}

export type Scene = Pick<FixRequest, 'project' | 'failure' | 'place'>;

/** The code as it stands at this failure, and the failure's line in it. */
export async function setScene(request: InvestigationRequest, { failure, patch }: FailureState): Promise<Scene> {
  const project = patch ? withPatch(request.project, patch) : request.project;
  const cwd = request.cwd ?? request.recipe?.cwd;
  const place = (patch ? undefined : request.place) ?? (await findPlace(project, failure, cwd));
  return { project, failure, place };
}
