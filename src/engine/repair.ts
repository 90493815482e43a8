import { headline, type Failure, type Recording } from '../failures';
import type { Fixer, FixRequest, Proposal } from '../fixers/fixer';
import { createInvestigator } from '../fixers/investigator/investigator';
import { askSecondOpinion, createExpertFixer } from '../fixers/investigator/second-opinion';
import { createModelFixer, evidenceBudget } from '../fixers/model';
import { choicesNote } from '../fixers/model/notes';
import { diagnoseEnvironment, rulesFixer } from '../fixers/rules';
import { TracefixError, describeError } from '../system/errors';
import { isAmong, type Attempt } from './attempt';
import { Attempts } from './attempts';
import type { Result } from './events';
import { prepareRequest, type Situation } from './fix-request';
import type { Judge } from './judge';
import type { ModelGate } from './model-gate';
import { primaryFailure } from './primary-failure';
import { recordValues } from './record-values';
import type { InvestigationRequest } from './request';
import type { Session } from './session';
import { summarize } from './summary';
import { findSuspects } from './suspects';
import { settleTarget } from './target';
import { createWorkbench } from './workbench';

/** How many failures, one behind the other, a single patch may mend. */
const failuresPerInvestigation = 8;
/** After these, another model may still get somewhere. */
const deadEnds = /^(over-budget|model-(repeated|no-change|bad-edit|bad-reply|reply-cut))$/;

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
  private readonly seen: Failure[] = [];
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
        this.seen.push(failure);
        const attempt = await this.mend(failure);
        failure = attempt && this.nextFailure(attempt);
      }
    } catch (error) {
      this.report(error);
    }
    const { best, unpatched, choices } = attempts;
    const hadModel = session.model !== undefined;
    const result = summarize({ failure: first, best, unpatched, choices, hadModel, problem: this.problem });
    return { ...result, recording: this.recording };
  }

  private report(error: unknown): void {
    this.session.signal.throwIfAborted();
    if (!(error instanceof TracefixError)) throw error;
    this.problem = error;
    this.session.emit({ kind: 'progress', message: describeError(error) });
  }

  /** Tries the fixers, cheapest first, until a patch gets past the failure. */
  private async mend(failure: Failure): Promise<Attempt | undefined> {
    const { request, session, attempts } = this;
    const { recipe, proposal, revisions = [] } = request;
    const patch = attempts.kept?.patch;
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
      const attempt = await attempts.tryFixer(rulesFixer, fixRequest);
      if (attempt) return attempt;
      const environment = await diagnoseEnvironment({
        project: fixRequest.project,
        failure,
        recipe: recipe ?? undefined,
      });
      if (environment) return void attempts.explain(environment);
    }
    return session.model && this.askModels(session.model, situation);
  }

  private async askModels(model: ModelGate, situation: Situation): Promise<Attempt | undefined> {
    const { request, session, attempts, judge } = this;
    const { redactor, timeline, expert } = session;
    const fixRequest = await this.prepareForModel(model, situation);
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
      this.report(error);
    }
    if (!expert) return attempt;
    const parts = { expert, redactor, timeline };
    if (attempt?.verdict.outcome === 'verified') {
      const { diagnosis } = await askSecondOpinion(parts, fixRequest, { wordsOnly: true }, session.signal);
      return attempts.addAdvice(attempt, diagnosis);
    }
    const experts = await attempts.tryFixer(createExpertFixer(parts), fixRequest, attempt);
    if (experts) this.problem = undefined;
    return experts ?? attempt;
  }

  private async prepareForModel(model: ModelGate, situation: Situation): Promise<FixRequest> {
    const { request, session, judge, attempts } = this;
    const { signal, emit, redactor } = session;
    const { failure, patch } = situation;
    const tokenBudget = evidenceBudget(await model.contextTokens(signal));
    const project = attempts.projectAfterKept(request.project);
    const description = request.origin === 'description' ? request.failure.text : undefined;
    const cwd = request.cwd ?? request.recipe?.cwd;
    const suspects = await findSuspects(
      { project, failure, judge, cwd, patch, suite: request.suite, description, emit },
      signal,
    );
    const prepared = await prepareRequest(request, situation, session, { tokenBudget, suspects });
    const candidates = choicesNote(attempts.unpatched, attempts.choices, redactor);
    return { ...prepared, background: [...candidates, ...(prepared.background ?? [])] };
  }

  private nextFailure(attempt: Attempt): Failure | undefined {
    const { outcome, laterFailure, after } = attempt.verdict;
    const others = outcome === 'verified' && this.request.fixAll ? (after?.failures ?? []) : [];
    const next = laterFailure ?? primaryFailure(others);
    if (!next || isAmong(next, this.seen)) return undefined;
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
