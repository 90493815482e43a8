import { emptyResult, type Result } from '../../engine/events';
import { investigate } from '../../engine/investigate';
import { failureFromExit, primaryFailure } from '../../engine/primary-failure';
import { FailureScanner, isInterrupt, type Failure } from '../../failures';
import { limits } from '../../system/limits';
import { runCommand, type RunResult } from '../../system/process';
import { finishRepair, startJob, type Job } from '../job';
import type { Options } from '../options';

export async function run(
  argv: readonly string[],
  cwd: string,
  options: Options,
  signal: AbortSignal,
): Promise<number> {
  const job = await startJob(argv, cwd, options, signal);
  return finishRepair(job, await runAndInvestigate(job, argv));
}

async function runAndInvestigate(job: Job, argv: readonly string[]): Promise<Result> {
  const { ran, failures } = await runInPlace(job, argv);
  const printed = primaryFailure(failures);
  if (!printed && ran.timedOut) {
    const reason = `The command printed no failure and did not end within ${job.options.timeout} s.`;
    return emptyResult('no-fix', `${reason} If it needs longer, raise --timeout.`);
  }
  if (!printed && (ran.signal === 'SIGINT' || failures.some(isInterrupt))) {
    return emptyResult('no-fix', 'The command was interrupted. Run it again to its end.');
  }
  if (!printed && ran.exitCode === 0) return emptyResult('no-failure', 'The command succeeded and printed no failure.');

  const ending = ran.signal ? `was ended by ${ran.signal}` : `exited with status ${ran.exitCode}`;
  const failure = printed ?? failureFromExit(ending, ran.output);
  const origin = printed ? 'output' : 'description';
  return investigate({ ...job.trial, failure, origin, fixAll: true }, job.ports, job.signal);
}

/** The one run in the user's own folder, with its output passed through. */
async function runInPlace(job: Job, argv: readonly string[]): Promise<{ ran: RunResult; failures: Failure[] }> {
  const { cwd, options, signal } = job;
  const scanners = { stdout: new FailureScanner(), stderr: new FailureScanner() };
  const failures: Failure[] = [];
  const onOutput = (text: string, stream: 'stdout' | 'stderr'): void => {
    process[options.json ? 'stderr' : stream].write(text);
    if (failures.length < limits.inboxFailures) failures.push(...scanners[stream].push(text));
  };
  const ran = await runCommand(
    { kind: 'argv', argv },
    { cwd, env: process.env, timeoutMs: options.timeout * 1000, onOutput },
    signal,
  );
  return { ran, failures: [...failures, ...scanners.stdout.end(), ...scanners.stderr.end()] };
}
