import { headline, sameFailure, sameMessage, type Failure } from '../../failures';
import { combinePatches, reversePatch } from '../../patch/changes';
import type { PrintedFailure } from '../goal';
import type { Verdict } from '../verdict';
import { found, type Candidate, type CheckStep } from './candidate';
import { isLater, isRepeatOf } from './failure-order';
import { PatchLines } from './patch-lines';

const looksAlike = (first: Failure, second: Failure): boolean =>
  sameFailure(first, second) && sameMessage(first, second);

/** Whether an earlier failure is back. The same words further on, at a line that no patch since has written, are a second typo. */
export function isRepeat(earlier: PrintedFailure, { failure, patch }: PrintedFailure, root: string): boolean {
  if (!looksAlike(earlier.failure, failure)) return false;
  if (!patch) return true;
  const lines = new PatchLines(root, earlier.patch ? combinePatches(reversePatch(earlier.patch), patch) : patch);
  return isRepeatOf(earlier.failure, failure, lines) || !isLater(earlier.failure, failure, lines);
}

/** What a run still shows of the goal's exposed failure. `isProved` says that the first failure's fix is. */
export function remainsOfExposed(
  { goal: { exposed, project }, patch }: Candidate,
  { after, laterFailure, isProved }: Pick<Verdict, 'after' | 'laterFailure'> & { readonly isProved: boolean },
): Failure | undefined {
  if (!exposed || !after) return undefined;
  const ofItsTest = after.failures.find(({ test }) => isProved && test && test === exposed.failure.test);
  // A second typo lets the work go on, and is never enough for `verified`.
  const isBack = (failure: Failure): boolean =>
    laterFailure ? isRepeat(exposed, { failure, patch }, project.root) : looksAlike(exposed.failure, failure);
  return ofItsTest ?? (after.failures.some(isBack) ? exposed.failure : undefined);
}

/** The other steps speak of the first failure. The fix of a later one must be proved too: its error gone, its test passing. */
export const checkExposedFailure: CheckStep = (candidate, soFar) => {
  const remains = remainsOfExposed(candidate, { ...soFar, isProved: soFar.outcome === 'verified' });
  return remains && found('passes', 'failed', `It still fails with ${headline(remains)}`);
};
