import { readStaticSigns, type Suspects } from '../../context';
import type { Failure } from '../../failures';
import type { Patch } from '../../patch';
import { TracefixError } from '../../system/errors';
import type { Project } from '../../system/project';
import type { Goal } from '../../verify/goal';
import type { CopyWork, Verifier } from '../../verify/verifier';
import { measureSpectrum } from '../../verify/spectrum/measure-spectrum';
import type { EngineEvent } from '../events';

export interface SuspectSearch {
  /** With `patch` in it. */
  readonly project: Project;
  readonly failure: Failure;
  readonly verifier: Verifier;
  readonly goal: Goal;
  /** Where relative paths in the failure start. */
  readonly cwd?: string;
  /** The patch that is kept from earlier failures. */
  readonly patch?: Patch;
  /** The user's own words for the fault. */
  readonly description?: string;
  readonly isUntrusted?: boolean;
  readonly emit?: (event: EngineEvent) => void;
}

/** The time for finding passing tests, and the longest program worth running again when the stack is near the fault. */
const passingTestsMs = { open: 20_000, near: 8_000 };
const quickCommandMs = 10_000;

/** Gathers what points at the faulty code. What cannot be learnt is left out: it rejects only when cancelled. */
export async function findSuspects(search: SuspectSearch, signal: AbortSignal): Promise<Suspects> {
  const { project, failure, verifier, goal, cwd, patch, description, isUntrusted, emit } = search;
  const onCopy = <Result>(work: CopyWork<Result>): Promise<Result | undefined> =>
    verifier.onCopy(goal, work, signal).catch((error: unknown) => {
      signal.throwIfAborted();
      // A missing copy is the verdict's to report.
      if (!(error instanceof TracefixError)) {
        emit?.({ kind: 'progress', message: `Going on without knowing which code ran: ${String(error)}` });
      }
      return undefined;
    });

  const run = await onCopy((_runner, baseline) => Promise.resolve(baseline.run));
  const given = { cwd, interpreter: run?.interpreter, isUntrusted };
  const { lead, suspects } = await readStaticSigns(project, failure, given, signal);
  const isTraceable = ['python', 'javascript', 'unknown'].includes(failure.language) && run?.interpreter !== undefined;
  if (
    !isTraceable ||
    lead === 'named' ||
    (lead === 'near' && run.tests.size === 0 && run.durationMs > quickCommandMs)
  ) {
    return { ...suspects, description };
  }
  const onProgress = (message: string): void => emit?.({ kind: 'progress', message });
  const request = {
    failure,
    patch,
    suite: goal.suite,
    isDescribed: description !== undefined,
    passingTestsMs: passingTestsMs[lead],
    onProgress,
  };
  const spectrum = await onCopy((runner, baseline, either) => measureSpectrum(runner, baseline, request, either));
  return { ...suspects, description, spectrum };
}
