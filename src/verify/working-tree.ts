// Changes that are already in the user's files. They often bring their own test, and the command need not have failed before.
import type { FileChange, Patch } from '../patch/patch';
import { hasFailed, reportOf } from '../run/copy-run';
import { isTestPath } from '../system/test-paths';
import type { Findings } from './checks/candidate';
import { neededToPass, refusedCheck } from './checks/refusals';
import { findRegressions, judgeRegressions } from './checks/regressions';
import { describeEnding, describeTimeout } from './checks/wording';
import { skipped, withFindings } from './conclusion';
import type { Goal } from './goal';
import { judgeMasking } from './masking';
import { roleOf } from './masking/file-roles';
import { withTestsOnBothSides } from './tests-on-both-sides';
import { findCheck, hasPassed, type Check, type Verdict } from './verdict';
import type { CopyWork, Verifier } from './verifier';

const isTestChange = ({ path, after }: FileChange): boolean => after !== null && isTestPath(path);

/**
 * Judges a patch against the goal's project, with its new and changed tests on both sides. `settle` matches a goal's
 * failure with what the command prints.
 */
export async function judgeWorkingTree(
  verifier: Verifier,
  patch: Patch,
  given: Goal,
  settle: (goal: Goal) => Promise<Goal>,
  signal: AbortSignal,
): Promise<Verdict> {
  const split = given.recipe && withTestsOnBothSides(patch, given, isTestChange);
  if (split) {
    const goal = await settle(split.goal);
    const { check } = await verifier.reproduce(goal, signal);
    const isRunSparingly = (): Promise<boolean | undefined> =>
      verifier.onCopy(goal, (runner) => Promise.resolve(runner.isRunSparingly), signal);
    // Where the new tests show no failure, the old ones may: the fault was in a test, or a test has been weakened.
    if (check.status !== 'failed' || (await isRunSparingly()))
      return withTestEdits(await judge(verifier, split.fix, goal, signal), split.tests, given);
  }
  return judge(verifier, patch, await settle(given), signal);
}

async function judge(verifier: Verifier, patch: Patch, goal: Goal, signal: AbortSignal): Promise<Verdict> {
  const verdict = await verifier.verify(patch, goal, signal);
  if (!verdict.before || findCheck(verdict, 'reproduced')?.status !== 'failed') return verdict;
  const findings = await verifier.onCopy(goal, lookForBreakage(patch), signal);
  if (!findings) return verdict;
  // With no failure to hide, only what the patch does to the tests can be masking.
  const changes = patch.changes.filter(({ path, before, after }) => roleOf(path, after ?? before ?? '') !== 'source');
  const input = { project: goal.project, patch: { changes }, failure: null, coveredByAssertion: true };
  const { check, editedTests } = await judgeMasking(input);
  return withFindings(verdict, { ...findings, checks: [...(findings.checks ?? []), check], editedTests });
}

/** Both sides ran with the edits to tests, so no check has seen them yet. */
async function withTestEdits(verdict: Verdict, tests: Patch, { project, failure }: Goal): Promise<Verdict> {
  const shown = failure ?? verdict.before?.failures.at(-1) ?? null;
  const input = { project, patch: tests, failure: shown, coveredByAssertion: true };
  const { check, editedTests } = await judgeMasking(input);
  const isGraver = hasPassed(verdict, 'not-masked') ? check.status !== 'passed' : check.status === 'failed';
  const findings = { checks: isGraver ? [check] : [], editedTests: [...verdict.editedTests, ...editedTests] };
  return isGraver || editedTests.length > 0 ? withFindings(verdict, findings) : verdict;
}

/** A command that passed before proves no fix, and can still show that the patch breaks something. */
function lookForBreakage(patch: Patch): CopyWork<Findings | undefined> {
  return async (runner, { run: before }, signal) => {
    if (!before || hasFailed(before)) return undefined;
    const { spec } = runner;
    const after = await runner.run({ ...spec, patch, isDecisive: true }, signal);
    const { root } = runner.project;
    const found = (...checks: Check[]): Findings => ({ checks, after: reportOf(after), blocked: after.blocked });
    const refused = refusedCheck('passes', 'With the changes, the command', neededToPass(after, root), root);
    if (refused) return found(refused);

    const suspects = findRegressions(before, after);
    const lost = after.timedOut ? undefined : await judgeRegressions({ runner, patch, signal }, spec, suspects);
    const passedBefore = skipped('reproduced', 'The command passes without the changes.');
    const passes = (status: Check['status'], how: string): Check => ({
      name: 'passes',
      status,
      detail: `With the changes, the command ${how}`,
    });
    if (lost) return found(passedBefore, lost);
    if (after.timedOut) return found(passedBefore, passes('doubt', describeTimeout(after)));
    if (hasFailed(after))
      return found(
        passedBefore,
        passes(suspects.size > 0 ? 'doubt' : 'failed', `${describeEnding(after)}. It passed before.`),
      );
    const detail =
      'The command passes with and without the changes, so it proves no fix. Add a test that fails without them.';
    return found({ name: 'reproduced', status: 'failed', detail }, passes('passed', 'succeeds.'));
  };
}
