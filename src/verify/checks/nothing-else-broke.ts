import { isTheCommand, SuiteIndex } from '../suites/find-suites';
import type { Suite } from '../suites/suite';
import { pathsOf } from '../../run/copy-runner';
import { failingTests, reportOf, type CopyRun } from '../../run/copy-run';
import { isCommandSound } from '../verdict';
import { keptForGoal, type Findings, type RanCandidate, type CheckStep } from './candidate';
import { newFailures } from './comparison';
import { basisOf } from './proof';
import { findRegressions } from './regressions';
import { judgeRegressions, SuiteRuns, type SuiteResult } from './suite-runs';
import { count, describeFailure } from './wording';

const suitesOf = keptForGoal(({ runner }) => ({ index: new SuiteIndex(), runs: new SuiteRuns(runner) }));

function findingsOf({ status, detail, needs, nothingToCheck, suiteAfter }: SuiteResult): Findings {
  const marks = { ...(needs && { needs }), ...(nothingToCheck && { nothingToCheck }) };
  const checks = [{ name: 'nothing-else-broke', status, detail, ...marks }] as const;
  return { checks, ...(suiteAfter && status === 'failed' && { suiteAfter: reportOf(suiteAfter) }) };
}

export function patchedSuiteRuns(candidate: RanCandidate): readonly CopyRun[] {
  const { latest } = suitesOf(candidate).runs;
  return latest?.patch === candidate.patch ? latest.runs : [];
}

/** The fourth check, as far as the command's own runs show. */
export const checkCommandTests: CheckStep = async ({ runner, patch, reproduction, after, passes, signal }) => {
  if (after.timedOut || passes.check.needs) return undefined;
  const suspects = findRegressions(reproduction.run, after);
  const finding = await judgeRegressions(runner, reproduction.spec, patch, suspects, signal);
  return finding && findingsOf(finding);
};

/** The rest of the fourth check. */
export const checkProjectTests: CheckStep = async (candidate, soFar) => {
  if (!isCommandSound(soFar)) return undefined;
  candidate.report("Running the project's tests");
  const result = await runSuites(candidate);
  return { ...findingsOf(result), basis: basisOf(candidate, result.fixed) };
};

async function findSuites(candidate: RanCandidate): Promise<Suite[]> {
  const { runner, goal, patch, reproduction, signal } = candidate;
  if (goal.suite) return [{ command: goal.suite, cwd: runner.project.root, files: [] }];
  return suitesOf(candidate).index.suitesFor(pathsOf(patch), { runner, run: reproduction.run, signal });
}

/** The suites that the command itself does not run, nearest first. */
export async function otherSuitesOf(candidate: RanCandidate): Promise<Suite[]> {
  return (await findSuites(candidate)).filter((suite) => !isTheCommand(candidate.runner, suite));
}

async function runSuites(candidate: RanCandidate): Promise<SuiteResult> {
  const { runner, patch, reproduction, after, lines, signal } = candidate;
  const { runs } = suitesOf(candidate);
  const [fresh] = newFailures(reproduction.run, after, lines);
  if (fresh)
    return { status: 'failed', detail: `With the fix, the command prints a new failure: ${describeFailure(fresh)}.` };

  const suites = await findSuites(candidate);
  const passed = [...reproduction.run.tests.values()].filter(({ status }) => status === 'passed').length;
  const details = passed > 0 ? [`The command's ${count(passed, 'test')} that passed before passed again.`] : [];
  const results: SuiteResult[] = [];
  let spentMs = 0;
  // A command that stops at its first failure has not run the whole suite.
  const isComplete = after.tests.size > 0 && failingTests(after).length === 0;
  for (const [done, suite] of suites.entries()) {
    if (isComplete && isTheCommand(runner, suite)) continue;
    if (spentMs > 2 * runner.timeoutMs) {
      details.push(`There was time for only ${done} of ${suites.length} test suites, those closest to the change.`);
      break;
    }
    const startedAt = performance.now();
    const finding = await runs.judge(suite, patch, lines, signal);
    spentMs += performance.now() - startedAt;
    if (finding.status === 'failed' || finding.needs) return finding;
    results.push(finding);
    details.push(finding.detail);
  }
  return (
    results.find(({ status }) => status !== 'passed') ?? {
      status: 'passed',
      detail: details.join(' ') || 'No other test was found.',
      nothingToCheck: passed === 0 && results.every(({ nothingToCheck }) => nothingToCheck),
      fixed: Math.max(0, ...results.map(({ fixed = 0 }) => fixed)),
    }
  );
}
