import { recordingOf } from '../../../debugger/replay/match';
import type { Stage, TrialPlan } from '../stage';
import type { Trial } from '../trial';

const soughtLength = 60;

/**
 * Runs the plan and records the values at its failures. Where Node threw so often that the probe missed a failure, a
 * second run looks for it alone. That run adds recordings and nothing else.
 */
export async function runRecorded(stage: Stage, plan: TrialPlan, signal: AbortSignal): Promise<Trial> {
  const recorded = { ...plan, probes: [...(plan.probes ?? []), 'values'] };
  const trial = await stage.run(recorded, signal);
  const missed = trial.unrecorded?.filter(({ location }) => location !== null) ?? [];
  if (missed.length === 0 || trial.timedOut) return trial;
  const soughtMessages = missed.map(
    ({ message }) => stage.paths.toCopy(message).split('\n', 1)[0]?.slice(0, soughtLength) ?? '',
  );
  const second = await stage.run({ ...recorded, soughtMessages }, signal);
  const found = missed.flatMap((failure) => recordingOf(failure, second.recordings) ?? []);
  return { ...trial, recordings: [...(trial.recordings ?? []), ...found] };
}
