import { recordingOf } from '../../debugger/replay/match';
import { programName } from '../scripts';
import type { CopyRunner, RunSpec } from '../copy-runner';
import type { CopyRun } from '../copy-run';

const soughtLength = 60;

/** Where Node threw so often that the probe missed a failure, a second run looks for it alone. */
async function withMissedRecordings(
  runner: CopyRunner,
  plan: RunSpec,
  trial: CopyRun,
  signal: AbortSignal,
): Promise<CopyRun> {
  const missed = trial.unrecorded?.filter(({ location }) => location !== null) ?? [];
  if (missed.length === 0 || trial.timedOut) return trial;
  const soughtMessages = missed.map(
    ({ message }) => runner.paths.toCopy(message).split('\n', 1)[0]?.slice(0, soughtLength) ?? '',
  );
  const second = await runner.run({ ...plan, soughtMessages }, signal);
  const found = missed.flatMap((failure) => recordingOf(failure, second.recordings) ?? []);
  return { ...trial, recordings: [...(trial.recordings ?? []), ...found] };
}

/** Runs the plan and records the values at its failures. The result is that of a run which the probe did not change. */
export async function runRecorded(runner: CopyRunner, plan: RunSpec, signal: AbortSignal): Promise<CopyRun> {
  const recorded = { ...plan, probes: [...(plan.probes ?? []), 'values'] };
  const trial = await runner.run(recorded, signal);
  if (runner.isRunSparingly) return trial;
  // V8 runs an error's own getters when it pauses, and one of them may never return.
  const mayHaveStalled = trial.timedOut && programName(trial.interpreter).startsWith('node');
  if (!trial.wasDisturbed && !mayHaveStalled) return withMissedRecordings(runner, recorded, trial, signal);
  const plain = await runner.run(plan, signal);
  const recordings = plain.failures.flatMap((failure) => {
    const found = recordingOf(failure, trial.recordings);
    return found ? { ...found, type: failure.type ?? found.type, message: failure.message } : [];
  });
  return { ...plain, recordings };
}
