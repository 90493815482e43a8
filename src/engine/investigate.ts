import { gatherEvidence } from '../context';
import { headline, type Failure, type RuntimeValue } from '../failures';
import type { Diagnosis, Fixer, FixRequest } from '../fixers/fixer';
import type { Step } from '../fixers/investigator/steps';
import { createModelFixer, evidenceBudget } from '../fixers/model';
import { diagnoseEnvironment, rulesFixer } from '../fixers/rules';
import { combinePatches, withPatch } from '../patch';
import { TracefixError, describeError } from '../system/errors';
import { limits } from '../system/limits';

import { describeCommand, type Recipe } from '../system/recipe';
import { createRedactor, type Redactor } from '../system/redaction';
import { better, isAmong, isMasked, joinDiagnoses, verdictFor, type Attempt } from './attempts';
import type { Attachment } from './attachments';
import type { Budget } from './budget';
import type { EngineEvent, Result } from './events';
import type { Judge, Trial } from './judge';
import { ModelGate } from './model-gate';
import { findPlace, type Place } from './place';
import type { Ports } from './ports';
import { primaryFailure } from './primary-failure';
import { summarize } from './summary';
import { settleTarget, type FailureOrigin } from './target';

export interface InvestigationRequest extends Trial {
  readonly failure: Failure;
  readonly origin?: FailureOrigin;
  /** Where relative paths in the failure start. The default is the recipe's folder. */
  readonly cwd?: string;
  /** The failure's line, where the host has settled it. */
  readonly place?: Place;
  readonly values?: readonly RuntimeValue[];
  /** The program's own variables, whose secrets must stay from the model even when nothing is run. */
  readonly env?: Readonly<Record<string, string | null>>;
  readonly revisions?: FixRequest['revisions'];
  readonly attachments?: readonly Attachment[];
  /** Write a regression test even though there is a command to rerun. */
  readonly wantsTest?: boolean;
  /** How to start the project's tests when there is no recipe. Absent where nothing may run. */
  readonly testEnvironment?: Pick<Recipe, 'env' | 'interpreter'>;
  readonly budget?: Partial<Budget>;
  /** The steps of an earlier investigation, to go on from. */
  readonly steps?: readonly Step[];
  /** After a verified fix, go on to the command's other failures. */
  readonly fixAll?: boolean;
}

/** How many failures, one behind the other, a single patch may mend. */
const failuresPerInvestigation = 8;

/** Finds the cause of a failure, proposes a patch and tries it on a copy. It changes no file of the project. */
export async function investigate(request: InvestigationRequest, ports: Ports, signal: AbortSignal): Promise<Result> {
  const given = Object.entries({ ...request.env, ...request.recipe?.env }).filter(([, value]) => value !== null);
  const env = { ...process.env, ...(Object.fromEntries(given) as Record<string, string>) };
  const redactor = await createRedactor({ root: request.project.root, env, secrets: [...(ports.secrets ?? [])] });
  ports.emit?.({ kind: 'stage', stage: 'context' });
  const { failure, judge } = await settleTarget(request, request.failure, request.origin ?? 'output', ports, signal);
  try {
    return await new Investigation(request, ports, judge, redactor, signal).run(failure ?? request.failure);
  } finally {
    await judge.dispose();
  }
}

class Investigation {
  private readonly gate: ModelGate | undefined;
  private readonly seen: Failure[] = [];
  /** The patch that removed every failure before the current one. */
  private kept: Attempt | undefined;
  private best: Attempt | undefined;
  /** The newest diagnosis of the current failure that no patch came with. */
  private unpatched: Diagnosis | undefined;

  constructor(
    private readonly request: InvestigationRequest,
    private readonly ports: Ports,
    private readonly judge: Judge,
    private readonly redactor: Redactor,
    private readonly signal: AbortSignal,
  ) {
    this.gate = ports.model ? new ModelGate(ports.model, redactor, this.emit) : undefined;
  }

  private readonly emit = (event: EngineEvent): void => {
    if (event.kind === 'diagnosed') this.unpatched = event.diagnosis;
    this.ports.emit?.(event);
  };

  async run(first: Failure): Promise<Result> {
    let problem: TracefixError | undefined;
    try {
      let failure: Failure | undefined = first;
      while (failure && this.seen.length < failuresPerInvestigation) {
        if (this.kept) this.emit({ kind: 'progress', message: `Going on to ${headline(failure)}` });
        this.seen.push(failure);
        failure = await this.mend(failure);
      }
    } catch (error) {
      this.signal.throwIfAborted();
      if (!(error instanceof TracefixError)) throw error;
      problem = error;
      this.emit({ kind: 'progress', message: describeError(error) });
    }
    return summarize({ failure: first, best: this.best, unpatched: this.unpatched, usage: this.gate?.usage, problem });
  }

