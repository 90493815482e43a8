import { headline, type Failure, type Recording } from '../failures';
import type { Fixer, Proposal } from '../fixers/fixer';
import { evidenceBudget } from '../fixers/model/budget';
import { diagnoseEnvironment, rulesFixer } from '../fixers/rules';
import { TracefixError, describeError } from '../system/errors';
import { warmUpGrammar } from '../system/syntax';
import { isRepeat, type Attempt, type Sighting } from './attempt';
import { Attempts } from './attempts';
import type { Result } from './events';
import { prepareRequest } from './fix-request';
import type { Judge } from './judge';
import { primaryFailure } from './primary-failure';
import { recordValues } from './record-values';
import type { InvestigationRequest } from './request';
import { workerRulesFixer } from './rules-in-worker';
import type { Session } from './session';
import { summarize } from './summary';
import { settleTarget } from './target';

/** How many failures, one behind the other, a single patch may mend. */
const failuresPerInvestigation = 8;

/** Gives the fixers their turns at a failure, and at those behind it. */
export async function repair(request: InvestigationRequest, session: Session): Promise<Result> {
  const { ports, signal, emit } = session;
  emit({ kind: 'stage', stage: 'context' });
  const { failure, judge } = await settleTarget(request, request.failure, request.origin ?? 'output', ports, signal);
  try {
    return await new Repair(request, session, judge).run(failure ?? request.failure);
  } finally {
    await judge.dispose();
  }
}

class Repair {
  private readonly attempts: Attempts;
  private readonly seen: Sighting[] = [];
  private recording: Recording | undefined;
  private problem: TracefixError | undefined;

  constructor(
    private readonly request: InvestigationRequest,
    private readonly session: Session,
    private readonly judge: Judge,
  ) {
    this.attempts = new Attempts(judge, session);
  }

  async run(first: Failure): Promise<Result> {
    const { attempts, session } = this;
    try {
      let failure: Failure | undefined = first;
      while (failure && this.seen.length < failuresPerInvestigation) {
        if (attempts.kept) session.emit({ kind: 'progress', message: `Going on to ${headline(failure)}` });
        this.seen.push({ failure, patch: attempts.kept?.patch });
        const attempt = await this.mend(failure);
        failure = attempt && this.nextFailure(attempt);
      }
    } catch (error) {
      session.signal.throwIfAborted();
      if (!(error instanceof TracefixError)) throw error;
      this.report(error);
    }
    const { best, unpatched, choices } = attempts;
    const hadModel = session.model !== undefined;
    const result = summarize({ failure: first, best, unpatched, choices, hadModel, problem: this.problem });
    return { ...result, recording: this.recording };
  }

  private report(problem: TracefixError | undefined): void {
    this.problem = problem;
    if (problem) this.session.emit({ kind: 'progress', message: describeError(problem) });
  }

  /** Tries the fixers, cheapest first, until a patch gets past the failure. */
  private async mend(failure: Failure): Promise<Attempt | undefined> {
    const { request, session, attempts } = this;
    const { recipe, proposal, revisions = [] } = request;
    const patch = attempts.kept?.patch;
    if (recipe && failure.location) setTimeout(warmUpGrammar, 0, failure.location.file);
    const situation = { failure, patch, recording: await recordValues(this.judge, failure, patch, session) };
    if (!patch && situation.recording) {
      this.recording = situation.recording;
      session.emit({ kind: 'recorded', recording: situation.recording });
    }
    const fixRequest = await prepareRequest(request, situation, session, { tokenBudget: evidenceBudget(Infinity) });
    const given = proposal && !patch ? await attempts.tryFixer(fixerOf(proposal), fixRequest) : undefined;
    if (given) return given;
    // A note answers an earlier proposal, and only a model can read it.
    if (revisions.length === 0 || patch || !session.model) {
      const attempt = await attempts.tryFixer(session.ports.rulesInWorker ? workerRulesFixer : rulesFixer, fixRequest);
      if (attempt) return attempt;
      const environment = await diagnoseEnvironment({
        project: fixRequest.project,
        failure,
        recipe: recipe ?? undefined,
      });
      if (environment) return void attempts.explain(environment);
    }
    if (!session.model) return undefined;
    const { askModels } = await import('./ask-models');
    const setProblem = (problem: TracefixError | undefined): void => this.report(problem);
    return askModels({ request, session, attempts, judge: this.judge, model: session.model, situation, setProblem });
  }

  private nextFailure(attempt: Attempt): Failure | undefined {
    const { outcome, laterFailure, after } = attempt.verdict;
    const others = outcome === 'verified' && this.request.fixAll ? (after?.failures ?? []) : [];
    const next = laterFailure ?? primaryFailure(others);
    if (!next) return undefined;
    const sighting = { failure: next, patch: attempt.patch };
    if (this.seen.some((earlier) => isRepeat(earlier, sighting, this.request.project.root))) return undefined;
    this.attempts.keep(attempt);
    return next;
  }
}

function fixerOf(proposal: Proposal): Fixer {
  return {
    name: 'earlier proposal',
    async *propose() {
      yield await Promise.resolve(proposal);
    },
  };
}
