import type { Patch } from '../patch/patch';
import type { Reproduction } from './checks/baseline';
import { LaterFailures } from './checks/later-failures';
import type { MeasurementJudge } from './checks/measurement';
import { BreakageJudge } from './checks/nothing-else-broke';
import { judgePasses } from './checks/passes';
import { PatchLines } from './checks/patch-lines';
import { explainUnused, judgeRanThePatch, observePatchUse } from './checks/ran-the-patch';
import { repeatRuns } from './checks/repeats';
import { testsOf } from './checks/symptoms';
import { conclude, skipped } from './conclusion';
import { MaskingReview } from './masking/masking-review';
import type { CopyRunner } from '../run/copy-runner';
import { reportOf } from '../run/copy-run';
import type { Check, Verdict } from './verdict';
import type { VerifierOptions } from './verifier-options';

/** Makes the four checks that follow a reproduction, and remembers what later patches can use. */
export class PatchJudge {
  private readonly breakage: BreakageJudge;
  private readonly later: LaterFailures;
  private measurer?: MeasurementJudge;

  constructor(
    private readonly runner: CopyRunner,
    private readonly options: VerifierOptions,
  ) {
    this.breakage = new BreakageJudge(runner, options.suite);
    this.later = new LaterFailures(runner);
  }

  async verdictOn(patch: Patch, reproduced: Check, reproduction: Reproduction, signal: AbortSignal): Promise<Verdict> {
    const { runner, breakage, later } = this;
    const { project, measures, timeoutMs, onProgress } = this.options;
    const { hang } = reproduction;
    const { failures } = reproduction.symptoms;
    onProgress?.('Running the patched copy');
    const plan = { ...reproduction.plan, patch, traceLoads: true };
    const hangRuns = hang && (await import('./checks/hang-runs'));
    const watched = hangRuns && (await hangRuns.runWatched(runner, plan, null, signal));
    const review = new MaskingReview(project, patch, measures && reproduction.trial.output);
    const onStart = (): void => review.expect(failures.at(-1) ?? this.options.failure);
    const after = watched?.trial ?? (await runner.run({ ...plan, onStart }, signal));
    const comparison = { project, reproduction, after, timeoutMs, lines: new PatchLines(project.root, patch) };
    const passes = await (hang && hangRuns && watched
      ? hangRuns.judgeHangPasses(hang, watched.report, comparison)
      : judgePasses(comparison));
    const mendedFailure = failures.find((failure) =>
      testsOf(failure, reproduction.trial).some((id) => passes.mended.includes(id)),
    );
    const failure =
      (reproduction.symptoms.named ? undefined : mendedFailure) ?? failures.at(-1) ?? this.options.failure;
    const coveredByAssertion =
      passes.mended.length > 0 ||
      (passes.check.status === 'passed' &&
        (failure?.test !== undefined || (Boolean(hang ?? measures) && after.tests.size > 0)));
    const laterFailures = later.known(patch, failure, comparison);
    if (failure && passes.check.status === 'passed' && !coveredByAssertion && !hang && !measures) {
      laterFailures.push(...(await later.uncover(patch, failure, comparison, signal)));
    }
    if (passes.laterFailure) later.remember(passes.laterFailure, patch, project.root);
    const masking = await review.judge({ failure, laterFailures, coveredByAssertion });

    const notReached = 'Not checked, since the patched command does not pass.';
    let ranThePatch =
      observePatchUse(patch, after) ?? explainUnused(patch, comparison) ?? skipped('ran-the-patch', notReached);
    let broke = await breakage.inCommand(patch, comparison, signal);
    if (passes.check.status === 'passed' && !broke) {
      onProgress?.('Checking that the patched files ran');
      ranThePatch = await judgeRanThePatch(runner, patch, comparison, signal);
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
      this.measurer ??= new (await import('./checks/measurement')).MeasurementJudge(runner, measures);
      const measured = await this.measurer.judge(reproduction.plan, patch, after, signal);
      verdict = conclude(checksWith(measured.check));
      measurement = measured.measurement;
    } else if (verdict.outcome === 'verified') {
      onProgress?.('Repeating the runs to rule out luck');
      const repeats = await repeatRuns(runner, patch, comparison, passes, this.options.repeatMs, signal);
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
