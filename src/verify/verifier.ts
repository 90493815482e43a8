import type { Patch } from '../patch/patch';
import { describeError, TracefixError } from '../system/errors';
import { reproduce, reproduceSuccess, type Baseline } from './checks/baseline';
import { skipped, verdictWithoutRun } from './conclusion';
import type { PatchJudge } from './patch-judge';
import { CopyRunner } from '../run/copy-runner';
import { reportOf, type RunReport } from '../run/copy-run';
import type { Check, Verdict } from './verdict';
import type { VerifierOptions } from './verifier-options';

export type CopyWork<Result> = (runner: CopyRunner, baseline: Baseline, signal: AbortSignal) => Promise<Result>;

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

/** The checks after the first. They are large, and may load while the failure is reproduced. */
export const loadJudge = (): Promise<typeof import('./patch-judge')> => import('./patch-judge');

export function createVerifier(options: VerifierOptions): Verifier {
  return new ShadowVerifier(options);
}

class ShadowVerifier implements Verifier {
  private runner?: CopyRunner;
  private judge?: PatchJudge;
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
        if (this.runner && reproduction && patch.changes.length > 0) {
          this.judge ??= new (await loadJudge()).PatchJudge(this.runner, this.options);
          return { ...(await this.judge.verdictOn(patch, check, reproduction, either)), before };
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
      if (!this.runner) throw new TracefixError('no-copy', 'The project could not be copied.', baseline.check.detail);
      return work(this.runner, baseline, either);
    });
  }

  async dispose(): Promise<void> {
    this.disposed.abort();
    await this.lastTurn;
    // What cannot be removed now, such as a file that Windows holds open, goes at exit or at the next start.
    await this.runner?.copy.dispose().catch(() => undefined);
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
    const { project, recipe, failure, measures, timeoutMs, onProgress, onRunStart } = this.options;
    try {
      onProgress?.('Copying the project');
      this.runner ??= await CopyRunner.create(project, recipe, timeoutMs, signal, onRunStart);
      onProgress?.('Reproducing the failure on the copy');
      this.baseline = await (measures
        ? reproduceSuccess(this.runner, signal)
        : reproduce(this.runner, failure, signal));
    } catch (error) {
      if (!(error instanceof TracefixError) || signal.aborted) throw error;
      this.baseline = { check: skipped('reproduced', describeError(error)) };
    }
    return this.baseline;
  }
}
