import path from 'node:path';
import { RequestRecorder } from '../../engine/api/recorder';
import type { RunResult } from '../../system/process';
import { startJob, type JobOptions } from '../job';
import { whileKeyboardIsLent } from '../terminal';
import { UserRun } from '../user-run';

/** Runs the command in place, with its input and output passed through, and investigates if it fails. A server stays up. */
export async function run(
  argv: readonly string[],
  folder: string,
  options: JobOptions,
  signal: AbortSignal,
): Promise<number> {
  const job = await startJob(argv, folder, options, signal);
  const userRun = new UserRun(job);
  const recorder = new RequestRecorder();
  const stop = new AbortController();
  let onStart = (): void => undefined;
  // Everything else loads while the program runs.
  const started = new Promise<void>((resolve) => (onStart = resolve));
  const loading = started.then(async () => ({
    first: new (await import('../first-failure')).FirstFailure(),
    beside: new (await import('../beside-server')).BesideServer(job, recorder, () => stop.abort()),
    ...(await import('../repair')),
  }));
  const onOutput = (text: string, stream: 'stdout' | 'stderr'): void => {
    void loading.then(({ first, beside }) => [first, beside.failures].forEach((each) => each.push(text, stream)));
  };
  const runOptions = {
    cwd: job.cwd,
    env: process.env,
    timeoutMs: options.timeout * 1000,
    hasNoTimeLimit: () => recorder.isServing,
    inPlace: true,
    showsOutput: !options.isTemporary,
    recorder,
    onStart,
    onOutput,
  };
  const either = AbortSignal.any([signal, stop.signal]);
  let ran: RunResult | undefined;
  try {
    ran = await whileKeyboardIsLent(() => userRun.run({ kind: 'argv', argv }, runOptions, either));
  } catch (error) {
    if (!either.aborted || !recorder.isServing) throw error;
  } finally {
    await recorder.close();
  }
  if (ran && options.isTemporary) process.stderr.write(ran.output.replaceAll(job.cwd + path.sep, ''));
  const { first, beside, finishRepair, repair } = await loading;
  const status = await beside.end(!ran || userRun.wasInterrupted);
  if (!ran) return status ?? Promise.reject(signal.reason as Error);
  if (status !== undefined && (options.json || userRun.wasInterrupted)) return status;
  const next = userRun.nextJob();
  const found = await first.end(next, ran);
  if ('outcome' in found) return status ?? finishRepair(next, found);
  if (status !== undefined && (found.origin === 'exit' || !beside.failures.isNew(found.failure))) return status;
  return repair({ ...next, ports: { ...next.ports, evidenceOnDemand: true } }, found);
}
