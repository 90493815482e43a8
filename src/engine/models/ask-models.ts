import type { FixRequest } from '../../fixers/fixer';
import { createInvestigator } from '../../fixers/investigator/investigator';
import { askSecondOpinion, createExpertFixer } from '../../fixers/investigator/second-opinion';
import { createModelFixer, evidenceBudget } from '../../fixers/model';
import { choicesNote } from '../../fixers/model/notes';
import { TracefixError } from '../../system/errors';
import type { Attempt } from '../attempt';
import type { Attempts } from '../attempts';
import { prepareRequest } from './fix-request';
import type { Judge } from '../judge';
import type { ModelGate } from './model-gate';
import type { InvestigationRequest } from '../api/request';
import type { FailureState } from '../failure-state';
import type { InvestigationContext } from '../context';
import { findSuspects } from './suspects';
import { createInvestigatorAccess } from './investigator-access';

export interface ModelsTurn {
  readonly request: InvestigationRequest;
  readonly state: FailureState;
  readonly context: InvestigationContext;
  readonly model: ModelGate;
  readonly judge: Judge;
  readonly attempts: Attempts;
  /** Tells of a dead end that the work goes on from, or withdraws it. */
  readonly setProblem: (problem: TracefixError | undefined) => void;
}

/** After these, another model may still get somewhere. */
const deadEnds = /^(over-budget|model-(repeated|no-change|bad-edit|bad-reply|reply-cut))$/;

/** The plain pass, the investigator and the expert, or a pack in their place, until a patch gets past the failure. */
export async function askModels(turn: ModelsTurn): Promise<Attempt | undefined> {
  const { request, context, attempts, judge, model, state, setProblem } = turn;
  const { redactor, timeline, expert } = context;
  const fixRequest = await prepareForModel(turn);
  const { pack, askUser } = context.ports;
  if (pack) {
    const { createPackFixer } = await import('../../fixers/packs/pack-fixer');
    const mostStages = 2 * context.meter.budget.modelCalls;
    return attempts.tryFixer(createPackFixer({ pack, model, redactor, timeline, askUser, mostStages }), fixRequest);
  }
  const isContinued = Boolean(request.steps?.length) && !state.patch;
  const hasOnlyWords = request.origin === 'description' && state.failure === request.failure;
  let attempt: Attempt | undefined;
  try {
    if (!isContinued && !hasOnlyWords) {
      attempt = await attempts.tryFixer(createModelFixer(model, redactor), fixRequest);
      // Nothing measured stands behind such a patch, so it is short of certain.
      const isUnproved = attempt?.verdict.outcome === 'unverified' && !attempt.verdict.laterFailure;
      if (isUnproved) return await askExpert(turn, fixRequest, attempt);
      if (attempt ?? attempts.unpatched?.userAction) return attempt;
    }
    const access = createInvestigatorAccess(request, state, judge, context);
    const callsLeft = (): number => model.callsLeft;
    attempt = await attempts.tryFixer(createInvestigator({ model, redactor, timeline, access, callsLeft }), fixRequest);
    if (timeline.belief.confidence === 'certain' && (attempt ?? attempts.unpatched?.userAction)) return attempt;
  } catch (error) {
    if (!expert || !(error instanceof TracefixError) || !deadEnds.test(error.code)) throw error;
    setProblem(error);
  }
  return askExpert(turn, fixRequest, attempt);
}

/** An expert that cannot answer takes nothing from the attempt that stands. */
async function askExpert(
  { context, attempts, setProblem }: ModelsTurn,
  fixRequest: FixRequest,
  standing: Attempt | undefined,
): Promise<Attempt | undefined> {
  const { expert, redactor, timeline, signal } = context;
  if (!expert) return standing;
  const parts = { expert, redactor, timeline };
  try {
    if (standing?.verdict.outcome === 'verified') {
      const { diagnosis } = await askSecondOpinion(parts, fixRequest, { wordsOnly: true }, signal);
      return attempts.addAdvice(standing, diagnosis);
    }
    const experts = await attempts.tryFixer(createExpertFixer(parts), fixRequest, standing);
    if (experts) setProblem(undefined);
    return experts ?? standing;
  } catch (error) {
    if (!standing || signal.aborted || !(error instanceof TracefixError)) throw error;
    setProblem(error);
    return standing;
  }
}

async function prepareForModel({ request, context, judge, attempts, model, state }: ModelsTurn): Promise<FixRequest> {
  const { signal, emit, redactor } = context;
  const { failure, patch } = state;
  const tokenBudget = evidenceBudget(await model.contextTokens(signal));
  const project = attempts.projectAfterKept(request.project);
  const description = request.origin === 'description' ? request.failure.text : undefined;
  const cwd = request.cwd ?? request.recipe?.cwd;
  const { isUntrusted } = context.ports;
  const suspects = await findSuspects(
    { project, failure, judge, cwd, patch, suite: request.suite, description, isUntrusted, emit },
    signal,
  );
  const prepared = await prepareRequest(request, state, context, { tokenBudget, suspects });
  const candidates = choicesNote(attempts.unpatched, attempts.choices, redactor);
  return { ...prepared, background: [...candidates, ...(prepared.background ?? [])] };
}
