import { isTheCommand, SuiteIndex } from '../suites/find-suites';
import type { Suite } from '../suites/suite';
import { pathsOf } from '../../run/copy-runner';
import { failingTests, reportOf } from '../../run/copy-run';
import { findCheck, hasPassed, type Verdict } from '../verdict';
import { keptForGoal, type Findings, type RanCandidate, type CheckStep } from './candidate';
import { newFailures } from './comparison';
import { findRegressions } from './regressions';
import { judgeRegressions, SuiteRuns, type SuiteResult } from './suite-runs';
import { count, describeFailure } from './wording';

const suitesOf = keptForGoal(({ runner }) => ({ index: new SuiteIndex(), runs: new SuiteRuns(runner) }));

function findingsOf({ status, detail, needs, suiteAfter }: SuiteResult): Findings {
  const checks = [{ name: 'nothing-else-broke', status, detail, ...(needs && { needs }) }] as const;
  return { checks, ...(suiteAfter && status === 'failed' && { suiteAfter: reportOf(suiteAfter) }) };
}

/** Whether the command passes, and lost none of its own tests. Only then is a patch worth further runs. */
export function isCommandSound(soFar: Verdict): boolean {
  return hasPassed(soFar, 'passes') && findCheck(soFar, 'nothing-else-broke')?.status === 'skipped';
}

/** The fourth check, as far as the command's own runs show. */
export const checkCommandTests: CheckStep = async ({ runner, patch, reproduction, after, passes, signal }) => {
  if (after.timedOut || passes.check.needs) return undefined;
  const suspects = findRegressions(reproduction.run, after);
  const finding = await judgeRegressions(runner, reproduction.plan, patch, suspects, signal);
  return finding && findingsOf(finding);
};

/** The rest of the fourth check. */
export const checkProjectTests: CheckStep = async (candidate, soFar) => {
  if (!isCommandSound(soFar)) return undefined;
  candidate.report("Running the project's tests");
  return findingsOf(await runSuites(candidate));
};

async function runSuites(candidate: RanCandidate): Promise<SuiteResult> {
  const { runner, goal, patch, reproduction, after, lines, signal } = candidate;
  const { index, runs } = suitesOf(candidate);
  const [fresh] = newFailures(reproduction.run, after, lines);
  if (fresh)
    return { status: 'failed', detail: `Patched, the command prints a new failure: ${describeFailure(fresh)}.` };

  const suites: Suite[] = goal.suite
    ? [{ command: goal.suite, cwd: runner.project.root, files: [] }]
    : await index.suitesFor(pathsOf(patch), { runner, run: reproduction.run, signal });
  const passed = [...after.tests.values()].filter(({ status }) => status === 'passed').length;
  const details = ['No new failure is printed.'];
  if (passed > 0) details.push(`${count(passed, 'test')} passed in the command, and none that passed before is lost.`);
  else if (suites.length === 0) details.push('No test suite was found, so nothing else was checked.');

  let doubt: SuiteResult | undefined;
  let spentMs = 0;
  // A command that stops at its first failure has not run the whole suite.
  const isComplete = after.tests.size > 0 && failingTests(after).length === 0;
  for (const [done, suite] of suites.entries()) {
    if (isComplete && isTheCommand(runner, suite)) continue;
    if (spentMs > 2 * runner.timeoutMs) {
      details.push(`The time limit allowed only the nearest ${done} of ${suites.length} suites.`);
      break;
    }
    const startedAt = performance.now();
    const finding = await runs.judge(suite, patch, lines, signal);
    spentMs += performance.now() - startedAt;
    if (finding.status === 'failed') return finding;
    if (finding.status === 'passed') details.push(finding.detail);
    else if (finding.needs) return finding;
    else doubt ??= finding;
  }
  return doubt ?? { status: 'passed', detail: details.join(' ') };
}
