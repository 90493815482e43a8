import type { FixRequest } from '../fixers/fixer';
import { createInvestigator } from '../fixers/investigator/investigator';
import { askSecondOpinion, createExpertFixer } from '../fixers/investigator/second-opinion';
import { createModelFixer, evidenceBudget } from '../fixers/model';
import { choicesNote } from '../fixers/model/notes';
import { TracefixError } from '../system/errors';
import type { Attempt } from './attempt';
import type { Attempts } from './attempts';
import { prepareRequest } from './fix-request';
import type { Judge } from './judge';
import type { ModelGate } from './model-gate';
import type { InvestigationRequest } from './request';
import type { Situation } from './scene';
import type { Session } from './session';
import { findSuspects } from './suspects';
import { createWorkbench } from './workbench';

export interface ModelsTurn {
  readonly request: InvestigationRequest;
  readonly situation: Situation;
  readonly session: Session;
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
  const { request, session, attempts, judge, model, situation, setProblem } = turn;
  const { redactor, timeline, expert } = session;
  const fixRequest = await prepareForModel(turn);
  const { pack, askUser } = session.ports;
  if (pack) {
    const { createPackFixer } = await import('../fixers/packs/pack-fixer');
    const mostStages = 2 * session.meter.budget.modelCalls;
    return attempts.tryFixer(createPackFixer({ pack, model, redactor, timeline, askUser, mostStages }), fixRequest);
  }
  const isContinued = Boolean(request.steps?.length) && !situation.patch;
  const hasOnlyWords = request.origin === 'description' && situation.failure === request.failure;
  let attempt: Attempt | undefined;
  try {
    if (!isContinued && !hasOnlyWords) {
      attempt = await attempts.tryFixer(createModelFixer(model, redactor), fixRequest);
      // Nothing measured stands behind such a patch, so it is short of certain.
      const isUnproved = attempt?.verdict.outcome === 'unverified' && !attempt.verdict.laterFailure;
      if (isUnproved) return await askExpert(turn, fixRequest, attempt);
      if (attempt ?? attempts.unpatched?.userAction) return attempt;
    }
    const workbench = createWorkbench(request, situation, judge, session);
    const callsLeft = (): number => model.callsLeft;
    attempt = await attempts.tryFixer(
      createInvestigator({ model, redactor, timeline, workbench, callsLeft }),
      fixRequest,
    );
    if (timeline.belief.confidence === 'certain' && (attempt ?? attempts.unpatched?.userAction)) return attempt;
  } catch (error) {
    if (!expert || !(error instanceof TracefixError) || !deadEnds.test(error.code)) throw error;
    setProblem(error);
  }
  return askExpert(turn, fixRequest, attempt);
}

/** An expert that cannot answer takes nothing from the attempt that stands. */
async function askExpert(
  { session, attempts, setProblem }: ModelsTurn,
  fixRequest: FixRequest,
  standing: Attempt | undefined,
): Promise<Attempt | undefined> {
  const { expert, redactor, timeline, signal } = session;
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

async function prepareForModel({
  request,
  session,
  judge,
  attempts,
  model,
  situation,
}: ModelsTurn): Promise<FixRequest> {
  const { signal, emit, redactor } = session;
  const { failure, patch } = situation;
  const tokenBudget = evidenceBudget(await model.contextTokens(signal));
  const project = attempts.projectAfterKept(request.project);
  const description = request.origin === 'description' ? request.failure.text : undefined;
  const cwd = request.cwd ?? request.recipe?.cwd;
  const { isUntrusted } = session.ports;
  const suspects = await findSuspects(
    { project, failure, judge, cwd, patch, suite: request.suite, description, isUntrusted, emit },
    signal,
  );
  const prepared = await prepareRequest(request, situation, session, { tokenBudget, suspects });
  const candidates = choicesNote(attempts.unpatched, attempts.choices, redactor);
  return { ...prepared, background: [...candidates, ...(prepared.background ?? [])] };
}
