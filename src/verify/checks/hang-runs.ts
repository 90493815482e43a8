import path from 'node:path';
import { watchForHang, type HangReport } from '../../debugger/hangs';
import { sameFailure, type Failure } from '../../failures';
import { recipeEnvironment } from '../../system/environment';
import type { CopyRunner, RunSpec } from '../../run/copy-runner';
import type { CopyRun } from '../../run/copy-run';
import type { Comparison } from './candidate';
import { result, progress, type Passes } from './comparison';
import { isLater } from './failure-order';
import { judgePasses } from './passes';
import { describeTimeout } from './wording';

/** How the unpatched copy gets stuck. */
export interface Hang {
  readonly failure: Failure;
  /** Nobody called it a hang, and it only waits, as a program that is meant to run for ever does too. */
  readonly mayBeMeant: boolean;
}

export interface WatchedRun {
  /** A hang is the last of its failures. */
  readonly run: CopyRun;
  readonly report: HangReport;
}

/** How long a program that is known not to end gets, once it seems stuck. */
const patienceMs = 8000;

/** Runs the spec until it ends or is stuck. Stuck at `expected`, it is given no extra time. */
export async function runUntilStuck(
  runner: CopyRunner,
  spec: RunSpec,
  expected: Failure['location'],
  signal: AbortSignal,
): Promise<WatchedRun> {
  const options = {
    root: runner.copy.root,
    timeoutMs: runner.timeoutMs,
    patienceMs,
    expected: expected ? `${path.resolve(runner.project.root, expected.file)}:${expected.line}` : undefined,
    env: recipeEnvironment(runner.recipe),
    toOriginal: runner.paths.toOriginal,
  };
  const { report, run } = await watchForHang(options, ({ env, folder, stop, onOutput }) =>
    runner.run({ ...spec, env: { ...spec.env, ...env }, ownFolders: [folder], stop, onOutput }, signal),
  );
  const output = run.output.replace(/^Waiting for the debugger to disconnect\.\.\.\r?\n/gm, '');
  return {
    report,
    run: { ...run, output, failures: [...run.failures, ...(report.failure ? [report.failure] : [])] },
  };
}

/** Either of two threads in a deadlock may be named first. */
export function isSameHang(known: Failure, seen: Failure): boolean {
  return [seen, ...seen.causes.map(({ frames }) => ({ ...seen, frames }))].some((each) => sameFailure(known, each));
}

/** The second check, given what was seen of the patched run. */
export async function judgeHangPasses(hang: Hang, report: HangReport, comparison: Comparison): Promise<Passes> {
  const { failure, summary, abandoned } = report;
  const { after, lines } = comparison;
  if (!after.timedOut) {
    const passes = await judgePasses(comparison);
    if (!abandoned || passes.check.status !== 'passed' || !hang.failure.message.includes('never settles'))
      return passes;
    return result(
      'doubt',
      `With the fix, Node exits while the await at ${abandoned} is still waiting, so what follows it never runs.`,
    );
  }
  if (!failure) return result('doubt', `With the fix, the command ${describeTimeout(after)}`);
  if (hang.mayBeMeant) return result('doubt', `With the fix, the command does not end either. ${summary}`);
  if (!isSameHang(hang.failure, failure) && isLater(hang.failure, failure, lines)) return progress(failure);
  return result('failed', `The command still hangs. ${summary}`);
}
