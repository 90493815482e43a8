import { sameFailure, sameMessage } from '../../failures';
import type { Failure } from '../../failures/failure';
import { failingTests, isFailing, reportOf, type CopyRun } from '../../run/copy-run';
import type { Check } from '../verdict';
import type { CheckStep, Findings, RanCandidate } from './candidate';
import { usesChance } from './chance';
import { isFixed, newFailures } from './comparison';
import { undefinedName, type PatchLines } from './patch-lines';
import { describeTimeout, list } from './wording';

/** Pairs of runs, one with the patch and one without. A coin toss survives n pairs once in 4^n times. */
const effort = {
  /** So many pairs are run unless one run takes longer than `slowRunMs`. */
  leastPairs: 2,
  slowRunMs: 30_000,
  cheap: { pairs: 10, ms: 2500 },
  withChance: { pairs: 8, ms: 45_000 },
  flaky: { pairs: 20, mostPairs: 60, ms: 120_000 },
};
/** A flaky failure counts as fixed when luck would explain the counts at most this often. */
const mostLuck = 0.005;

/** The chance that all `failed` failures fall among the unpatched runs, were the patch to change nothing. */
function luckOf(failed: number, pairs: number): number {
  let chance = 1;
  for (let index = 0; index < failed; index++) chance *= (pairs - index) / (2 * pairs - index);
  return chance;
}

/** A name that does not exist fails whenever its line runs, and once it is replaced that failure cannot come back by luck. */
function removesUnknownName(failures: readonly Failure[], lines: PatchLines): boolean {
  const isRemoved = (failure: Failure): boolean => {
    const { type, location } = failure;
    const name = undefinedName(failure);
    return /^(Name|Reference)Error$/.test(type ?? '') && !!name && !!location && lines.replacesWord(location, name);
  };
  return failures.length > 0 && failures.every(isRemoved);
}

interface OfferedPair {
  readonly seed: number;
  readonly patched?: CopyRun;
  readonly unpatched?: CopyRun;
}
const offeredPairs = new WeakMap<RanCandidate, OfferedPair>();

/** Spares the repeats the runs that an earlier step has made with probes of its own. */
export function offerPair(candidate: RanCandidate, { seed, patched, unpatched }: OfferedPair): void {
  // A probe may be why a run went otherwise, so that one is made again.
  offeredPairs.set(candidate, {
    seed,
    patched: patched && !patched.timedOut && passesAgain(candidate, patched) ? patched : undefined,
    unpatched: unpatched && showsFailure(candidate, unpatched) ? unpatched : undefined,
  });
}

const unsteadyCandidates = new WeakSet<RanCandidate>();

/** A patched run went otherwise. Its probe may be why, or state that a pair in the other order brings out. */
export function askForAnotherPair(candidate: RanCandidate): void {
  unsteadyCandidates.add(candidate);
}

/** Where chance may play a part, a run that is kept only if it went as expected would bias the count. */
function spareRuns(candidate: RanCandidate, seed: number, hasChance: boolean): Partial<OfferedPair> {
  const offered = offeredPairs.get(candidate);
  return offered?.seed === seed && !hasChance ? offered : {};
}

export const checkRepeats: CheckStep = async (candidate, soFar) => {
  if (soFar.outcome !== 'verified' || candidate.goal.profile || candidate.runner.isRunSparingly) return undefined;
  candidate.report('Repeating the runs to rule out luck');
  const { runner, patch, reproduction, after, lines } = candidate;
  const { symptoms, runs, hang } = reproduction;
  const hasChance = await usesChance(runner, after, patch);
  if (!hasChance && runs.length === 1 && removesUnknownName(symptoms.failures, lines)) return undefined;
  if (hang && after.durationMs > runner.timeoutMs / 2)
    return noted('doubt', 'With the fix, the command ends, but too near the time limit to tell a hang from slow work.');
  return repeatRuns(candidate, hasChance);
};

/** `wrong` is a patched run that went wrong, and is shown in place of the first. */
function noted(status: Check['status'], detail: string, wrong?: CopyRun): Findings {
  return { checks: [{ name: 'passes', status, detail }], ...(wrong && { after: reportOf(wrong) }) };
}

function showsFailure(
  { reproduction: { symptoms, hang }, passes: { fixed }, after }: RanCandidate,
  run: CopyRun,
): boolean {
  if (hang && run.timedOut) return true;
  if (fixed.length > 0) return fixed.some((id) => isFailing(run.tests.get(id)));
  if (symptoms.failures.length === 0) return run.exitCode !== 0 && !run.timedOut;
  // A failure of the same kind that the program logs and survives, with or without the patch, is not the goal.
  const survives = (failure: Failure): boolean =>
    after.failures.some((other) => sameFailure(other, failure) && sameMessage(other, failure));
  return run.failures.some((failure) =>
    symptoms.failures.some((old) => sameFailure(old, failure) && !survives(failure)),
  );
}

