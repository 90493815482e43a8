import { setTimeout as sleep } from 'node:timers/promises';
import { emptyResult, type Result } from '../../engine/events';
import type { InvestigationRequest } from '../../engine/investigate';
import { failureFromExit } from '../../engine/bare-exit';
import { primaryFailure } from '../../engine/primary-failure';
import { FailureScanner, isInterrupt, type Failure } from '../../failures';
import { limits } from '../../system/limits';
import { runCommand, type RunResult } from '../../system/process';
import { recordStandardInput } from '../recorded-input';
import { startJob, type Job } from '../job';
import type { Options } from '../options';

const spawnMs = 8;

export async function run(
  argv: readonly string[],
  cwd: string,
  options: Options,
  signal: AbortSignal,
): Promise<number> {
  const job = await startJob(argv, cwd, options, signal);
  // The engine loads while the program runs.
  const [found, { finishRepair, repair }] = await Promise.all([
    runAndFindFailure(job, argv),
    sleep(spawnMs).then(() => import('../repairing')),
  ]);
  return 'outcome' in found ? finishRepair(job, found) : repair(job, found);
}

/** What to investigate, or the result when there is nothing. */
async function runAndFindFailure(job: Job, argv: readonly string[]): Promise<InvestigationRequest | Result> {
  const { ran, failures, stdin } = await runInPlace(job, argv);
  // At the limit the program is interrupted, and its clean-up may fail because of that.
  const followsInterrupt = ({ causes }: Failure): boolean => causes.some(({ type }) => type === 'KeyboardInterrupt');
  const printed = primaryFailure(failures.filter((failure) => !(ran.timedOut && followsInterrupt(failure))));
  const recipe = job.trial.recipe && { ...job.trial.recipe, stdin };
  if (!printed && ran.timedOut) {
    const { explainTimeout } = await import('../../engine/time-limit');
    const { hang, detail } = await explainTimeout({ ...job.trial, recipe }, job.ports, job.signal);
    if (hang) return { ...job.trial, recipe, failure: hang, fixAll: true };
    const reason = `The command printed no failure and did not end within ${job.options.timeout} s.`;
    return emptyResult('no-fix', `${reason} ${detail} If it needs longer, raise --timeout.`);
  }
  if (!printed && (ran.signal === 'SIGINT' || failures.some(isInterrupt))) {
    return emptyResult('no-fix', 'The command was interrupted. Run it again to its end.');
  }
  if (!printed && ran.exitCode === 0) return emptyResult('no-failure', 'The command succeeded and printed no failure.');

  const failure = printed ?? failureFromExit(ran.exitCode, ran.output);
  const origin = printed ? 'output' : 'exit';
  return { ...job.trial, recipe, failure, origin, fixAll: true };
}

interface FirstRun {
  readonly ran: RunResult;
  readonly failures: Failure[];
  /** What the program was given, for the runs on the copy. */
  readonly stdin: string | undefined;
}

/** The one run in the user's own folder, with its input and output passed through. */
async function runInPlace(job: Job, argv: readonly string[]): Promise<FirstRun> {
  const { cwd, options, signal } = job;
  const scanners = { stdout: new FailureScanner(), stderr: new FailureScanner() };
  const failures: Failure[] = [];
  const onOutput = (text: string, stream: 'stdout' | 'stderr'): void => {
    process[options.json ? 'stderr' : stream].write(text);
    failures.push(...scanners[stream].push(text));
    // A report's first failures and a program's last are the ones that matter.
    failures.splice(limits.inboxFailures / 2, failures.length - limits.inboxFailures);
  };
  const input = recordStandardInput();
  try {
    const runOptions = {
      cwd,
      env: process.env,
      timeoutMs: options.timeout * 1000,
      input: input.stream,
      inPlace: true,
      onOutput,
    };
    const ran = await runCommand({ kind: 'argv', argv }, runOptions, signal);
    return { ran, failures: [...failures, ...scanners.stdout.end(), ...scanners.stderr.end()], stdin: input.text() };
  } finally {
    input.stop();
  }
}
