import { measureRun } from '../../debugger/profiles';
import { cleanText } from '../../failures';
import { limits } from '../../system/limits';
import { describeAmount, type Profile } from '../../system/profile';
import type { RunSpec } from '../../run/copy-runner';
import type { CopyRun } from '../../run/copy-run';
import { hasPassed, type Check } from '../verdict';
import { keptForGoal, type CheckStep, type RanCandidate } from './candidate';

type OutputLines = readonly string[];

interface MeasuredRun {
  readonly profile: Profile;
  readonly succeeded: boolean;
  /** The lines of standard output, then those of standard error. */
  readonly lines: OutputLines;
}

/** The patched cost may be at most `share` of the unpatched one, and must be lower by `least`. */
const clearGain = { cpu: { share: 0.75, least: 20 }, memory: { share: 0.5, least: 32 * 1024 } };
/** Past this share, the patch has changed nothing that was measured. */
const noGain = 0.9;
const readings = /\b\d[\d.,]*(e-?\d+)? ?([mnµu]?s|secs?|seconds?|[KMG]i?B|kB)\b/g;

const ownCost = ({ rows }: Profile): number => rows.reduce((sum, { amount }) => sum + amount, 0);
const check = (status: Check['status'], detail: string): Check => ({ name: 'passes', status, detail });

/** What two unpatched runs print differently, such as a time, is compared without its numbers. */
function firstDifference(first: OutputLines, second: OutputLines, patched: OutputLines): string | undefined {
  const shapeOf = (line: string | undefined): string | undefined => line?.replace(/\d[\da-f.]*/g, '#');
  for (let index = 0; index < Math.max(first.length, patched.length); index++) {
    const [old, again, now] = [first[index], second[index], patched[index]];
    if (old === now || (old !== again && shapeOf(old) === shapeOf(now))) continue;
    const quote = (line: string | undefined): string => (line === undefined ? 'nothing' : `"${line.slice(0, 120)}"`);
    return `${quote(now)} where it printed ${quote(old)}`;
  }
  return undefined;
}

/** Says whether every patched run was clearly better than every unpatched one. */
function judgeGain(before: readonly Profile[], after: readonly Profile[]): Check {
  const kind = before[0]?.kind ?? 'cpu';
  const { share, least } = clearGain[kind];
  const compare = (read: (profile: Profile) => number): [number, number] => [
    Math.min(...before.map(read)),
    Math.max(...after.map(read)),
  ];
  const [old, now] = compare(ownCost);
  const figures = `${kind === 'cpu' ? 'CPU time in your code' : 'Memory growth'} went from ${describeAmount(kind, old)} to ${describeAmount(kind, now)}`;
  if (old < least) return check('doubt', `${figures}, which is too little to compare. Give the command more work.`);
  if (Math.min(...after.map(ownCost)) > noGain * old)
    return check('failed', `With the fix, it is no better: ${figures}.`);
  if (now > share * old || old - now < least) return check('doubt', `${figures}, which may be noise.`);
  // Work that has moved out of sight, or memory that is now taken during the warm-up, is not saved.
  const [oldWhole, nowWhole] = compare(({ total, held }) => held ?? total);
  if (oldWhole - nowWhole < (old - now) / 4) {
    const verb = kind === 'cpu' ? 'uses' : 'holds';
    return check('doubt', `${figures}, but the program as a whole ${verb} about as much as before.`);
  }
  const pair = `the best of ${before.length} runs without the fix to the worst of ${after.length} with it`;
  return check('passed', `${figures}, even comparing ${pair}.`);
}

/** A gain counts only if the command still does the same work. `run` is the first with the patch. */
function judgeWork(before: readonly MeasuredRun[], after: readonly MeasuredRun[], run: CopyRun, gain: Check): Check {
  if (![...before, ...after].every(({ succeeded }) => succeeded))
    return check('doubt', 'The command does not always succeed, or end in time, while it is being measured.');
  // A runner's own words change from run to run, and its tests are the better judge.
  if (run.tests.size > 0) return gain;
  const [first = [], second = []] = before.map(({ lines }) => lines);
  const difference = after.map(({ lines }) => firstDifference(first, second, lines)).find(Boolean);
  const unproved = 'so nothing shows that it does the same work.';
  if (difference && firstDifference(first, second, second))
    return check('doubt', `The command prints something different on every run, ${unproved}`);
  if (difference) return check('failed', `With the fix, the command prints ${difference}.`);
  if (gain.status !== 'passed') return gain;
  return first.length > 0
    ? check('passed', `The command succeeds and prints the same output as before. ${gain.detail}`)
    : check('doubt', `${gain.detail} But the command prints nothing and runs no test, ${unproved}`);
}

async function measure({ runner, signal }: RanCandidate, kind: Profile['kind'], spec: RunSpec): Promise<MeasuredRun> {
  const printed = { stdout: '', stderr: '' };
  const onOutput = (text: string, stream: 'stdout' | 'stderr'): void => {
    printed[stream] = (printed[stream] + text).slice(-limits.terminalBytes);
  };
  const options = { kind, root: runner.copy.root, timeoutMs: runner.timeoutMs, saveTo: null, onOutput };
  const { recipe, launcher } = await runner.recipeInCopy(spec, signal);
  const { profile, ending } = await measureRun(recipe, { ...options, run: launcher.launch }, signal);
  const lines = [printed.stdout, printed.stderr].flatMap((text) =>
    cleanText(runner.paths.toOriginal(text)).replace(readings, '#').split('\n').filter(Boolean),
  );
  return { profile, succeeded: ending.exitCode === 0, lines };
}

const unpatchedMeasurements = keptForGoal((): MeasuredRun[] => []);

/** The second check for slow code or a leak. */
export const checkMeasurement: CheckStep = async (candidate, soFar) => {
  const { runner, reproduction, patch, goal } = candidate;
  if (!goal.profile || soFar.outcome === 'refuted' || !hasPassed(soFar, 'passes')) return undefined;
  if (runner.isRunSparingly) {
    const detail = 'Measuring the command would take four more runs, and each would reach your real servers or files.';
    return { checks: [check('doubt', detail)] };
  }
  candidate.report('Measuring with and without the fix');
  const before = unpatchedMeasurements(candidate);
  const after: MeasuredRun[] = [];
  for (const round of [0, 1]) {
    before[round] ??= await measure(candidate, goal.profile.kind, reproduction.spec);
    after.push(await measure(candidate, goal.profile.kind, { ...reproduction.spec, patch }));
  }
  const [olds, nows] = [before.map(({ profile }) => profile), after.map(({ profile }) => profile)];
  const [best] = olds.toSorted((a, b) => ownCost(a) - ownCost(b));
  const [worst] = nows.toSorted((a, b) => ownCost(b) - ownCost(a));
  const measurement = best && worst && { before: best, after: worst };
  return { checks: [judgeWork(before, after, candidate.after, judgeGain(olds, nows))], measurement };
};
