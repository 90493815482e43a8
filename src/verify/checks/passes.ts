import { sameFailure } from '../../failures';
import type { Failure } from '../../failures/failure';
import type { Project } from '../../system/project';
import { failingTests, isFailing, type Trial } from '../trial/trial';
import type { Check } from '../verdict';
import { describeBlocked, type Reproduction } from './baseline';
import { isLater, isRepeatOf } from './failure-order';
import { namesFile, type PatchLines } from './patch-lines';
import { relatedTests } from './related-tests';
import { testsOf } from './target';
import { count, describeFailure, describeStatus, describeTimeout, list } from './wording';

export interface Comparison {
  readonly project: Project;
  readonly reproduction: Reproduction;
  readonly lines: PatchLines;
  readonly after: Trial;
  readonly timeoutMs: number;
}

export interface Passes {
  readonly check: Check;
  /** The tests that failed and now pass. */
  readonly mended: readonly string[];
  readonly laterFailure?: Failure;
}

function result(status: Check['status'], detail: string, mended: readonly string[] = []): Passes {
  return { check: { name: 'passes', status, detail }, mended };
}

function progress(laterFailure: Failure, mended: readonly string[] = []): Passes {
  const detail = `The failure is gone, but a later one stops the command: ${describeFailure(laterFailure)}.`;
  return { ...result('doubt', detail, mended), laterFailure };
}

/** What the patched run printed that the unpatched one did not. Failing tests are judged by their results instead. */
export function newFailures(before: Trial, after: Trial, lines: PatchLines): Failure[] {
  return after.failures.filter(
    (failure) =>
      !before.failures.some((old) => isRepeatOf(old, failure, lines)) && testsOf(failure, after).length === 0,
  );
}

/** A file that did not load has no result of its own afterwards: its tests must appear, and one must pass. */
export function isMended(id: string, before: Trial, after: Trial): boolean {
  const old = before.tests.get(id);
  if (old?.status !== 'broken' || after.tests.has(id)) return after.tests.get(id)?.status === 'passed';
  return [...after.tests].some(
    ([other, { file, status }]) =>
      status === 'passed' && before.tests.get(other)?.status !== 'passed' && (old.file === '' || old.file === file),
  );
}

function judgeOutput({ reproduction: { target, trial: before }, after, lines }: Comparison): Passes {
  const repeated = after.failures.find((failure) => target.failures.some((old) => isRepeatOf(old, failure, lines)));
  if (repeated) return result('failed', `Patched, it still fails with ${describeFailure(repeated)}.`);

  const old = target.failures.at(-1);
  const fresh = after.failures.filter((failure) => !before.failures.some((other) => isRepeatOf(other, failure, lines)));
  const next = fresh.at(-1);
  const wasSurvived = after.exitCode === 0 && before.exitCode !== 0 && failingTests(after).length === 0;
  if (next && (!wasSurvived || (old && sameFailure(old, next)))) {
    const isOwnDoing = fresh.some(({ location }) => location && lines.isWritten(location));
    // A compiler reports some errors only once the others are gone, wherever they are.
    const isNext = old && (isDiagnostic(old) || isLater(old, next, lines));
    if (isNext && !isOwnDoing && !wasSurvived) return progress(isDiagnostic(next) ? (fresh[0] ?? next) : next);
    return result('failed', `Patched, it fails with ${describeFailure(next)}.`);
  }
  const remaining = after.failures.find(isDiagnostic);
  if (after.exitCode !== 0 && old && remaining) return progress(remaining);
  if (after.exitCode !== 0) return result('failed', `Patched, the command ${describeStatus(after)}.`);
  const failing = failingTests(after);
  if (failing.length > 0) return result('failed', `Patched, it fails ${list(failing)}.`);
  if (after.tests.size > 0 && ![...after.tests.values()].some(({ status }) => status === 'passed')) {
    return result('failed', 'Patched, the command skips all of its tests.');
  }
  return result('passed', `Patched, ${old ? 'the failure is gone and ' : ''}the command succeeds.`);
}

/** A compiler's error: one place, and no function that was running. */
function isDiagnostic({ frames, language, location, test, type }: Failure): boolean {
  if (!location || test || frames.length > 1 || frames[0]?.function) return false;
  return language === 'javascript' ? /^TS\d+$/.test(type ?? '') : !/panic/.test(type ?? '');
}

