import type { Failure } from '../failures/failure';
import type { Patch } from '../patch/patch';
import { describeError, TracefixError } from '../system/errors';
import type { Profile } from '../system/profile';
import type { Project } from '../system/project';
import type { Command, Recipe } from '../system/recipe';
import { reproduce, reproduceSuccess, type Baseline, type Reproduction } from './checks/baseline';
import { judgeHangPasses, runWatched } from './checks/hang-runs';
import { LaterFailures } from './checks/later-failures';
import { MeasurementJudge } from './checks/measurement';
import { BreakageJudge } from './checks/nothing-else-broke';
import { judgePasses } from './checks/passes';
import { PatchLines } from './checks/patch-lines';
import { explainUnused, judgeRanThePatch, observePatchUse } from './checks/ran-the-patch';
import { repeatRuns } from './checks/repeats';
import { testsOf } from './checks/target';
import { conclude, skipped, verdictWithoutRun } from './conclusion';
import { judgeMasking } from './masking';
import { Stage } from './trial/stage';
import { reportOf } from './trial/trial';
import type { Check, RunReport, Verdict } from './verdict';

export interface VerifierOptions {
  readonly project: Project;
  readonly recipe: Recipe;
  /** With null, whatever the unpatched run shows is the failure. */
  readonly failure: Failure | null;
  /** The user's own suite, run in the project's root in place of those that would be found. */
  readonly suite?: Command;
  /** Set when the fault is slow code or a leak: the command succeeds, and a patch must improve this measurement. */
  readonly measures?: Profile['kind'];
  /** For each run. */
  readonly timeoutMs: number;
  /** How long to go on repeating runs that show no sign of chance. At least two pairs are always made. */
  readonly repeatMs?: number;
  readonly onProgress?: (message: string) => void;
}

export type CopyWork<Result> = (stage: Stage, baseline: Baseline, signal: AbortSignal) => Promise<Result>;

/** Judges patches for one failure on one shadow copy. Calls take turns. Verdicts reject only when cancelled. */
export interface Verifier {
  /** The unpatched run. It is made once. */
  reproduce(signal: AbortSignal): Promise<{ check: Check; report?: RunReport }>;
  /** `patch` is against the project, never against an earlier patch. */
  verify(patch: Patch, signal: AbortSignal): Promise<Verdict>;
  /** Lends the copy to work that gathers evidence. Rejects with a TracefixError when there is no copy. */
  onCopy<Result>(work: CopyWork<Result>, signal: AbortSignal): Promise<Result>;
  /** Ends any run and removes the copy. */
  dispose(): Promise<void>;
}

export function createVerifier(options: VerifierOptions): Verifier {
  return new ShadowVerifier(options);
}

class ShadowVerifier implements Verifier {
  private stage?: Stage;
  private breakage?: BreakageJudge;
  private later?: LaterFailures;
  private measurer?: MeasurementJudge;
  private baseline?: Baseline;
  private lastTurn: Promise<unknown> = Promise.resolve();
  private readonly disposed = new AbortController();

  constructor(private readonly options: VerifierOptions) {}

  reproduce(signal: AbortSignal): Promise<{ check: Check; report?: RunReport }> {
    return this.inTurn(signal, async (either) => {
      const { check, trial } = await this.findBaseline(either);
      return { check, report: trial && reportOf(trial) };
    });
  }

  verify(patch: Patch, signal: AbortSignal): Promise<Verdict> {
    return this.inTurn(signal, async (either) => {
      const { check, trial, reproduction } = await this.findBaseline(either);
      const before = trial && reportOf(trial);
      let reason = patch.changes.length === 0 && reproduction ? 'The patch changes nothing.' : check.detail;
      try {
        if (this.stage && reproduction && patch.changes.length > 0) {
          return { ...(await this.judge(this.stage, check, reproduction, patch, either)), before };
        }
      } catch (error) {
        if (!(error instanceof TracefixError) || either.aborted) throw error;
        reason = describeError(error);
      }
      const { project, failure } = this.options;
      return { ...(await verdictWithoutRun({ project, patch, failure }, check, reason)), before };
    });
  }

  onCopy<Result>(work: CopyWork<Result>, signal: AbortSignal): Promise<Result> {
    return this.inTurn(signal, async (either) => {
      const baseline = await this.findBaseline(either);
      if (!this.stage) throw new TracefixError('no-copy', 'The project could not be copied.', baseline.check.detail);
      return work(this.stage, baseline, either);
    });
  }

  async dispose(): Promise<void> {
    this.disposed.abort();
    await this.lastTurn;
    // What cannot be removed now, such as a file that Windows holds open, goes at exit or at the next start.
    await this.stage?.copy.dispose().catch(() => undefined);
  }

