import { sameFailure } from '../../failures';
import { countPassedTests, failingTests } from '../../run/copy-run';
import type { Comparison } from './candidate';
import { progress, result, type Passes } from './comparison';
import { findRepeat, isDiagnostic, isLater, isRepeatOf } from './failure-order';
import { judgeTests } from './passes-by-tests';
import { judgeReply } from './replies';
import { describeFailure, describeStatus, describeTimeout, list } from './wording';

/** Undefined when the patched run prints neither the old failure nor a new one that stops it. */
function judgePrinted({ reproduction: { symptoms, run: before }, after, lines }: Comparison): Passes | undefined {
  const repeated = findRepeat(symptoms.failures, after.failures, lines);
  if (repeated) return result('failed', `The command still fails with ${describeFailure(repeated)}.`);

  const old = symptoms.failures.at(-1);
  const fresh = after.failures.filter((failure) => !before.failures.some((other) => isRepeatOf(other, failure, lines)));
  const next = fresh.at(-1);
  const wasSurvived = after.exitCode === 0 && before.exitCode !== 0 && failingTests(after).length === 0;
  if (!next || (wasSurvived && !(old && sameFailure(old, next)))) return undefined;
  const isOwnDoing = fresh.some((failure) => lines.isToBlame(failure));
  // A compiler reports some errors only once the others are gone, wherever they are.
  const isNext = old && (isDiagnostic(old) || after.exchange?.isPage === true || isLater(old, next, lines));
  if (isNext && !isOwnDoing && !wasSurvived) return progress(isDiagnostic(next) ? (fresh[0] ?? next) : next);
  return result('failed', `The command now fails with ${describeFailure(next)}.`);
}

function judgeEnding({ reproduction, after }: Comparison): Passes {
  const old = reproduction.symptoms.failures.at(-1);
  const remaining = after.failures.find(isDiagnostic);
  if (after.exitCode !== 0 && old && remaining) return progress(remaining);
  if (after.exitCode !== 0) return result('failed', `With the fix, the command ${describeStatus(after)}.`);
  const failing = failingTests(after);
  if (failing.length > 0) return result('failed', `With the fix, the command fails ${list(failing)}.`);
  if (after.tests.size > 0 && countPassedTests(after) === 0)
    return result('failed', 'With the fix, the command skips all of its tests.');
  return result('passed', `The ${old ? 'failure is gone and the ' : ''}command succeeds.`);
}

/** The second check, on one patched run. */
export async function judgePasses(comparison: Comparison): Promise<Passes> {
  const { after, reproduction } = comparison;
  if (after.timedOut) return result('doubt', `With the fix, the command ${describeTimeout(after)}`);
  if (reproduction.symptoms.tests.length > 0) return judgeTests(comparison);
  return (
    judgePrinted(comparison) ?? (after.exchange ? judgeReply(comparison, after.exchange) : judgeEnding(comparison))
  );
}
