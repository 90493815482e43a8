import { recordingOf } from '../debugger/recordings/match';
import { redactRecording } from '../debugger/recordings/redact';
import type { Recording } from '../failures';
import { canRecord } from '../failures/recording';
import type { BareRequest } from '../fixers/fixer';
import { evidenceBudget } from '../fixers/model/budget';
import { locate } from './failure-state';
import type { Repair } from './repair';

/** Reproduces the failure in hand, and gives what every fixer gets: the code, the line and the values. */
export async function observe(repair: Repair): Promise<BareRequest> {
  const { request, context, verifier, goal } = repair;
  const recording = await recordValues(repair);
  if (recording) repair.setRecording(recording);
  return {
    ...(await locate(request, repair.state)),
    recording,
    emit: context.emit,
    tryPatch: (patch, changes) => verifier.tryPatch(repair.withKept(patch), goal, changes, context.signal),
  };
}

/** Gathers the evidence for the host to show. A model's turn gathers its own. */
export async function showEvidence({ request, state, context }: Repair): Promise<void> {
  const { prepareRequest } = await import('./models/fix-request');
  await prepareRequest(request, state, context, { tokenBudget: evidenceBudget(Infinity) });
}

/** From the reproducing run, or from a run with the patch that exposed the failure. */
async function recordValues(repair: Repair): Promise<Recording | undefined> {
  const { failure, patch } = repair.state;
  if (!canRecord(failure)) return undefined;
  const run = await repair.onCopy(async (runner, { reproduction }, signal) => {
    if (!patch || !reproduction) return reproduction?.run;
    return await runner.run({ ...reproduction.spec, patch, probes: ['values'] }, signal);
  });
  const recording = recordingOf(failure, run?.recordings);
  return recording && redactRecording(recording, repair.context.redactor);
}
