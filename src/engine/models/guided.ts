import { makeFailure, parseFailures, type Failure } from '../../failures';
import { askSecondOpinion, type Opinion } from '../../fixers/investigator/second-opinion';
import type { Confidence } from '../../protocol/steps';
import type { Timeline } from '../../fixers/investigator/timeline';
import { placesOf } from '../../fixers/investigator/tools/reasoning';
import { evidenceBudget } from '../../fixers/model/budget';
import { assertExpected, TracefixError } from '../../system/errors';
import type { Project } from '../../system/project';
import type { Attachment } from '../attachments';
import type { Budget } from '../budget';
import { emptyResult, problemOf, type Problem } from '../events';
import { prepareRequest } from './fix-request';
import type { SavedInvestigation } from '../history/record';
import { saveInvestigation } from '../history/save';
import { loadInvestigation } from '../history/store';
import type { Ports } from '../ports';
import { primaryFailure } from '../../failures/primary-failure';
import { openContext, type InvestigationContext } from '../context';
import type { InvestigationRequest } from '../request';

/** One step of an investigation that another agent leads, and that Tracefix keeps. */
export interface GuidedStep {
  readonly project: Project;
  /** Where the paths of its files start. */
  readonly cwd?: string;
  /** The investigation to go on with. Without one, `step` describes the fault. */
  readonly id?: string;
  readonly step: string;
  readonly findings: string;
  readonly filesChecked?: readonly string[];
  readonly relevantFiles?: readonly string[];
  readonly methods?: readonly string[];
  readonly hypothesis?: string;
  readonly confidence?: Confidence;
  /** Counted as the caller counts: the nth step that it took and has not withdrawn. */
  readonly backtrackFrom?: number;
  /** Ask the expert, or else the model, after this step, unless confidence is certain. */
  readonly wantsOpinion: boolean;
  readonly attachments?: readonly Attachment[];
  readonly budget?: Partial<Budget>;
}

export interface GuidedProgress {
  /** Its `finding` steps are the caller's, with the relevant files; `action` steps hold the files checked. */
  readonly investigation: SavedInvestigation;
  readonly hypothesis?: string;
  readonly confidence: Confidence;
  readonly opinion?: Opinion;
  /** Why a wanted opinion could not be had. The step is saved all the same. */
  readonly problem?: Problem;
}

async function addSteps(timeline: Timeline, given: GuidedStep): Promise<void> {
  const { project, step, findings, hypothesis, confidence, methods, backtrackFrom } = given;
  if (backtrackFrom !== undefined) {
    const own = timeline.steps.filter(({ kind, withdrawn }) => kind === 'finding' && !withdrawn);
    const from = own[backtrackFrom - 1];
    const message = `There is no step ${backtrackFrom} to go back from: ${own.length} stand so far.`;
    if (!from) throw new TracefixError('unknown-step', message, 'Name a step that you have taken.');
    timeline.backtrack(from.number, step);
  }
  const places = await placesOf(given.relevantFiles ?? [], project, given.cwd);
  timeline.add({ kind: 'finding', title: step, detail: findings, places, methods, hypothesis, confidence });
  const checked = await placesOf(given.filesChecked ?? [], project, given.cwd);
  if (checked.length > 0) timeline.add({ kind: 'action', title: 'Checked files', detail: '', places: checked });
}

async function seekOpinion(
  request: InvestigationRequest,
  described: Failure,
  context: InvestigationContext,
): Promise<Pick<GuidedProgress, 'opinion' | 'problem'>> {
  const { model, expert = model, redactor, timeline, signal } = context;
  try {
    if (!expert) throw new TracefixError('no-model', 'No model is connected for a second opinion.', 'Connect one.');
    const tokenBudget = evidenceBudget(await expert.contextTokens(signal));
    // A trace from another machine must not keep the expert from reading the steps.
    const prepared = await prepareRequest(request, { failure: request.failure }, context, { tokenBudget }).catch(() =>
      prepareRequest(request, { failure: described }, context, { tokenBudget }),
    );
    return { opinion: await askSecondOpinion({ expert, redactor, timeline }, prepared, { wordsOnly: true }, signal) };
  } catch (error) {
    assertExpected(error, signal);
    return { problem: problemOf(error) };
  }
}

export async function guidedStep(given: GuidedStep, ports: Ports, signal: AbortSignal): Promise<GuidedProgress> {
  const { project, step, findings, attachments, budget } = given;
  const earlier = given.id === undefined ? undefined : await loadInvestigation(given.id);
  const context = await openContext({ project, steps: earlier?.steps, budget }, ports, signal);
  const { timeline, meter } = context;
  await addSteps(timeline, given);

  const described = makeFailure({ language: 'unknown', type: null, message: step, text: step });
  const printed = primaryFailure(parseFailures(`${step}\n${findings}`));
  const failure = earlier?.failure ?? printed ?? described;
  const origin = earlier?.origin ?? (printed ? 'output' : 'description');
  const request = { project, recipe: null, failure, origin, attachments };
  const { belief } = timeline;
  const { opinion, problem } =
    given.wantsOpinion && belief.confidence !== 'certain' ? await seekOpinion(request, described, context) : {};
  const diagnosis =
    opinion?.diagnosis ?? (belief.hypothesis ? { rootCause: belief.hypothesis, manualChecks: [] } : null);
  const result = {
    ...emptyResult('no-fix', 'Another agent led this investigation.'),
    diagnosis,
    steps: timeline.steps,
    usage: meter.usage,
  };
  const investigation = await saveInvestigation(request, result, { secrets: ports.secrets, earlier });
  return { investigation, ...belief, opinion, problem };
}