async function judgeTests(comparison: Comparison): Promise<Passes> {
  const { project, reproduction, after, lines } = comparison;
  const { target, trial: before } = reproduction;
  const printedFor = (id: string, trial: Trial): Failure | undefined =>
    trial.failures.find((failure) => testsOf(failure, trial).includes(id));
  const failedBefore = failingTests(before);
  const mended = failedBefore.filter((id) => isMended(id, before, after));
  const remaining = failedBefore.filter((id) => isFailing(after.tests.get(id)));
  // They did not run before: their file did not load, or the runner stopped at the first failure.
  const revealed = failingTests(after).filter((id) => !before.tests.has(id));
  const isExplained = (id: string): boolean =>
    mended.includes(id) || remaining.includes(id) || (before.tests.get(id)?.status === 'broken' && revealed.length > 0);
  const vanished = failedBefore.filter((id) => !isExplained(id));
  if (vanished.length > 0) {
    const cause = newFailures(before, after, lines).at(-1) ?? after.failures.at(-1);
    const why = cause ? ` It prints ${describeFailure(cause)}.` : '';
    return result('failed', `Patched, ${list(vanished)} did not run: skipped, or not collected.${why}`);
  }

  let unmended = remaining.filter((id) => target.tests.includes(id));
  if (!target.named && mended.length > 0 && remaining.length > 0) {
    unmended = await relatedTests(project, lines, { before, after }, { mended, remaining });
  }
  const stoppers = [...unmended, ...revealed].map((id) => {
    const [old, next] = [printedFor(id, before), printedFor(id, after)];
    const { file = '', status } = after.tests.get(id) ?? {};
    const isOwnDoing = next?.location && lines.isWritten(next.location);
    const isNewTest =
      status === 'failed' &&
      lines.maps.some(({ change }) => file && namesFile(project.root, file, change.path)) &&
      ![...before.tests.values()].some((test) => test.status === 'broken');
    const isNext = before.tests.has(id)
      ? old && next && !isRepeatOf(old, next, lines) && isLater(old, next, lines)
      : !isNewTest;
    return { id, next, isProgress: Boolean(isNext && !isOwnDoing) };
  });
  const stuck = stoppers.filter(({ isProgress }) => !isProgress);
  // With no failure named, one test that gets further is progress though others stand still.
  if (stuck.length > 0 && (target.named || mended.length > 0 || stuck.length === stoppers.length)) {
    const cause = stuck[0]?.next;
    return result(
      'failed',
      `Patched, it still fails ${list(stuck.map(({ id }) => id))}${cause ? `: ${describeFailure(cause)}` : ''}.`,
    );
  }
  const further = stoppers.find(({ isProgress }) => isProgress);
  if (further?.next) return progress(further.next, mended);
  if (further)
    return result('doubt', `The failure is gone, but ${further.id}, which did not run before, fails.`, mended);

  const failing = failingTests(after);
  if (after.exitCode !== 0 && (failing.length === 0 || after.exitCode !== before.exitCode)) {
    const next = newFailures(before, after, lines).at(-1);
    if (next && !(next.location && lines.isWritten(next.location))) return progress(next, mended);
    return result('failed', `Patched, the tests pass but the command ${describeStatus(after)}.`);
  }
  const printed = after.failures.find(
    (failure) =>
      testsOf(failure, after).length === 0 &&
      target.named &&
      target.failures.some((old) => isRepeatOf(old, failure, lines)),
  );
  if (printed) return result('failed', `Patched, it still prints ${describeFailure(printed)}.`);
  const others =
    remaining.length > 0 ? ` ${count(remaining.length, 'other test')} failed before too: ${list(remaining)}.` : '';
  return result('passed', `Patched, ${list(mended)} ran and passed.${others}`, mended);
}

/** The second check, on one patched run. */
export async function judgePasses(comparison: Comparison): Promise<Passes> {
  const { after, reproduction, timeoutMs } = comparison;
  if (after.timedOut) return result('doubt', `Patched, the command ${describeTimeout(after, timeoutMs)}`);
  const blocked = describeBlocked(after);
  if (blocked) return result('doubt', `The patched command cannot be tried on a copy. ${blocked}`);
  return reproduction.target.tests.length > 0 ? judgeTests(comparison) : judgeOutput(comparison);
}
