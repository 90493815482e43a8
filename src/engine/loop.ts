import type { Failure } from '../failures';
import type { BareRequest, Fixer, Proposal } from '../fixers/fixer';
import { assertExpected, TracefixError } from '../system/errors';
import { settleGoal } from '../verify/settle-goal';
import { isRejected } from '../verify/verdict';
import type { Verifier } from '../verify/verifier';
import type { Result } from './events';
import type { InvestigationRequest } from './request';
import { better, type Attempt } from './attempt';
import type { InvestigationContext } from './context';
import { observe, showEvidence } from './observe';
import { Repair } from './repair';
import { summarize } from './summary';

/** Fixes a failure, then each one that lay behind it, and gives the best attempt. */
export async function runLoop(
  request: InvestigationRequest,
  context: InvestigationContext,
  verifier: Verifier,
): Promise<Result> {
  context.emit({ kind: 'stage', stage: 'context' });
  const { goal, printed: first = request.failure } = await settleGoal(verifier, request, context.signal);
  const repair = new Repair(request, context, verifier, goal, first);
  try {
    let failure: Failure | undefined = first;
    while (failure) {
      const attempt = await fixFailure(repair);
      failure = attempt && repair.goOnFrom(attempt);
    }
  } catch (error) {
    context.signal.throwIfAborted();
    assertExpected(error);
    repair.setProblem(error);
  }
  return summarize(repair);
}

/** Tries the fixers, cheapest first, until a patch gets past the current failure. */
async function fixFailure(repair: Repair): Promise<Attempt | undefined> {
  const { proposal, revisions = [], recipe } = repair.request;
  const { model, ports } = repair.context;
  const seen = await observe(repair);
  if (!ports.evidenceOnDemand) await showEvidence(repair);

  const given = proposal && !repair.kept ? await tryFixer(repair, fixerOf(proposal), seen) : undefined;
  if (given) return given;

  // A note answers an earlier proposal, and only a model can read it.
  const isForModel = model && revisions.length > 0 && !repair.kept;
  if (isForModel) await searchHistory(repair);
  else {
    const byRules = await tryRules(repair, seen);
    if (byRules) return byRules;
    if (ports.evidenceOnDemand && !model) await showEvidence(repair);

    const { diagnoseEnvironment } = await import('../fixers/rules/environment/diagnose');
    const advice = await diagnoseEnvironment({ ...seen, recipe }, repair.context.signal);
    if (advice) return void repair.explain(advice);
  }

  if (!model) return undefined;
  const { askModels } = await import('./models/ask-models');
  return askModels(repair, model, (fixer, request, standing) => tryFixer(repair, fixer, request, standing));
}

/** Unless the rules are sure of a fix, they get a second turn with the change that broke the command. */
async function tryRules(repair: Repair, seen: BareRequest): Promise<Attempt | undefined> {
  const { rulesFixer: rules } = await import('../fixers/rules');
  const first = await tryFixer(repair, rules, seen);
  if (first && !first.diagnosis.isGuess) return first;
  await searchHistory(repair);
  const { brokenBy } = repair.changes;
  const second = brokenBy && (await tryFixer(repair, rules, { ...seen, brokenBy }, first));
  return second ? better(first, second) : first;
}

/** Only the first failure is one that the user's project shows. */
async function searchHistory(repair: Repair): Promise<void> {
  if (!repair.kept) repair.changes = await (await import('./what-changed')).findWhatChanged(repair);
}

/**
 * Verifies a fixer's proposals, and resumes it with each verdict that rejects one. Undefined means that the next fixer
 * should have a turn. A fixer that offers the `standing` patch again, or none, agrees with it.
 */
async function tryFixer<Request extends BareRequest>(
  repair: Repair,
  fixer: Fixer<Request>,
  request: Request,
  standing?: Attempt,
): Promise<Attempt | undefined> {
  const { signal, meter } = repair.context;
  const proposals = fixer.propose({ ...request, emit: repair.emitForFixer }, signal);
  /** A patch that running the code has cast doubt on. It earns one more try, and stands if nothing better comes. */
  let doubted: Attempt | undefined;
  try {
    let next = await proposals.next();
    for (let tried = 1; !next.done; tried++) {
      const { diagnosis, patch, choices, suggestedCalls } = next.value;
      if (doubted && repair.agrees(patch, doubted)) break;
      if (standing && repair.agrees(patch, standing)) return repair.addAdvice(standing, diagnosis);
      if (choices) repair.offer(choices);
      if (!patch) return void repair.explain(diagnosis);
      const proposed = repair.propose(patch, diagnosis, fixer.name);
      const goal = { ...repair.goal, isExact: repair.isByRulesAlone, suggestedCalls };
      const verdict = await repair.verifier.verify(proposed.patch, goal, signal);
      const attempt = repair.record({ ...proposed, verdict });
      if (verdict.hasBehaviourDoubt && !doubted) doubted = attempt;
      else if (!isRejected(verdict)) return attempt;
      if (tried >= meter.budget.attempts) break;
      next = await proposals.next(verdict);
    }
    return doubted;
  } catch (error) {
    if (!doubted || signal.aborted || !(error instanceof TracefixError)) throw error;
    return doubted;
  } finally {
    await proposals.return();
  }
}

function fixerOf(proposal: Proposal): Fixer<BareRequest> {
  return {
    name: 'earlier proposal',
    async *propose() {
      yield await Promise.resolve(proposal);
    },
  };
}
