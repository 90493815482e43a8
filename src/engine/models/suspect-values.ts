import type { Suspects } from '../../context';
import { findLikeliest } from '../../context/suspects/suspect-excerpts';
import { redactRecording, runtimeValuesOf } from '../../debugger/replay';
import { withPatch } from '../../patch/changes';
import { TracefixError } from '../../system/errors';
import { recordSuspectCalls } from '../../verify/spectrum/suspect-calls';
import type { CopyWork } from '../../verify/verifier';
import type { Recording } from '../../failures';
import type { Repair } from '../repair';

/** A slower command is not worth another run for this. */
const quickCommandMs = 10_000;

/** Adds what the likeliest functions were given and returned. By the time a check fails, their frames are gone. */
export async function withSuspectCalls(
  { request, context, verifier, goal, state }: Repair,
  suspects: Suspects,
): Promise<Suspects> {
  const { failure, patch } = state;
  const project = patch ? withPatch(request.project, patch) : request.project;
  const likeliest = await findLikeliest(project, failure, request.cwd ?? request.recipe?.cwd, suspects, context.signal);
  if (!likeliest) return suspects;
  const record: CopyWork<Recording | undefined> = async (runner, baseline, signal) =>
    runner.isRunSparingly || (baseline.run?.durationMs ?? Infinity) > quickCommandMs
      ? undefined
      : await recordSuspectCalls(runner, baseline, { ...likeliest, patch }, signal);
  try {
    const recording = await verifier.onCopy(goal, record, context.signal);
    const calls = recording ? runtimeValuesOf(redactRecording(recording, context.redactor)) : [];
    return { ...suspects, calls };
  } catch (error) {
    if (error instanceof TracefixError && !context.signal.aborted) return suspects;
    throw error;
  }
}
