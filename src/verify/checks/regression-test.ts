// A model writes a regression test after it has seen its own fix, so the test is held to more than a user's command is.
import path from 'node:path';
import { headline, sameFailure, sameMessage, type Failure, type Frame } from '../../failures';
import { testConfirmed } from '../conclusion';
import type { Goal } from '../goal';
import type { Baseline } from './baseline';
import { found, type CheckStep } from './candidate';

/** What a test raises when it uses a name or a signature that only the fix brings. */
const misuse = /^(?:Import|ModuleNotFound|Attribute|Name|Type|Reference|Syntax|Indentation)Error$/;

const isOnlyWords = ({ type, frames }: Failure): boolean => type === null && frames.length === 0;
const crashSite = ({ frames }: Failure): Frame | undefined => frames.findLast(({ library }) => !library);

/** One function can fail with one type of error in several places. */
function isAtSameStatement(given: Failure, printed: Failure): boolean {
  const [theirs, ours] = [crashSite(given), crashSite(printed)];
  if (!theirs || !ours || theirs.line === ours.line) return true;
  return theirs.source && ours.source ? theirs.source.trim() === ours.source.trim() : sameMessage(given, printed);
}

/** Why a test that failed without the fix still does not show `failure`. With null, any fault of the project will do. */
function whyNotShown(failure: Failure | null, printed: readonly Failure[], testPath: string): string | undefined {
  const [first] = printed;
  if (!first) return undefined;
  const isTestsOwn = ({ location }: Failure): boolean =>
    !location || path.win32.basename(location.file) === path.posix.basename(testPath);
  const shows = (each: Failure): boolean => {
    if (!failure || isOnlyWords(failure)) return !(isTestsOwn(each) && misuse.test(each.type ?? ''));
    if (failure.frames.length > 0) return sameFailure(failure, each) && isAtSameStatement(failure, each);
    return sameMessage(failure, each) && !isTestsOwn(each);
  };
  if (printed.some(shows)) return undefined;
  const line = first.location ? ` at ${path.win32.basename(first.location.file)}:${first.location.line}` : '';
  return `Without the fix, the test fails in another way: ${headline(first)}${line}.`;
}

/** Takes back a reproduction in which the test failed for another reason than the goal's. */
export function checkTestShowsFailure(baseline: Baseline, { failure, testPath }: Goal): Baseline {
  const run = baseline.reproduction?.run;
  const detail = run && testPath && whyNotShown(failure, run.failures, testPath);
  return detail ? { check: { name: 'reproduced', status: 'failed', detail }, run } : baseline;
}

export const checkTestProvesFix: CheckStep = ({ goal }, { outcome, after }) => {
  const { failure, testPath, isTestConfirmed } = goal;
  if (!testPath || outcome !== 'verified') return undefined;
  if (after?.exitCode !== 0) return found('passes', 'failed', `With the fix, part of ${testPath} still fails.`);
  if (!failure || !isOnlyWords(failure)) return undefined;
  if (isTestConfirmed) return testConfirmed;
  const detail = `${testPath} fails without the fix and passes with it, but only you can say that it tests what you meant.`;
  return found('reproduced', 'doubt', detail);
};
