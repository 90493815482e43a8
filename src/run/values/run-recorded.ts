import { recordingOf } from '../../debugger/recordings/match';
import { programName } from '../scripts';
import type { CopyRunner, RunSpec } from '../copy-runner';
import type { CopyRun } from '../copy-run';

const soughtLength = 60;

/** Where Node threw so often that the probe missed a failure, a second run looks for it alone. */
async function withMissedRecordings(
  runner: CopyRunner,
  spec: RunSpec,
  first: CopyRun,
  signal: AbortSignal,
): Promise<CopyRun> {
  const missed = first.unrecorded?.filter(({ location }) => location !== null) ?? [];
  if (missed.length === 0 || first.timedOut) return first;
  const soughtMessages = missed.map(
    ({ message }) => runner.paths.toCopy(message).split('\n', 1)[0]?.slice(0, soughtLength) ?? '',
  );
  const second = await runner.run({ ...spec, soughtMessages }, signal);
  const found = missed.flatMap((failure) => recordingOf(failure, second.recordings) ?? []);
  return { ...first, recordings: [...(first.recordings ?? []), ...found] };
}

/** Runs the spec and records the values at its failures. The result is that of a run which the probe did not change. */
export async function runRecorded(runner: CopyRunner, spec: RunSpec, signal: AbortSignal): Promise<CopyRun> {
  const recorded = { ...spec, probes: [...(spec.probes ?? []), 'values'] };
  const first = await runner.run(recorded, signal);
  if (runner.isRunSparingly) return first;
  // V8 runs an error's own getters when it pauses, and one of them may never return.
  const mayHaveStalled = first.timedOut && programName(first.interpreter).startsWith('node');
  if (!first.wasDisturbed && !mayHaveStalled) return withMissedRecordings(runner, recorded, first, signal);
  const plain = await runner.run(spec, signal);
  const recordings = plain.failures.flatMap((failure) => {
    const found = recordingOf(failure, first.recordings);
    return found ? { ...found, type: failure.type ?? found.type, message: failure.message } : [];
  });
  return { ...plain, recordings };
}
