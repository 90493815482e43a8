import { readStaticSigns, type Suspects } from '../../context';
import { recordingOf, redactRecording, runtimeValuesOf } from '../../debugger/replay';
import type { Failure, RuntimeValue } from '../../failures/failure';
import { loggedException } from '../../failures/logged';
import { withPatch } from '../../patch/changes';
import type { CopyRun } from '../../run/copy-run';
import { TracefixError } from '../../system/errors';
import type { Redactor } from '../../system/redaction';
import { measureSpectrum } from '../../verify/spectrum/measure-spectrum';
import type { CopyWork } from '../../verify/verifier';
import type { Repair } from '../repair';

/** The time for finding passing tests, and the longest program worth running again when the stack is near the fault. */
const passingTestsMs = { open: 20_000, near: 8_000 };
const quickCommandMs = 10_000;

function loggedValues(failure: Failure, run: CopyRun | undefined, redactor: Redactor): RuntimeValue[] {
  const logged = loggedException(failure, run?.failures);
  const recording = logged && recordingOf(logged, run?.recordings);
  return recording ? runtimeValuesOf(redactRecording(recording, redactor)) : [];
}

/** Gathers what points at the faulty code. What cannot be learnt is left out: it rejects only when cancelled. */
export async function findSuspects({ request, context, verifier, goal, state, kept }: Repair): Promise<Suspects> {
  const { failure, patch } = state;
  const { signal, emit, ports } = context;
  const onProgress = (message: string): void => emit({ kind: 'progress', message });
  const onCopy = <Result>(work: CopyWork<Result>): Promise<Result | undefined> =>
    verifier.onCopy(goal, work, signal).catch((error: unknown) => {
      signal.throwIfAborted();
      // A missing copy is the verdict's to report.
      if (!(error instanceof TracefixError)) onProgress(`Going on without knowing which code ran: ${String(error)}`);
      return undefined;
    });

  const run = await onCopy((_runner, baseline) => Promise.resolve(baseline.run));
  const project = patch ? withPatch(request.project, patch) : request.project;
  const description = request.origin === 'description' ? request.failure.text : undefined;
  const given = {
    cwd: request.cwd ?? request.recipe?.cwd,
    interpreter: run?.interpreter,
    isUntrusted: ports.isUntrusted,
  };
  const { lead, suspects: signs } = await readStaticSigns(project, failure, given, signal);
  const report = patch ? kept?.verdict.after : run;
  const values = patch ? [] : loggedValues(failure, run, context.redactor);
  const suspects = { ...signs, failures: report?.failures, values };
  const isTraceable = ['python', 'javascript', 'unknown'].includes(failure.language) && run?.interpreter !== undefined;
  if (!isTraceable || lead === 'named' || (lead === 'near' && run.tests.size === 0 && run.durationMs > quickCommandMs))
    return { ...suspects, description };
  const isDescribed = description !== undefined;
  const wanted = { failure, patch, suite: goal.suite, isDescribed, passingTestsMs: passingTestsMs[lead], onProgress };
  const spectrum = await onCopy((runner, baseline, either) => measureSpectrum(runner, baseline, wanted, either));
  return { ...suspects, description, spectrum };
}
