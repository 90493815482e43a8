import type { Diagnosis } from '../fixers/fixer';
import type { Patch } from '../patch';
import { isRejected, type Verdict } from '../verify/verdict';

/** A patch against the user's project, with everything kept from earlier failures in it. */
export interface Attempt {
  readonly patch: Patch;
  readonly diagnosis: Diagnosis;
  readonly verdict: Verdict;
}

function rank({ verdict }: Attempt): number {
  if (verdict.outcome === 'verified') return 3;
  if (verdict.outcome === 'refuted') return 0;
  return isRejected(verdict) ? 1 : 2;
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
