import { headline, type Failure, type Recording } from '../failures';
import type { BareRequest, Fixer, Proposal } from '../fixers/fixer';
import { evidenceBudget } from '../fixers/model/budget';
import { rulesFixer } from '../fixers/rules';
import { TracefixError, describeError } from '../system/errors';
import { limits } from '../system/limits';
import { isRepeat, type Attempt, type Sighting } from './attempt';
import { Attempts } from './attempts';
import type { Result } from './events';
import { startRulesEarly } from './head-start';
import type { Judge } from './judge';
import { primaryFailure } from './primary-failure';
import { recordValues } from './record-values';
import type { InvestigationRequest } from './request';
import { setScene, type Scene, type Situation } from './scene';
import type { Session } from './session';
import { summarize } from './summary';

/** Gives the fixers their turns at a failure, and at those behind it. */
export class FixerTurns {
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
      while (failure) {
        if (this.seen.length === limits.failuresPerPatch) throw tooManyFailures();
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
    const patch = attempts.kept?.patch;
    const recording = recordValues(this.judge, failure, patch, session);
    const scene = setScene(request, { failure, patch });
    // Its error is reported in the fixers' turn, which comes after the run.
    scene.catch(() => undefined);
    const fixWith = async (rules: Fixer<BareRequest>): Promise<Attempt | undefined> =>
      this.tryFixers({ failure, patch, recording: await recording }, scene, rules);
    if (session.ports.rulesInWorker) {
      const [{ workerRulesFixer }] = await Promise.all([import('./rules-in-worker'), recording]);
      return fixWith(workerRulesFixer);
    }
    if (request.proposal ?? request.revisions?.length) return fixWith(rulesFixer);
    const early = startRulesEarly(scene, recording, this.judge, session);
    try {
      return await fixWith(early);
    } finally {
      await early.close();
    }
  }

  private async tryFixers(
    situation: Situation,
    scene: Promise<Scene>,
    rules: Fixer<BareRequest>,
  ): Promise<Attempt | undefined> {
    const { request, session, attempts } = this;
    const { recipe, proposal, revisions = [] } = request;
    const { failure, patch } = situation;
    if (!patch && situation.recording) {
      this.recording = situation.recording;
      session.emit({ kind: 'recorded', recording: situation.recording });
    }
    const { evidenceOnDemand } = session.ports;
    if (!evidenceOnDemand) await this.showEvidence(situation);
    const fixRequest = { ...(await scene), recording: situation.recording, emit: session.emit };
    const given = proposal && !patch ? await attempts.tryFixer(fixerOf(proposal), fixRequest) : undefined;
    if (given) return given;
    // A note answers an earlier proposal, and only a model can read it.
    if (revisions.length === 0 || patch || !session.model) {
      const attempt = await attempts.tryFixer(rules, fixRequest);
      if (attempt) return attempt;
      // A model's turn starts with its own.
      if (evidenceOnDemand && !session.model) await this.showEvidence(situation);
      const { diagnoseEnvironment } = await import('../fixers/rules/environment/diagnose');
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

  private async showEvidence(situation: Situation): Promise<void> {
    const { prepareRequest } = await import('./fix-request');
    await prepareRequest(this.request, situation, this.session, { tokenBudget: evidenceBudget(Infinity) });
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
