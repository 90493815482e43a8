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
  /** For a server: the request and its reply. The status of the run is then 0 if the reply is no error. */
  readonly exchange?: Exchange;
}

/** How a verdict speaks of a run whose status is not that of a process. */
export interface RunWords {
  /** What was run, such as "server". */
  readonly subject: string;
  /** The rest of a sentence about the subject, such as "answers GET /orders with 500". */
  readonly ending: string;
  /** The same for a run that came to no result, such as "did not listen on any port". */
  readonly problem?: string;
  /** For a verified fix of this run's failure, such as "GET /orders now succeeds". */
  readonly success: string;
}

/** What a runner can say of its run. */
export interface RunEnding extends Omit<RunReport, 'interpreter'> {
  readonly words?: RunWords;
  readonly replayed?: ReplayFindings;
}

/** A run with all that the probes saw of it. */
export interface CopyRun extends RunEnding, Readonly<Observations> {
  /** As its spec gave it. */
  readonly command: Command;
  readonly timeoutMs: number;
  readonly durationMs: number;
  /** The real things that it reached for and was refused. */
  readonly blocked: readonly Access[];
  /** The values at each failure, if the `values` probe was loaded. */
  readonly recordings?: readonly Recording[];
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

export function countPassedTests(run: CopyRun): number {
  return [...run.tests.values()].filter(({ status }) => status === 'passed').length;
}

/** The files whose tests could not run. An empty name stands for all of them. */
export function brokenFiles(run: CopyRun): string[] {
  return [...run.tests.values()].filter(({ status }) => status === 'broken').map(({ file }) => file);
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
