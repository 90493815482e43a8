import type { Failure } from '../failures/failure';
import type { Recording } from '../failures/recording';
import type { Access } from '../system/access';
import type { Command } from '../system/recipe';
import type { Observations } from './observations';
import type { Exchange, ReplayFindings } from './server/exchange';
import type { TestResult } from './test-reports';

/** Another way to run the failing command, with the project's own paths. `env` adds variables. */
export interface RunChanges {
  readonly command?: Command;
  readonly cwd?: string;
  readonly env?: Readonly<Record<string, string>>;
}

/** One run on the copy, with the copy's paths written as the project's. */
export interface RunReport {
  readonly exitCode: number | null;
  readonly timedOut: boolean;
  readonly output: string;
  readonly failures: readonly Failure[];
  /** The Python or Node that ran the project, when it was one of those. */
  readonly interpreter?: string;
  /** The values at each failure, from the run that reproduced them. */
  readonly recordings?: readonly Recording[];
  /** For a server: the request and its reply. The status of the run is then 0 if the reply is no error. */
  readonly exchange?: Exchange;
}

/** A run with all that the probes saw of it. */
export interface CopyRun extends RunReport, Readonly<Observations> {
  readonly durationMs: number;
  /** The real things that it reached for and was refused. */
  readonly blocked: readonly Access[];
  readonly replayed?: ReplayFindings;
  /** Failures without a recording, in a run that threw too often for the probe to look at every exception. */
  readonly unrecorded?: RunReport['failures'];
  /** Recording values may have changed what it did or printed. */
  readonly wasDisturbed?: boolean;
}

export function isFailing(test: TestResult | undefined): boolean {
  return test?.status === 'failed' || test?.status === 'broken';
}

export function failingTests(run: CopyRun): string[] {
  return [...run.tests].filter(([, test]) => isFailing(test)).map(([id]) => id);
}

/** Status 0 is not enough: a pipe hides the status, and a thread's traceback leaves it alone. */
export function hasFailed(run: CopyRun): boolean {
  if (run.exitCode !== 0 || failingTests(run).length > 0) return true;
  // Passing tests may print the errors that they provoke.
  return run.tests.size === 0 && run.failures.length > 0;
}

/** Without the recordings, whose secrets are still in them. */
export function reportOf({ exitCode, timedOut, output, failures, interpreter, exchange }: CopyRun): RunReport {
  return { exitCode, timedOut, output, failures, interpreter, ...(exchange && { exchange }) };
}

/** A runner that reports no results, such as a plain `go test`, still names the test that failed. */
export function isTestRun(run: Pick<CopyRun, 'tests' | 'failures'> | undefined): boolean {
  return run !== undefined && (run.tests.size > 0 || run.failures.some(({ test }) => test !== undefined));
}
