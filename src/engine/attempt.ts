import { headline, sameFailure, sameMessage, type Failure } from '../failures';
import type { Diagnosis } from '../fixers/fixer';
import type { Patch } from '../patch';
import { combinePatches, reversePatch } from '../patch/changes';
import { isLater, isRepeatOf } from '../verify/checks/failure-order';
import { PatchLines } from '../verify/checks/patch-lines';
import type { Verdict } from '../verify/verdict';
import type { FailureState } from './failure-state';

/** A patch against the user's project, with everything kept from earlier failures in it. */
export interface Attempt {
  readonly patch: Patch;
  readonly diagnosis: Diagnosis;
  readonly verdict: Verdict;
}

const looksAlike = (first: Failure, second: Failure): boolean =>
  sameFailure(first, second) && sameMessage(first, second);

/** Whether an earlier failure is back. The same words further on, at a line that no patch since has written, are a second slip. */
export function isRepeat(earlier: FailureState, { failure, patch }: FailureState, root: string): boolean {
  if (!looksAlike(earlier.failure, failure)) return false;
  if (!patch) return true;
  const lines = new PatchLines(root, earlier.patch ? combinePatches(reversePatch(earlier.patch), patch) : patch);
  return isRepeatOf(earlier.failure, failure, lines) || !isLater(earlier.failure, failure, lines);
}

export function isMasked(verdict: Verdict): boolean {
  return verdict.checks.some((check) => check.name === 'not-masked' && check.status === 'failed');
}

/** A verdict speaks of the first failure. The part for a later one must be proved too: its error gone, its test passing. */
export function verdictFor(earlier: FailureState, patch: Patch, verdict: Verdict, root: string): Verdict {
  const { failure } = earlier;
  const printed = verdict.after?.failures ?? [];
  const ofItsTest = printed.find(({ test }) => verdict.outcome === 'verified' && test && test === failure.test);
  // A second slip lets the work go on, and is never enough for `verified`.
  const isBack = (other: Failure): boolean =>
    verdict.laterFailure ? isRepeat(earlier, { failure: other, patch }, root) : looksAlike(failure, other);
  if (!ofItsTest && !printed.some(isBack)) return verdict;
  return {
    ...verdict,
    outcome: 'refuted',
    reason: `It still fails with ${headline(ofItsTest ?? failure)}`,
    laterFailure: undefined,
  };
}

function rank({ verdict }: Attempt): number {
  if (verdict.outcome === 'verified') return 3;
  if (verdict.outcome === 'refuted') return 0;
  return isMasked(verdict) ? 1 : 2;
}

/** The attempt to show the user. The newer one wins a tie. */
export function better(older: Attempt | undefined, newer: Attempt): Attempt {
  return older && rank(older) > rank(newer) ? older : newer;
}

export function joinDiagnoses(first: Diagnosis | undefined, second: Diagnosis): Diagnosis {
  if (!first) return second;
  return {
    rootCause: `${first.rootCause}\n\n${second.rootCause}`,
    userAction: second.userAction,
    rules: [...new Set([...(first.rules ?? []), ...(second.rules ?? [])])],
    prevention: second.prevention ?? first.prevention,
    searches: second.searches ?? first.searches,
    manualChecks: [...new Set([...first.manualChecks, ...second.manualChecks])],
  };
}

/** Equal for patches with one result, whatever the order of their edits, their blank lines and their line ends. */
export function essence({ changes }: Patch): string {
  const lines = (text: string | null): string[] | undefined =>
    text
      ?.split('\n')
      .map((line) => line.trimEnd())
      .filter(Boolean);
  return JSON.stringify(
    changes.map(({ path, renamedFrom, after }) => JSON.stringify([path, renamedFrom, lines(after)])).sort(),
  );
}
