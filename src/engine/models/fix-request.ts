import { gatherEvidence, type EvidenceRequest } from '../../context/gather';
import { runtimeValuesOf } from '../../debugger/recordings';
import type { FixRequest } from '../../fixers/fixer';
import { describeCommand } from '../../system/recipe';
import { showAttachments } from '../attachments';
import type { InvestigationRequest } from '../request';
import { locate, type FailureState } from '../failure-state';
import type { InvestigationContext } from '../context';

/** Gathers what a fixer is given. */
export async function prepareRequest(
  request: InvestigationRequest,
  { failure, patch, recording }: FailureState,
  { redactor, emit, signal }: InvestigationContext,
  selection: Pick<EvidenceRequest, 'tokenBudget' | 'suspects'>,
): Promise<FixRequest> {
  const { project, place } = await locate(request, { failure, patch });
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
  const { notes: background, images } = await showAttachments(request.attachments, redactor);
  return { project, failure, place, recording, evidence, revisions, background, images, emit };
}