  /** Tries the fixers, cheapest first. Gives the next failure when a patch got past this one. */
  private async mend(failure: Failure): Promise<Failure | undefined> {
    const { recipe, revisions = [] } = this.request;
    let fixRequest = await this.prepare(failure, evidenceBudget(Infinity));
    // A note answers an earlier proposal, and only a model can read it.
    if (revisions.length === 0 || this.kept || !this.gate) {
      const attempt = await this.tryFixer(rulesFixer, fixRequest);
      if (attempt) return this.nextFailure(attempt);
      const environment = await diagnoseEnvironment({
        project: fixRequest.project,
        failure,
        recipe: recipe ?? undefined,
      });
      if (environment) {
        this.emit({ kind: 'diagnosed', diagnosis: environment });
        return undefined;
      }
    }
    if (!this.gate) return undefined;
    const tokenBudget = evidenceBudget(await this.gate.contextTokens(this.signal));
    if (tokenBudget < evidenceBudget(Infinity)) fixRequest = await this.prepare(failure, tokenBudget);
    const attempt = await this.tryFixer(createModelFixer(this.gate, this.redactor), fixRequest);
    return attempt && this.nextFailure(attempt);
  }

  private async prepare(failure: Failure, tokenBudget: number): Promise<FixRequest> {
    const { request, kept, redactor } = this;
    const project = kept ? withPatch(request.project, kept.patch) : request.project;
    const cwd = request.cwd ?? request.recipe?.cwd;
    const place = (kept ? undefined : request.place) ?? (await findPlace(project, failure, cwd));
    const command = request.recipe ? describeCommand(request.recipe.command) : undefined;
    const values = kept ? [] : [...(request.values ?? [])];
    const evidence = await gatherEvidence(
      { project, failure, cwd, place: place ?? undefined, values, command, tokenBudget, redactor },
      this.signal,
    );
    this.emit({ kind: 'evidence', evidence });
    // The user's own words still count once the command's output has replaced them.
    const described = request.origin === 'description' && failure !== request.failure;
    const revisions = [
      ...(described ? [{ note: request.failure.text, diff: null }] : []),
      ...(request.revisions ?? []),
    ];
    return { project, failure, place, evidence, revisions, emit: this.emit };
  }

  /** Gives the attempt that settles the failure, or undefined when the next fixer should have a turn. */
  private async tryFixer(fixer: Fixer, fixRequest: FixRequest): Promise<Attempt | undefined> {
    const { kept } = this;
    const proposals = fixer.propose(fixRequest, this.signal);
    try {
      let step = await proposals.next();
      for (let tried = 1; !step.done; tried++) {
        const { diagnosis, patch: newest } = step.value;
        this.unpatched = newest ? undefined : diagnosis;
        if (!newest) return undefined;
        const patch = kept ? combinePatches(kept.patch, newest) : newest;
        const joined = joinDiagnoses(kept?.diagnosis, diagnosis);
        this.ports.emit?.({ kind: 'diagnosed', diagnosis: joined });
        this.emit({ kind: 'proposed', patch, fixer: fixer.name });
        const measured = await this.judge.verdictOn(patch, this.signal);
        const verdict = kept ? verdictFor(fixRequest.failure, measured) : measured;
        this.emit({ kind: 'judged', verdict });
        const attempt = { patch, diagnosis: joined, verdict };
        // The overruled verdict's checks would contradict it, and the kept patch is the better one to show.
        if (verdict === measured) this.best = better(this.best, attempt);
        if (verdict.outcome !== 'refuted' && !isMasked(verdict)) return attempt;
        if (tried >= limits.refutedPatchesPerFixer) return undefined;
        step = await proposals.next(verdict);
      }
      return undefined;
    } finally {
      await proposals.return();
    }
  }

  private nextFailure(attempt: Attempt): Failure | undefined {
    const { outcome, laterFailure, after } = attempt.verdict;
    const others = outcome === 'verified' && this.request.fixAll ? (after?.failures ?? []) : [];
    const next = laterFailure ?? primaryFailure(others);
    if (!next || isAmong(next, this.seen)) return undefined;
    this.kept = attempt;
    return next;
  }
}
