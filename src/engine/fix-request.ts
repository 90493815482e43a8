import { gatherEvidence, type EvidenceRequest } from '../context/gather';
import { runtimeValuesOf } from '../debugger/replay';
import type { Failure, Recording } from '../failures';
import type { FixRequest } from '../fixers/fixer';
import type { Patch } from '../patch';
import { withPatch } from '../patch/changes';
import { describeCommand } from '../system/recipe';
import { showAttachments } from './attachments';
import { findPlace } from './place';
import type { InvestigationRequest } from './request';
import type { Session } from './session';

/** One failure of an investigation: the first, or one that `patch` has uncovered. */
export interface Situation {
  readonly failure: Failure;
  readonly patch?: Patch;
  readonly recording?: Recording;
}

export type Scene = Pick<FixRequest, 'project' | 'failure' | 'place'>;

/** The code as it stands at this failure, and the failure's line in it. */
export async function setScene(request: InvestigationRequest, { failure, patch }: Situation): Promise<Scene> {
  const project = patch ? withPatch(request.project, patch) : request.project;
  const cwd = request.cwd ?? request.recipe?.cwd;
  const place = (patch ? undefined : request.place) ?? (await findPlace(project, failure, cwd));
  return { project, failure, place };
}

/** Gathers what a fixer is given. */
export async function prepareRequest(
  request: InvestigationRequest,
  { failure, patch, recording }: Situation,
  { redactor, emit, signal }: Session,
  selection: Pick<EvidenceRequest, 'tokenBudget' | 'suspects'>,
): Promise<FixRequest> {
  const { project, place } = await setScene(request, { failure, patch });
  const cwd = request.cwd ?? request.recipe?.cwd;
  const command = request.recipe ? describeCommand(request.recipe.command) : undefined;
  // A paused program's values are those of the user's own run, which the copy's only stand in for.
  const paused = patch ? [] : (request.values ?? []);
  const values = paused.length === 0 && recording ? runtimeValuesOf(recording) : paused;
  const evidence = await gatherEvidence(
    { project, failure, cwd, place: place ?? undefined, values, command, redactor, ...selection },
    signal,
  );
  emit({ kind: 'evidence', evidence });
  // The user's own words still count once the command's output has replaced them.
  const described = request.origin === 'description' && failure !== request.failure;
  const revisions = [...(described ? [{ note: request.failure.text, diff: null }] : []), ...(request.revisions ?? [])];
  const { notes: background, images } = showAttachments(request.attachments, redactor);
  return { project, failure, place, recording, evidence, revisions, background, images, emit };
}
