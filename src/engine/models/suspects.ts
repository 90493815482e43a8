import { readStaticSigns, type Suspects } from '../../context';
import { findLikeliest } from '../../context/suspects/suspect-excerpts';
import { recordingOf, redactRecording, runtimeValuesOf } from '../../debugger/recordings';
import type { Recording, RuntimeValue } from '../../failures';
import { loggedException } from '../../failures/logged';
import type { CopyRun } from '../../run/copy-run';
import { remember } from '../../system/remember';
import { splitPatch } from '../../verify/checks/patch-pieces';
import { measureSpectrum } from '../../verify/spectrum/measure-spectrum';
import { recordSuspectCalls } from '../../verify/spectrum/suspect-calls';
import type { ChangeFindings, Repair } from '../repair';

/** The time for finding passing tests, by whether the stack is near the fault. */
const passingTestsMs = { open: 20_000, near: 8_000 };
/** A slower program is not run again for a hint. */
const quickCommandMs = 10_000;

/** Gathers what points at the faulty code. What cannot be learnt is left out. */
export async function findSuspects(repair: Repair): Promise<Suspects> {
  const { request, context, verifier, goal, state, kept, project } = repair;
  const { failure, patch } = state;
  const { signal, ports, redactor } = context;
  const valuesOf = (recording: Recording | undefined): RuntimeValue[] =>
    recording ? runtimeValuesOf(redactRecording(recording, redactor)) : [];

  const { run } = await verifier.reproduce(goal, signal);
  const cwd = request.cwd ?? request.recipe?.cwd;
  const given = { cwd, interpreter: run?.interpreter, isUntrusted: ports.isUntrusted };
  const { lead, suspects: signs } = await readStaticSigns(project, failure, given, signal);
  const failures = (patch ? kept?.verdict.after : run)?.failures;
  const logged = !patch && loggedException(failure, failures);
  const suspects = {
    ...signs,
    failures,
    values: logged ? valuesOf(recordingOf(logged, run?.recordings)) : [],
    description: request.origin === 'description' ? request.failure.text : undefined,
    spectrum: run && lead !== 'named' ? await findSpectrum(repair, run, lead) : undefined,
    ...breakingLines(repair.changes),
  };

  // By the time a check fails, the frames of the likeliest functions are gone, so their calls are recorded.
  const likeliest = await findLikeliest(project, failure, cwd, suspects, signal);
  if (!likeliest || !run || run.durationMs > quickCommandMs) return suspects;
  const calls = await repair.onCopy(async (runner, baseline, either) =>
    runner.isRunSparingly ? undefined : await recordSuspectCalls(runner, baseline, { ...likeliest, patch }, either),
  );
  return { ...suspects, calls: valuesOf(calls) };
}

async function findSpectrum(repair: Repair, run: CopyRun, lead: 'open' | 'near'): Promise<Suspects['spectrum']> {
  const { request, context, goal, state } = repair;
  const isTraceable = ['python', 'javascript', 'unknown'].includes(state.failure.language) && run.interpreter;
  if (!isTraceable || (lead === 'near' && run.tests.size === 0 && run.durationMs > quickCommandMs)) return undefined;
  const wanted = {
    ...state,
    suite: goal.suite,
    isDescribed: request.origin === 'description',
    passingTestsMs: passingTestsMs[lead],
    onProgress: context.report,
  };
  try {
    return await repair.onCopy((runner, baseline, signal) => measureSpectrum(runner, baseline, wanted, signal));
  } catch (error) {
    context.signal.throwIfAborted();
    return void context.report(`Going on without knowing which code ran: ${String(error)}`);
  }
}

/** The lines that the breaking hunks hold today are the only recent ones worth a model's look. */
function breakingLines({ undo }: ChangeFindings): Partial<Suspects> {
  const changes = new Map<string, Map<number, number>>();
  for (const { change, from, to } of undo ? splitPatch(undo.patch) : []) {
    if (change.before === null) continue;
    const lines = remember(changes, change.path, () => new Map<number, number>());
    for (let line = from === to ? Math.max(from, 1) : from + 1; line <= Math.max(to, from + 1); line++)
      lines.set(line, 1);
  }
  return changes.size > 0 ? { changes } : {};
}