  private inTurn<Result>(signal: AbortSignal, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const either = AbortSignal.any([signal, this.disposed.signal]);
    const turn = this.lastTurn.then(() => {
      either.throwIfAborted();
      return work(either);
    });
    this.lastTurn = turn.catch(() => undefined);
    return turn;
  }

  private async findBaseline(signal: AbortSignal): Promise<Baseline> {
    if (this.baseline) return this.baseline;
    const { project, recipe, failure, measures, timeoutMs, onProgress } = this.options;
    try {
      onProgress?.('Copying the project');
      this.stage ??= await Stage.create(project, recipe, timeoutMs, signal);
      onProgress?.('Reproducing the failure on the copy');
      this.baseline = await (measures ? reproduceSuccess(this.stage, signal) : reproduce(this.stage, failure, signal));
    } catch (error) {
      if (!(error instanceof TracefixError) || signal.aborted) throw error;
      this.baseline = { check: skipped('reproduced', describeError(error)) };
    }
    return this.baseline;
  }

  private async judge(
    stage: Stage,
    reproduced: Check,
    reproduction: Reproduction,
    patch: Patch,
    signal: AbortSignal,
  ): Promise<Verdict> {
    const { project, suite, measures, timeoutMs, onProgress } = this.options;
    const { hang } = reproduction;
    const breakage = (this.breakage ??= new BreakageJudge(stage, suite));
    onProgress?.('Running the patched copy');
    const plan = { ...reproduction.plan, patch, traceLoads: true };
    const watched = hang && (await runWatched(stage, plan, null, signal));
    const after = watched?.trial ?? (await stage.run(plan, signal));
    const comparison = { project, reproduction, after, timeoutMs, lines: new PatchLines(project.root, patch) };
    const passes = await (hang && watched
      ? judgeHangPasses(hang, watched.report, comparison)
      : judgePasses(comparison));
    const { failures } = reproduction.target;
    const mendedFailure = failures.find((failure) =>
      testsOf(failure, reproduction.trial).some((id) => passes.mended.includes(id)),
    );
    const failure = (reproduction.target.named ? undefined : mendedFailure) ?? failures.at(-1) ?? this.options.failure;
    const coveredByAssertion =
      passes.mended.length > 0 ||
      (passes.check.status === 'passed' &&
        (failure?.test !== undefined || (Boolean(hang ?? measures) && after.tests.size > 0)));
    const later = (this.later ??= new LaterFailures(stage));
    const laterFailures = later.known(patch, failure, comparison);
    if (failure && passes.check.status === 'passed' && !coveredByAssertion && !hang && !measures) {
      laterFailures.push(...(await later.uncover(patch, failure, comparison, signal)));
    }
    if (passes.laterFailure) later.remember(passes.laterFailure, patch, project.root);
    const masking = await judgeMasking({
      project,
      patch,
      failure,
      laterFailures,
      coveredByAssertion,
      output: measures && reproduction.trial.output,
    });

    const notReached = 'Not checked, since the patched command does not pass.';
    let ranThePatch =
      observePatchUse(patch, after) ?? explainUnused(patch, comparison) ?? skipped('ran-the-patch', notReached);
    let broke = await breakage.inCommand(patch, comparison, signal);
    if (passes.check.status === 'passed' && !broke) {
      onProgress?.('Checking that the patched files ran');
      ranThePatch = await judgeRanThePatch(stage, patch, comparison, signal);
      onProgress?.("Running the project's tests");
      broke = await breakage.inProject(patch, comparison, signal);
    }
    const { status, detail, suiteAfter } = broke ?? { status: 'skipped', detail: notReached, suiteAfter: undefined };
    const checksWith = (second: Check): Check[] => [
      reproduced,
      second,
      ranThePatch,
      { name: 'nothing-else-broke', status, detail },
      masking.check,
    ];

    let verdict = conclude(checksWith(passes.check));
    let shown = after;
    let measurement: Verdict['measurement'];
    if (measures && verdict.outcome !== 'refuted' && passes.check.status === 'passed') {
      onProgress?.('Measuring the copy with and without the patch');
      this.measurer ??= new MeasurementJudge(stage, measures);
      const measured = await this.measurer.judge(reproduction.plan, patch, after, signal);
      verdict = conclude(checksWith(measured.check));
      measurement = measured.measurement;
    } else if (verdict.outcome === 'verified') {
      onProgress?.('Repeating the runs to rule out luck');
      const repeats = await repeatRuns(stage, patch, comparison, passes, this.options.repeatMs, signal);
      verdict = conclude(checksWith(repeats.check));
      shown = repeats.after ?? after;
    }
    return {
      ...verdict,
      after: reportOf(shown),
      ...(suiteAfter && status === 'failed' && { suiteAfter: reportOf(suiteAfter) }),
      ...(passes.laterFailure && verdict.outcome === 'unverified' && { laterFailure: passes.laterFailure }),
      ...(measurement && { measurement }),
      editedTests: masking.editedTests,
    };
  }
}
