import type { Failure } from '../../failures/failure';
import type { CopyRun } from '../../run/copy-run';
import type { Check } from '../verdict';
import { isRepeatOf } from './failure-order';
import type { PatchLines } from './patch-lines';
import { testsOf } from './symptoms';
import { describeFailure } from './wording';

export interface Passes {
  readonly check: Check;
  /** The tests that failed and now pass. */
  readonly fixed: readonly string[];
  readonly laterFailure?: Failure;
}

export function result(status: Check['status'], detail: string, fixed: readonly string[] = []): Passes {
  return { check: { name: 'passes', status, detail }, fixed };
}

export function progress(laterFailure: Failure, fixed: readonly string[] = []): Passes {
  const detail = `The failure is gone, but a later one stops the command: ${describeFailure(laterFailure)}.`;
  return { ...result('doubt', detail, fixed), laterFailure };
}

/** What the patched run printed that the unpatched one did not. Failing tests are judged by their results instead. */
export function newFailures(before: CopyRun, after: CopyRun, lines: PatchLines): Failure[] {
  return after.failures.filter(
    (failure) =>
      !before.failures.some((old) => isRepeatOf(old, failure, lines)) && testsOf(failure, after).length === 0,
  );
}

/** A file that did not load has no result of its own afterwards: its tests must appear, and one must pass. */
export function isFixed(id: string, before: CopyRun, after: CopyRun): boolean {
  const old = before.tests.get(id);
  if (old?.status !== 'broken' || after.tests.has(id)) return after.tests.get(id)?.status === 'passed';
  const passed = [...after.tests].filter(
    ([, { file, status }]) => status === 'passed' && [file, ''].includes(old.file),
  );
  // What failed only after its tests had passed, such as a clean-up hook, brings no new test to light.
  const cameLast = old.file !== '' || old.name.startsWith('tearDown');
  return passed.some(([other]) => cameLast || before.tests.get(other)?.status !== 'passed');
}
