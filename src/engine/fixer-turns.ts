import { headline, type Failure, type Recording } from '../failures';
import type { BareRequest, Fixer, Proposal } from '../fixers/fixer';
import { evidenceBudget } from '../fixers/model/budget';
import { rulesFixer } from '../fixers/rules';
import { TracefixError, describeError } from '../system/errors';
import { limits } from '../system/limits';
import { isRepeat, type Attempt } from './attempt';
import { Attempts } from './attempts';
import type { Result } from './api/events';
import { startRulesEarly } from './head-start';
import type { Judge } from './judge';
import { primaryFailure } from '../failures/primary-failure';
import { recordValues } from './record-values';
import type { InvestigationRequest } from './api/request';
import { setScene, type Scene, type FailureState } from './failure-state';
import type { InvestigationContext } from './context';
import { summarize } from './summary';

/** Gives the fixers their turns at a failure, and at those behind it. */
export class FixerTurns {
  private readonly attempts: Attempts;
  private readonly seen: FailureState[] = [];
  private recording: Recording | undefined;
  private problem: TracefixError | undefined;

  constructor(
    private readonly request: InvestigationRequest,
    private readonly context: InvestigationContext,
    private readonly judge: Judge,
  ) {
    this.attempts = new Attempts(judge, context);
  }

  async run(first: Failure): Promise<Result> {
    const { attempts, context } = this;
    try {
      let failure: Failure | undefined = first;
      while (failure) {
        if (this.seen.length === limits.failuresPerPatch) throw tooManyFailures();
        if (attempts.kept) context.emit({ kind: 'progress', message: `Going on to ${headline(failure)}` });
        this.seen.push({ failure, patch: attempts.kept?.patch });
        const attempt = await this.mend(failure);
        failure = attempt && this.nextFailure(attempt);
      }
    } catch (error) {
      context.signal.throwIfAborted();
      if (!(error instanceof TracefixError)) throw error;
      this.report(error);
    }
    const { best, unpatched, choices } = attempts;
    const hadModel = context.model !== undefined;
    const result = summarize({ failure: first, best, unpatched, choices, hadModel, problem: this.problem });
    return { ...result, recording: this.recording };
  }

  private report(problem: TracefixError | undefined): void {
    this.problem = problem;
    if (problem) this.context.emit({ kind: 'progress', message: describeError(problem) });
  }

  /** Tries the fixers, cheapest first, until a patch gets past the failure. */
  private async mend(failure: Failure): Promise<Attempt | undefined> {
    const { request, context, attempts } = this;
    const patch = attempts.kept?.patch;
    const recording = recordValues(this.judge, failure, patch, context);
    const scene = setScene(request, { failure, patch });
    // Its error is reported in the fixers' turn, which comes after the run.
    scene.catch(() => undefined);
    const fixWith = async (rules: Fixer<BareRequest>): Promise<Attempt | undefined> =>
      this.tryFixers({ failure, patch, recording: await recording }, scene, rules);
    if (context.ports.rulesInWorker) {
      const [{ workerRulesFixer }] = await Promise.all([import('./rules-in-worker'), recording]);
      return fixWith(workerRulesFixer);
    }
    if (request.proposal ?? request.revisions?.length) return fixWith(rulesFixer);
    const early = startRulesEarly(scene, recording, this.judge, context);
    try {
      return await fixWith(early);
    } finally {
      await early.close();
    }
  }

  private async tryFixers(
    state: FailureState,
    scene: Promise<Scene>,
    rules: Fixer<BareRequest>,
  ): Promise<Attempt | undefined> {
    const { request, context, attempts } = this;
    const { recipe, proposal, revisions = [] } = request;
    const { failure, patch } = state;
    if (!patch && state.recording) {
      this.recording = state.recording;
      context.emit({ kind: 'recorded', recording: state.recording });
    }
    const { evidenceOnDemand } = context.ports;
    if (!evidenceOnDemand) await this.showEvidence(state);
    const fixRequest = { ...(await scene), recording: state.recording, emit: context.emit };
    const given = proposal && !patch ? await attempts.tryFixer(fixerOf(proposal), fixRequest) : undefined;
    if (given) return given;
    // A note answers an earlier proposal, and only a model can read it.
    if (revisions.length === 0 || patch || !context.model) {
      const attempt = await attempts.tryFixer(rules, fixRequest);
      if (attempt) return attempt;
      // A model's turn starts with its own.
      if (evidenceOnDemand && !context.model) await this.showEvidence(state);
      const { diagnoseEnvironment } = await import('../fixers/rules/environment/diagnose');
      const environment = await diagnoseEnvironment({
        project: fixRequest.project,
        failure,
        recipe: recipe ?? undefined,
      });
      if (environment) return void attempts.explain(environment);
    }
    if (!context.model) return undefined;
    const { askModels } = await import('./models/ask-models');
    const setProblem = (problem: TracefixError | undefined): void => this.report(problem);
    return askModels({ request, context, attempts, judge: this.judge, model: context.model, state, setProblem });
  }

  private async showEvidence(state: FailureState): Promise<void> {
    const { prepareRequest } = await import('./models/fix-request');
    await prepareRequest(this.request, state, this.context, { tokenBudget: evidenceBudget(Infinity) });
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

function tooManyFailures(): TracefixError {
  const message = `One patch mends at most ${limits.failuresPerPatch} failures, and there are more.`;
  return new TracefixError('too-many-failures', message, 'Apply it, then run Tracefix again.');
}

function fixerOf(proposal: Proposal): Fixer<BareRequest> {
  return {
    name: 'earlier proposal',
    async *propose() {
      yield await Promise.resolve(proposal);
    },
  };
}
