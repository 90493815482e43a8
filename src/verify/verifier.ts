import { isDeepStrictEqual } from 'node:util';
import type { Patch } from '../patch/patch';
import { isTestRun, type RunChanges, type RunReport } from '../run/copy-run';
import { CopyRunner } from '../run/copy-runner';
import { ProjectCopy } from '../run/copy/project-copy';
import { everything } from '../system/access';
import { advice } from '../system/advice';
import { assertExpected, describeError, orNothing, TracefixError } from '../system/errors';
import { limits } from '../system/limits';
import { Queue } from '../system/waiting';
import { Approvals, type Approver } from './approvals';
import { reproduce, reproduceSuccess, type Baseline } from './checks/baseline';
import type { Candidate } from './checks/candidate';
import { checkTestShowsFailure } from './checks/regression-test';
import { skipped, verdictWithoutRun, withFindings } from './conclusion';
import { describeRisk } from './describe-risk';
import type { Goal } from './goal';
import type { Risk } from './masking/risks';
import { withNamedTestsOnBothSides } from './tests-on-both-sides';
import type { Check, Verdict } from './verdict';

export type VerifierEvent =
  { readonly kind: 'stage'; readonly stage: 'verify' } | { readonly kind: 'progress'; readonly message: string };

export interface VerifierHost extends Approver {
  readonly emit?: (event: VerifierEvent) => void;
  /** A program has started on the copy, so this thread is free until it ends. */
  readonly onRunStart?: () => void;
}

export type CopyWork<Result> = (runner: CopyRunner, baseline: Baseline, signal: AbortSignal) => Promise<Result>;

/** How one run with a candidate patch went. It is a hint for a fixer, and no verdict. */
export interface PatchTry {
  /** The command passes, or gets past the failure and stops at a later one. */
  readonly isFailureGone: boolean;
  /** Its output may hold secrets. */
  readonly run: RunReport;
}

/** A goal's unpatched runs, and the runner that made them. It has none when the project could not be copied. */
interface Prepared {
  readonly goal: Goal;
  readonly baseline: Baseline;
  readonly runner?: CopyRunner;
}

// A permission goes to the command and to the project's tests alike, whichever of them needed it.
const testRuns = 'Tests may run several times.';
const scriptRuns = `The command runs once as it is, and once for each patch that is tried. ${testRuns}`;
const patchedScriptRuns = `The command then runs once for each patch that is tried. ${testRuns}`;

const runAlike = (first: Goal, second: Goal): boolean =>
  first.recipe !== null && first.project === second.project && isDeepStrictEqual(first.recipe, second.recipe);

/** Lends a verifier to `work`, and removes its copy afterwards. */
export async function withVerifier<Result>(
  host: VerifierHost,
  work: (verifier: Verifier) => Promise<Result>,
): Promise<Result> {
  const verifier = new Verifier(host);
  return work(verifier).finally(() => verifier.dispose());
}

/** Gives every patch of one investigation its verdict, whoever made it, on one copy of the project. Calls take turns. */
export class Verifier {
  private copy?: ProjectCopy;
  private prepared: Prepared[] = [];
  private readonly turns = new Queue();
  private readonly disposed = new AbortController();
  private readonly approvals: Approvals;

  constructor(private readonly host: VerifierHost = {}) {
    this.approvals = new Approvals(host, this.report, this.disposed.signal);
  }

  /** The first check. Its runs are made once for a goal, and their recordings still hold secrets. */
  reproduce(goal: Goal, signal: AbortSignal): Promise<Baseline> {
    return this.inTurn(goal, signal, ({ baseline }) => Promise.resolve(baseline));
  }

  /** `patch` is against the goal's project, never against an earlier patch. It rejects only when cancelled. */
  async verify(patch: Patch, goal: Goal, signal: AbortSignal): Promise<Verdict> {
    this.host.emit?.({ kind: 'stage', stage: 'verify' });
    const refused = goal.recipe ? await this.refusedRisks(patch) : [];
    signal.throwIfAborted();
    if (refused.length > 0) {
      const nextStep = this.host.approveRisks ? '' : advice('allowRisky');
      const reason = `The patch was not run, because ${refused.map(describeRisk).join(' and ')}.${nextStep}`;
      return verdictWithoutRun(patch, goal, { check: skipped('reproduced', reason) });
    }
    const split = withNamedTestsOnBothSides(patch, goal);
    return this.judgeWithAccess(split?.fix ?? patch, split?.goal ?? goal, signal);
  }

  /** Judges again once the user has allowed what a check needs. */
  private async judgeWithAccess(patch: Patch, goal: Goal, signal: AbortSignal): Promise<Verdict> {
    const verdict = await this.inTurn(goal, signal, (prepared, either) => this.judge(patch, goal, prepared, either));
    const cutShort = verdict.checks.find(({ name, needs }) => needs && name !== 'reproduced');
    if (!cutShort) return verdict;
    const runsTests = isTestRun(this.findPrepared(goal)?.baseline.run);
    if (!(await this.approvals.askForAccess(cutShort, runsTests ? testRuns : patchedScriptRuns, signal)))
      return withFindings(verdict, { checks: [this.approvals.withNextStep(cutShort)] });
    // Tests are compared with their unpatched results, which the refusal spoilt too.
    if (runsTests) this.prepared = this.prepared.filter((old) => !runAlike(old.goal, goal));
    return this.judgeWithAccess(patch, goal, signal);
  }

