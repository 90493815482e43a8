import { countPassedTests, failingTests } from '../../run/copy-run';
import { pathsOf } from '../../run/copy-runner';
import { findSuites, isTheCommand } from '../suites/find-suites';
import type { Suite } from '../suites/suite';
import { isCommandSound } from '../verdict';
import type { CheckStep, RanCandidate } from './candidate';
import { newFailures } from './comparison';
import { basisOf } from './proof';
import { findLostTests, judgeRegressions } from './regressions';
import { judgeSuite, type SuiteResult } from './suite-runs';
import { count, describeFailure } from './wording';

/** The fourth check, as far as the command's own runs show. */
export const checkCommandTests: CheckStep = async (candidate) => {
  const { reproduction, after, passes } = candidate;
  if (after.timedOut || passes.check.needs) return undefined;
  const check = await judgeRegressions(candidate, reproduction.spec, findLostTests(reproduction.run, after));
  return check && { checks: [check] };
};

/** The rest of the fourth check. */
export const checkProjectTests: CheckStep = async (candidate, soFar) => {
  if (!isCommandSound(soFar)) return undefined;
  candidate.report("Running the project's tests");
  const { fixed, suiteAfter, ...check } = await runSuites(candidate);
  return { checks: [{ name: 'nothing-else-broke', ...check }], suiteAfter, basis: basisOf(candidate, fixed) };
};

function suitesOf({ runner, goal, patch, reproduction, signal }: RanCandidate): Promise<Suite[]> {
  return findSuites(pathsOf(patch), { runner, run: reproduction.run, signal }, goal.suite);
}

/** The suites that the command itself does not run, nearest first. */
export async function otherSuitesOf(candidate: RanCandidate): Promise<Suite[]> {
  return (await suitesOf(candidate)).filter((suite) => !isTheCommand(candidate.runner, suite));
}

async function runSuites(candidate: RanCandidate): Promise<SuiteResult> {
  const { runner, reproduction, after, lines } = candidate;
  const [fresh] = newFailures(reproduction.run, after, lines);
  if (fresh)
    return { status: 'failed', detail: `With the fix, the command prints a new failure: ${describeFailure(fresh)}.` };

  const suites = await suitesOf(candidate);
  const passed = countPassedTests(reproduction.run);
  const details = passed > 0 ? [`The command's ${count(passed, 'test')} that passed before passed again.`] : [];
  const results: SuiteResult[] = [];
  const startedAt = performance.now();
  // A command that stops at its first failure has not run the whole suite.
  const isComplete = after.tests.size > 0 && failingTests(after).length === 0;
  for (const [done, suite] of suites.entries()) {
    if (isComplete && isTheCommand(runner, suite)) continue;
    if (performance.now() - startedAt > 2 * runner.timeoutMs) {
      details.push(`There was time for only ${done} of ${suites.length} test suites, those closest to the change.`);
      break;
    }
    const result = await judgeSuite(candidate, suite);
    if (result.status === 'failed' || result.needs) return result;
    results.push(result);
    details.push(result.detail);
  }
  const isEmpty = passed === 0 && results.every(({ nothingToCheck }) => nothingToCheck);
  return (
    results.find(({ status }) => status !== 'passed') ?? {
      status: 'passed',
      detail: details.join(' ') || 'No other test was found.',
      ...(isEmpty && { nothingToCheck: true }),
      fixed: Math.max(0, ...results.map(({ fixed = 0 }) => fixed)),
    }
  );
}