function passesAgain(candidate: RanCandidate, run: CopyRun): boolean {
  const { reproduction, passes, lines } = candidate;
  const { fixed } = passes;
  return (
    fixed.every((id) => isFixed(id, reproduction.run, run)) &&
    (run.exitCode === 0 || failingTests(run).length > 0) &&
    (fixed.length > 0 || (failingTests(run).length === 0 && !showsFailure(candidate, run))) &&
    newFailures(reproduction.run, run, lines).length === 0
  );
}

/**
 * Runs the command again with and without the patch, on the same seeds, to tell a fix from luck. The order changes
 * from pair to pair, so that neither time nor state kept outside the project favours one side.
 */
async function repeatRuns(candidate: RanCandidate, hasChance: boolean): Promise<Findings> {
  const { runner, patch, goal, reproduction, after: firstAfter, passes, signal } = candidate;
  const { spec, run: before, runs, hang } = reproduction;
  const unpatchedMs = hang && Math.min(proofOfHangMs(firstAfter), runner.timeoutMs);
  const failsAnyway = new Set(runs.flatMap(failingTests));
  const failsPatched = new Set<string>();
  const startedAt = performance.now();
  let [pairs, failed] = [1, 1];
  const needsMore = (): boolean => {
    const pairMs = (unpatchedMs ?? before.durationMs) + firstAfter.durationMs;
    const allows = ({ pairs: most, ms }: { pairs: number; ms: number }): boolean =>
      pairs < most && performance.now() - startedAt + pairMs < ms;
    // The seeds on which it passed before it failed count too.
    if (pairs < Math.max(runs.length + 1, effort.leastPairs) + Number(unsteadyCandidates.has(candidate))) return true;
    if (failed === pairs)
      return (
        allows({ ...effort.cheap, ms: goal.repeatMs ?? effort.cheap.ms }) || (hasChance && allows(effort.withChance))
      );
    const isPromising = failed >= 3 && luckOf(failed, pairs) > mostLuck;
    return allows({ ...effort.flaky, pairs: isPromising ? effort.flaky.mostPairs : effort.flaky.pairs });
  };

  for (let seed = 1; needsMore(); seed++) {
    if (seed === spec.seed) continue;
    const spare = spareRuns(candidate, seed, hasChance);
    const runBefore = async (): Promise<CopyRun> =>
      runs[seed - 1] ?? spare.unpatched ?? runner.run({ ...spec, seed, timeoutMs: unpatchedMs }, signal);
    const runAfter = async (): Promise<CopyRun> => spare.patched ?? runner.run({ ...spec, seed, patch }, signal);
    const early = pairs % 2 === 0 ? await runBefore() : undefined;
    const isSlow = pairs === 1 && spec.seed === 1 && firstAfter.durationMs > effort.slowRunMs;
    const patched = isSlow ? firstAfter : await runAfter();
    const unpatched = early ?? (await runBefore());
    if (isSlow && showsFailure(candidate, unpatched))
      return noted('passed', `${passes.check.detail} It is too slow to repeat, so it ran only once with the fix.`);
    pairs += 1;
    if (showsFailure(candidate, unpatched)) failed += 1;
    if (patched.timedOut) return noted('doubt', `With the fix, run ${pairs} ${describeTimeout(patched)}`, patched);
    if (!passesAgain(candidate, patched)) {
      const detail = `The failure comes and goes: ${failed} of ${pairs} runs failed without the fix, and one failed with it.`;
      return noted('failed', detail, patched);
    }
    for (const id of failingTests(unpatched)) failsAnyway.add(id);
    for (const id of failingTests(patched)) failsPatched.add(id);
  }

  const counts = `${failed} of ${pairs} runs failed without the fix, and none failed with it`;
  if (failed < pairs && luckOf(failed, pairs) > mostLuck)
    return noted('doubt', `The failure comes and goes without the fix too: ${counts}, which may be luck.`);
  const unsteady = [...failsPatched].filter((id) => !failsAnyway.has(id));
  if (unsteady.length > 0)
    return noted('doubt', `With the fix, ${list(unsteady)} fails on some runs, and never did before.`);
  return noted('passed', `${passes.check.detail} ${counts}.`);
}

/** An unpatched run that lasts this long is not merely as slow as the patched one. */
function proofOfHangMs(patched: CopyRun): number {
  return Math.round(Math.max(1000, 4 * patched.durationMs));
}