  /**
   * Runs the command once with a patch, which may be empty, and with any changes to how it runs. It asks nobody: undefined means
   * that the patch is risky, that the failure was not reproduced, or that the run could not be made.
   */
  async tryPatch(
    patch: Patch,
    goal: Goal,
    changes: RunChanges | undefined,
    signal: AbortSignal,
  ): Promise<PatchTry | undefined> {
    if (!goal.recipe || (await this.approvals.newRisks(patch)).length > 0) return undefined;
    return this.inTurn(goal, signal, async (prepared, either) => {
      const candidate = this.candidate(patch, goal, prepared, either);
      return candidate && orNothing((await import('./run-checks')).runOnce(candidate, changes), either);
    });
  }

  /** Lends the copy to work that gathers evidence. Undefined when nothing may be run. It throws when there is no copy. */
  async onCopy<Result>(goal: Goal, work: CopyWork<Result>, signal: AbortSignal): Promise<Result | undefined> {
    if (!goal.recipe) return undefined;
    return this.inTurn(goal, signal, ({ runner, baseline }, either) => {
      if (!runner) throw new TracefixError('no-copy', 'The project could not be copied.', baseline.check.detail);
      return work(runner, baseline, either);
    });
  }

  /** Asks about the risks of a patch that have no permission yet, and gives those that still have none. */
  refusedRisks(patch: Patch): Promise<readonly Risk[]> {
    return this.approvals.refusedRisks(patch);
  }

  /** The first check, if a refusal kept the failure from being reproduced. */
  get refusal(): Check | undefined {
    return this.prepared.map(({ baseline }) => baseline.check).findLast(({ needs }) => needs);
  }

  /** Ends any run and removes the copy. */
  async dispose(): Promise<void> {
    this.disposed.abort();
    await this.turns.run(() => undefined);
    // What cannot be removed now, such as a file that Windows holds open, goes at exit or at the next start.
    await this.copy?.dispose().catch(() => undefined);
  }

  private async judge(patch: Patch, goal: Goal, prepared: Prepared, signal: AbortSignal): Promise<Verdict> {
    const { baseline } = prepared;
    const candidate = this.candidate(patch, goal, prepared, signal);
    if (!candidate) return verdictWithoutRun(patch, goal, baseline);
    if (patch.changes.length === 0) return verdictWithoutRun(patch, goal, baseline, 'The patch changes nothing.');
    try {
      return await (await import('./run-checks')).runChecks(candidate, baseline.check);
    } catch (error) {
      assertExpected(error, signal);
      return verdictWithoutRun(patch, goal, baseline, describeError(error));
    }
  }

  private findPrepared(goal: Goal): Prepared | undefined {
    return this.prepared.find((old) => runAlike(old.goal, goal) && old.goal.failure === goal.failure);
  }

  private async prepareOnce(goal: Goal, signal: AbortSignal): Promise<Prepared> {
    const prepared = this.findPrepared(goal) ?? (await this.prepare(goal, signal));
    if (!this.prepared.includes(prepared)) this.prepared.push(prepared);
    return prepared;
  }

  private readonly report = (message: string): void => this.host.emit?.({ kind: 'progress', message });

  /** Undefined when the failure was not reproduced, so that no run of a patch could prove anything. */
  private candidate(patch: Patch, goal: Goal, prepared: Prepared, signal: AbortSignal): Candidate | undefined {
    const { runner, baseline } = prepared;
    const { reproduction } = baseline;
    if (!runner || !reproduction) return undefined;
    const withBuild: Candidate['withBuild'] = async (prepare) => {
      const builtGoal = { ...goal, recipe: { ...runner.recipe, prepare } };
      const built = await this.prepareOnce(builtGoal, signal);
      return { baseline: built.baseline, candidate: this.candidate(patch, builtGoal, built, signal) };
    };
    return { patch, goal, runner, reproduction, withBuild, report: this.report, signal };
  }

  private inTurn<Result>(
    goal: Goal,
    signal: AbortSignal,
    work: (prepared: Prepared, signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    const either = AbortSignal.any([signal, this.disposed.signal]);
    return this.turns.run(async () => {
      either.throwIfAborted();
      return work(await this.prepareOnce(goal, either), either);
    });
  }

  private async prepare(goal: Goal, signal: AbortSignal): Promise<Prepared> {
    const { project, recipe, failure, profile, timeoutMs = limits.runMs } = goal;
    const notRun = (reason: string): Baseline => ({ check: skipped('reproduced', reason) });
    if (!recipe) return { goal, baseline: notRun(goal.noRecipeReason ?? 'There is no command to run again.') };
    const { permissions } = this.approvals;
    let runner: CopyRunner | undefined;
    try {
      if (!this.copy) this.report('Copying the project');
      this.copy ??= await ProjectCopy.create(project.root, signal, {
        mayLayer: !permissions.allowed.includes(everything),
      });
      runner = new CopyRunner(this.copy, project, recipe, timeoutMs, permissions, this.host.onRunStart);
      if (runner.isRunSparingly && this.prepared.length === 0 && permissions.allowed === this.host.allowed)
        this.report(`With ${permissions.allowed.join(', ')} allowed: ${scriptRuns}`);
      const earlier = this.prepared.find((old) => runAlike(old.goal, goal))?.baseline.reproduction;
      if (!earlier) this.report('Reproducing the failure on the copy');
      const baseline = await (profile ? reproduceSuccess(runner, signal) : reproduce(runner, failure, earlier, signal));
      if (await this.approvals.askForAccess(baseline.check, isTestRun(baseline.run) ? testRuns : scriptRuns, signal))
        return await this.prepare(goal, signal);
      const check = this.approvals.withNextStep(baseline.check);
      return { goal, runner, baseline: checkTestShowsFailure({ ...baseline, check }, goal) };
    } catch (error) {
      assertExpected(error, signal);
      return { goal, runner, baseline: notRun(describeError(error)) };
    }
  }
}
