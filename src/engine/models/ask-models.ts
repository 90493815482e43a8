import type { Fixer, FixRequest } from '../../fixers/fixer';
import { createInvestigator } from '../../fixers/investigator/investigator';
import { askSecondOpinion, createExpertFixer } from '../../fixers/investigator/second-opinion';
import { evidenceBudget } from '../../fixers/model/budget';
import { createModelFixer } from '../../fixers/model/model-fixer';
import { choicesNote } from '../../fixers/model/notes';
import { TracefixError } from '../../system/errors';
import { neverRan, wasRefused } from '../../verify/verdict';
import type { Attempt } from '../attempt';
import type { Repair } from '../repair';
import { changeNotes } from './change-notes';
import { prepareRequest } from './fix-request';
import { createInvestigatorAccess } from './investigator-access';
import type { ModelGate } from './model-gate';
import { findSuspects } from './suspects';

/** The loop's turn for one fixer, which gives the attempt that settles the failure. */
type TryFixer = (fixer: Fixer, request: FixRequest, standing?: Attempt) => Promise<Attempt | undefined>;

/** After these, another model may still get somewhere. */
const deadEnds = /^(over-budget|model-(repeated|no-change|bad-edit|bad-reply|reply-cut|server|stream-cut))$/;

/** The plain pass, the investigator and the expert, or a pack in their place, until a patch gets past the failure. */
export async function askModels(repair: Repair, model: ModelGate, tryFixer: TryFixer): Promise<Attempt | undefined> {
  const { redactor, timeline, expert, ports, meter } = repair.context;
  const request = await prepareForModel(repair, model);
  const { pack, askUser } = ports;
  if (pack) {
    const { createPackFixer } = await import('../../fixers/packs/pack-fixer');
    const mostStages = 2 * meter.budget.modelCalls;
    return tryFixer(createPackFixer({ pack, model, redactor, timeline, askUser, mostStages }), request);
  }
  let attempt: Attempt | undefined;
  const isAnswered = (): boolean => Boolean(attempt ?? repair.unpatched?.userAction);
  try {
    if (wantsPlainPass(repair)) {
      attempt = await tryFixer(createModelFixer(model, redactor), request);
      // Nothing measured stands behind such a patch, so it is short of certain.
      const isUnproved = attempt?.verdict.outcome === 'unverified' && !attempt.verdict.laterFailure;
      if (isUnproved) return await askExpert(repair, request, attempt, tryFixer);
      if (isAnswered()) return attempt;
    }
    const access = createInvestigatorAccess(repair);
    const callsLeft = (): number => model.callsLeft;
    attempt = await tryFixer(createInvestigator({ model, redactor, timeline, access, callsLeft }), request);
    if (timeline.belief.confidence === 'certain' && isAnswered()) return attempt;
  } catch (error) {
    if (!expert || !(error instanceof TracefixError) || !deadEnds.test(error.code)) throw error;
    repair.setProblem(error);
  }
  return askExpert(repair, request, attempt, tryFixer);
}

/** A continued investigation is past it, and a description alone gives it too little to go on. */
function wantsPlainPass({ request, state }: Repair): boolean {
  const isContinued = Boolean(request.steps?.length) && !state.patch;
  const hasOnlyWords = request.origin === 'description' && state.failure === request.failure;
  return !isContinued && !hasOnlyWords;
}

/** An expert that cannot answer takes nothing from the attempt that stands. */
async function askExpert(
  repair: Repair,
  request: FixRequest,
  standing: Attempt | undefined,
  tryFixer: TryFixer,
): Promise<Attempt | undefined> {
  const { expert, redactor, timeline, signal } = repair.context;
  if (!expert || (standing && (neverRan(standing.verdict) || wasRefused(standing.verdict)))) return standing;
  const parts = { expert, redactor, timeline };
  try {
    if (standing?.verdict.outcome === 'verified') {
      const { diagnosis } = await askSecondOpinion(parts, request, { wordsOnly: true }, signal);
      return repair.addAdvice(standing, diagnosis);
    }
    const experts = await tryFixer(createExpertFixer(parts), request, standing);
    if (experts) repair.setProblem(undefined);
    return experts ?? standing;
  } catch (error) {
    if (!standing || signal.aborted || !(error instanceof TracefixError)) throw error;
    repair.setProblem(error);
    return standing;
  }
}

async function prepareForModel(repair: Repair, model: ModelGate): Promise<FixRequest> {
  const { request, context, state } = repair;
  const tokenBudget = evidenceBudget(await model.contextTokens(context.signal));
  const suspects = await findSuspects(repair);
  const prepared = await prepareRequest(request, state, context, { tokenBudget, suspects });
  const candidates = choicesNote(repair.unpatched, repair.choices, context.redactor);
  return { ...prepared, background: [...candidates, ...changeNotes(repair.changes), ...(prepared.background ?? [])] };
}
