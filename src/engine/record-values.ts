import { recordingOf, redactRecording } from '../debugger/replay';
import type { Failure, Recording } from '../failures';
import { canRecord } from '../failures/recording';
import type { Patch } from '../patch';
import { TracefixError } from '../system/errors';
import type { Judge } from './judge';
import type { InvestigationContext } from './context';

/** The values at a failure: from the reproducing run, or from a run with the patch that uncovered it. */
export async function recordValues(
  judge: Judge,
  failure: Failure,
  patch: Patch | undefined,
  { signal, redactor }: InvestigationContext,
): Promise<Recording | undefined> {
  if (!canRecord(failure)) return undefined;
  try {
    const report = await judge.onCopy(async (runner, { reproduction }, either) => {
      if (!patch || !reproduction) return reproduction?.trial;
      return runner.run({ ...reproduction.plan, patch, probes: ['values'] }, either);
    }, signal);
    const recording = recordingOf(failure, report?.recordings);
    return recording && redactRecording(recording, redactor);
  } catch (error) {
    if (error instanceof TracefixError && !signal.aborted) return undefined;
    throw error;
  }
}
