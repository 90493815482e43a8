import type { Failure } from '../../failures/failure';
import { brokenFiles, failingTests, isFailing, type CopyRun } from '../../run/copy-run';
import type { Comparison } from './candidate';
import { isFixed, newFailures, progress, result, type Passes } from './comparison';
import { findRepeat, isLater, isRepeatOf } from './failure-order';
import { namesFile } from './patch-lines';
import { relatedTests } from './related-tests';
import { testsOf } from './symptoms';
import { count, describeFailure, describeStatus, list } from './wording';

/** The second check, for a failure that belongs to tests which a runner reported. */
export async function judgeTests(comparison: Comparison): Promise<Passes> {
  const { reproduction, after, lines } = comparison;
  const { symptoms, run: before } = reproduction;
  const failedBefore = failingTests(before);
  const fixed = failedBefore.filter((id) => isFixed(id, before, after));
  const remaining = failedBefore.filter((id) => isFailing(after.tests.get(id)));
  // They did not run before: their file did not load, or the runner stopped at the first failure.
  const revealed = failingTests(after).filter((id) => !before.tests.has(id));
  const isExplained = (id: string): boolean =>
    fixed.includes(id) || remaining.includes(id) || (before.tests.get(id)?.status === 'broken' && revealed.length > 0);
  const vanished = failedBefore.filter((id) => !isExplained(id));
  if (vanished.length > 0) {
    const cause = newFailures(before, after, lines).at(-1) ?? after.failures.at(-1);
    const why = cause ? ` It prints ${describeFailure(cause)}.` : '';
    return result('failed', `With the fix, ${list(vanished)} did not run: skipped, or not collected.${why}`);
  }

  const isAnyFixEnough = !symptoms.named && fixed.length > 0;
  const unfixed = isAnyFixEnough
    ? await relatedTests(comparison, fixed, remaining)
    : remaining.filter((id) => symptoms.tests.includes(id));
  const stoppers = [...unfixed, ...revealed].map((id) => stopperOf(id, comparison));
  const stuck = stoppers.filter(({ isProgress }) => !isProgress);
  // With no failure named, one test that gets further is progress though others stand still.
  if (stuck.length > 0 && (symptoms.named || fixed.length > 0 || stuck.length === stoppers.length)) {
    const cause = stuck[0]?.next ? `: ${describeFailure(stuck[0].next)}` : '';
    return result('failed', `The command still fails ${list(stuck.map(({ id }) => id))}${cause}.`);
  }
  const further = stoppers.find(({ isProgress }) => isProgress);
  if (further?.next) return progress(further.next, fixed);
  if (further)
    return result('doubt', `The failure is gone, but ${further.id}, which did not run before, fails.`, fixed);
  const rest = judgeRestOfRun(comparison, fixed, remaining);
  return (rest.check.status === 'passed' && (await findOtherHalf(comparison, fixed, remaining))) || rest;
}

/** The named test passes, and another of the changed code still fails. Unless a rule was sure, the work goes on with that. */
async function findOtherHalf(
  comparison: Comparison,
  fixed: string[],
  remaining: string[],
): Promise<Passes | undefined> {
  if (!comparison.reproduction.symptoms.named || comparison.goal.isExact !== false) return undefined;
  const [id] = await relatedTests(comparison, fixed, remaining);
  if (id === undefined) return undefined;
  const detail = `With the fix, ${list(fixed)} passes, but ${id}, which tests the same code, still fails.`;
  return { ...result('doubt', detail, fixed), laterFailure: stopperOf(id, comparison).next };
}

/** What a test fails with after the patch, and whether it got further than before. */
function stopperOf(
  id: string,
  { project, reproduction: { run: before }, after, lines }: Comparison,
): { id: string; next: Failure | undefined; isProgress: boolean } {
  const printedFor = (run: CopyRun): Failure | undefined =>
    run.failures.find((failure) => testsOf(failure, run).includes(id));
  const [old, next] = [printedFor(before), printedFor(after)];
  const { file = '', status } = after.tests.get(id) ?? {};
  const isOwnDoing = next && lines.isToBlame(next);
  const isNewTest =
    status === 'failed' &&
    lines.maps.some(({ change }) => file && namesFile(project.root, file, change.path)) &&
    brokenFiles(before).length === 0;
  const isNext = before.tests.has(id)
    ? old && next && !isRepeatOf(old, next, lines) && isLater(old, next, lines)
    : !isNewTest;
  return { id, next, isProgress: Boolean(isNext && !isOwnDoing) };
}

/** For a run in which the failure's own tests pass. */
function judgeRestOfRun({ reproduction, after, lines }: Comparison, fixed: string[], remaining: string[]): Passes {
  const { symptoms, run: before } = reproduction;
  const failing = failingTests(after);
  const awakened = failing.filter((id) => before.tests.get(id)?.status === 'skipped');
  if (awakened.length > 0)
    return result('failed', `With the fix, the command fails ${list(awakened)}, which was skipped before.`);
  if (after.exitCode !== 0 && failing.length === 0) {
    const next = newFailures(before, after, lines).at(-1);
    if (next && !lines.isToBlame(next)) return progress(next, fixed);
    return result('failed', `With the fix, the tests pass but the command ${describeStatus(after)}.`);
  }
  // As when the failing work was moved to a thread, where no test sees it.
  const own = symptoms.failures.filter(
    (old) => symptoms.named || testsOf(old, before).some((id) => fixed.includes(id)),
  );
  const outsideTests = after.failures.filter((failure) => testsOf(failure, after).length === 0);
  const printed = findRepeat(own, outsideTests, lines);
  if (printed) return result('failed', `The command still prints ${describeFailure(printed)}.`);
  const others =
    remaining.length > 0 ? ` ${count(remaining.length, 'other test')} failed before too: ${list(remaining)}.` : '';
  return result('passed', `With the fix, ${list(fixed)} ran and passed.${others}`, fixed);
}
