import type { RanCandidate } from '../checks/candidate';
import type { CheckName } from '../verdict';
import type { Pair } from './pairs';
import type { WatchedCode } from './scope';
import { isAlike, callKey, type CallOutcome } from './values';

/** What the runs showed, and how the failure bears on it. */
export interface BehaviourObservations {
  readonly candidate: RanCandidate;
  readonly scope: WatchedCode;
  readonly pairs: readonly Pair[];
  /** The calls that showed the failure, innermost first. */
  readonly failing: readonly Pair[];
  /** The failure was an error and no wrong result, so it gives no reason for a working call to change. */
  readonly isCrash: boolean;
  /** A test or an assertion that failed now passes, and so has a say on what the failing input gives. */
  readonly isTested: boolean;
}

export interface Doubt {
  readonly check: CheckName;
  /** A whole sentence. */
  readonly detail: string;
  readonly pair?: Pair;
}

export type Compared = Pair & { readonly before: CallOutcome };

export const differs = (pair: Pair): pair is Compared => pair.before !== undefined && !isAlike(pair.before, pair.after);

/** The calls of the same function that both sides got, apart from the wild ones. */
export function comparedCallsOf({ call }: Pair, { pairs }: BehaviourObservations): Compared[] {
  return pairs.filter(
    (other): other is Compared => other.call.id === call.id && !!other.before && !other.variation?.isWild,
  );
}

/** The inputs that are derived from this call. */
export function variantsOf({ call }: Pair, { pairs }: BehaviourObservations): Pair[] {
  return pairs.filter(({ base }) => base && callKey(base) === callKey(call));
}

/** Of some pairs, those that vary the same value of the same call as this one. */
export function seriesOf<Item extends Pair>({ base, variation }: Pair, pairs: readonly Item[]): Item[] {
  return pairs.filter((other) => other.base === base && other.variation?.slot === variation?.slot);
}

/** Says what is wrong with a call, or gives undefined. */
export type Sign<Item extends Pair = Pair> = (pair: Item, observed: BehaviourObservations) => string | undefined;

/** For each sign, the first pair that shows it. */
export function findSigns<Item extends Pair>(
  signs: readonly Sign<Item>[],
  pairs: readonly Item[],
  observed: BehaviourObservations,
): { pair: Item; finding: string }[] {
  return signs.flatMap((sign) => {
    for (const pair of pairs) {
      const finding = sign(pair, observed);
      if (finding) return { pair, finding };
    }
    return [];
  });
}

export function observationsOf(
  candidate: RanCandidate,
  scope: WatchedCode,
  pairs: readonly Pair[],
  isTested: boolean,
): BehaviourObservations {
  const { passes, reproduction } = candidate;
  const real = pairs.filter(({ isMadeUp }) => !isMadeUp).filter(differs);
  const threw = real.filter(
    ({ before, after, wasInFailingRun }) =>
      wasInFailingRun && before.error !== undefined && before.error !== after.error,
  );
  const reports = [
    ...passes.fixed.map((id) => reproduction.run.tests.get(id)?.message.slice(0, 200) ?? ''),
    ...reproduction.symptoms.failures.map(({ type }) => type ?? ''),
  ];
  // A function that gave a bad value without throwing was wrong all along, wherever the crash came.
  const gaveBadValue = real.some(
    ({ call, wasInFailingRun }) => wasInFailingRun && !threw.some((other) => other.call.id === call.id),
  );
  const isAsserted = reports.some((text) => /assert|expect\(|DID NOT RAISE/i.test(text));
  const isCrash = threw.length > 0 && !gaveBadValue && !isAsserted;
  const failing = isCrash ? threw : [...new Set([...threw, ...real])];
  return { candidate, scope, pairs, failing, isCrash, isTested: isTested || isAsserted };
}
