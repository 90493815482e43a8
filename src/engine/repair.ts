import { headline, type Failure, type Recording } from '../failures';
import { primaryFailure } from '../failures/primary-failure';
import type { Choice, Diagnosis, FixerEvent } from '../fixers/fixer';
import type { Patch } from '../patch';
import { combinePatches, withPatch } from '../patch/changes';
import { formatReadableDiff } from '../patch/format-diff';
import type { WhatChanged } from '../protocol/what-changed';
import { describeError, orNothing, TracefixError } from '../system/errors';
import { limits } from '../system/limits';
import type { Project } from '../system/project';
import { isRepeat } from '../verify/checks/exposed-failure';
import type { Goal } from '../verify/goal';
import { isRejected } from '../verify/verdict';
import type { CopyWork, Verifier } from '../verify/verifier';
import type { InvestigationRequest } from './request';
import { better, essence, joinDiagnoses, type Attempt } from './attempt';
import type { InvestigationContext } from './context';
import type { FailureState } from './failure-state';

const shownDiffLength = 2_000;

/** What the history says of the first failure. */
export interface ChangeFindings {
  readonly told: WhatChanged;
  /** The change that broke the command, in the files that matter. It may hold secrets. */
  readonly brokenBy?: Patch;
  readonly undo?: Choice;
}

/** What the loop remembers: the failure in hand, the patches so far and how they did. It tells the host of each change. */
export class Repair {
  /** The failure in hand. */
  state: FailureState;
  /** The attempt that removed every failure before it. */
  kept: Attempt | undefined;
  /** Its newest diagnosis that no patch came with. */
  unpatched: Diagnosis | undefined;
  /** Against the user's project, with `kept` in each. */
  choices: readonly Choice[] = [];
  /** No patch so far has come from anything but the rules. */
  isByRulesAlone = true;
  best: Attempt | undefined;
  problem: TracefixError | undefined;
  firstRecording: Recording | undefined;
  changes: ChangeFindings = { told: {} };

  private readonly earlier: FailureState[] = [];
  private readonly tried = new Set<string>();

  constructor(
    readonly request: InvestigationRequest,
    readonly context: InvestigationContext,
    readonly verifier: Verifier,
    public goal: Goal,
    readonly first: Failure,
  ) {
    this.state = { failure: first };
  }

  readonly emitForFixer = (event: FixerEvent): void =>
    event.kind === 'diagnosed' ? this.explain(event.diagnosis) : this.context.emit(event);

  /** The code as it stands at the failure in hand. */
  get project(): Project {
    return this.state.patch ? withPatch(this.request.project, this.state.patch) : this.request.project;
  }

  /** Gathers evidence on the copy. What cannot be learnt is left out: a missing copy is the verdict's to report. */
  onCopy<Result>(work: CopyWork<Result>): Promise<Result | undefined> {
    const { signal } = this.context;
    return orNothing(this.verifier.onCopy(this.goal, work, signal), signal);
  }

  /** Keeps an attempt and takes the failure that it has exposed, if there is a new one. */
  goOnFrom(attempt: Attempt): Failure | undefined {
    const { outcome, laterFailure, after } = attempt.verdict;
    const others = outcome === 'verified' && this.request.fixAll ? (after?.failures ?? []) : [];
    const failure = laterFailure ?? primaryFailure(others);
    if (!failure) return undefined;
    const exposed = { failure, patch: attempt.patch };
    this.earlier.push(this.state);
    if (this.earlier.some((old) => isRepeat(old, exposed, this.request.project.root))) return undefined;
    this.kept = attempt;
    this.choices = [];
    if (this.earlier.length === limits.failuresPerPatch) throw tooManyFailures();
    this.state = exposed;
    this.goal = { ...this.goal, exposed };
    this.context.report(`Moving on to the next failure: ${headline(failure)}`);
    return failure;
  }

  setRecording(recording: Recording): void {
    this.state = { ...this.state, recording };
    if (this.kept) return;
    this.firstRecording = recording;
    this.context.emit({ kind: 'recorded', recording });
  }

  /** Tells of a dead end, or withdraws one that the work has got past. */
  setProblem(problem: TracefixError | undefined): void {
    this.problem = problem;
    if (problem) this.context.report(describeError(problem));
  }

  explain(diagnosis: Diagnosis): void {
    this.unpatched = diagnosis;
    this.context.emit({ kind: 'diagnosed', diagnosis });
  }

  offer(choices: readonly Choice[]): void {
    this.choices = choices.map((choice) => ({ ...choice, patch: this.withKept(choice.patch) }));
  }

  agrees(patch: Patch | null, standing: Attempt): boolean {
    return !patch || essence(this.withKept(patch)) === essence(standing.patch);
  }

  /** Adds a second opinion's advice to an attempt that stands. */
  addAdvice(attempt: Attempt, { prevention, manualChecks, searches }: Diagnosis): Attempt {
    const advised = { ...attempt, diagnosis: { ...attempt.diagnosis, prevention, manualChecks, searches } };
    if (this.best === attempt) this.best = advised;
    this.context.emit({ kind: 'diagnosed', diagnosis: advised.diagnosis });
    return advised;
  }

  /** Joins a fixer's proposal to the kept one. It throws for a model that is going nowhere. */
  propose(newPatch: Patch, newDiagnosis: Diagnosis, fixer: string): Omit<Attempt, 'verdict'> {
    if (fixer !== 'rules') this.refuseRepeat(newPatch);
    this.isByRulesAlone &&= fixer === 'rules';
    const patch = this.withKept(newPatch);
    const diagnosis = joinDiagnoses(this.kept?.diagnosis, newDiagnosis);
    this.unpatched = undefined;
    this.context.emit({ kind: 'diagnosed', diagnosis });
    this.context.emit({ kind: 'proposed', patch, fixer });
    return { patch, diagnosis };
  }

  record(attempt: Attempt): Attempt {
    const { emit, timeline, redactor, expert } = this.context;
    const { patch, verdict } = attempt;
    emit({ kind: 'judged', verdict });
    // A first try that passes needs no timeline, unless an expert will read it.
    if (timeline.steps.length > 0 || isRejected(verdict) || (expert && verdict.outcome !== 'verified')) {
      const diff = redactor.redact(formatReadableDiff(patch)).slice(0, shownDiffLength);
      const places = patch.changes.filter(({ before, after }) => before && after).map(({ path }) => ({ path }));
      const title = `Tried a patch: ${verdict.outcome}`;
      timeline.add({ kind: 'attempt', title, detail: `${verdict.reason}\n${diff}`, places });
    }
    this.best = better(this.best, attempt);
    return attempt;
  }

  withKept(patch: Patch): Patch {
    return this.kept ? combinePatches(this.kept.patch, patch) : patch;
  }

  private refuseRepeat(patch: Patch): void {
    if (patch.changes.length === 0) throw goingNowhere('model-no-change', 'proposed a patch that changes nothing');
    if (this.tried.has(essence(patch))) throw goingNowhere('model-repeated', 'repeated a patch that was already tried');
    this.tried.add(essence(patch));
  }
}

function goingNowhere(code: string, what: string): TracefixError {
  const nextStep = 'Try again with a note on what to change, or choose a stronger model.';
  return new TracefixError(code, `The model ${what}, so Tracefix stopped asking.`, nextStep);
}

function tooManyFailures(): TracefixError {
  const message = `One patch fixes at most ${limits.failuresPerPatch} failures, and there are more.`;
  return new TracefixError('too-many-failures', message, 'Apply it, then run Tracefix again.');
}
