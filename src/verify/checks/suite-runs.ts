// One of the project's suites, with and without the patch.
import path from 'node:path';
import { countPassedTests, failingTests, reportOf, type CopyRun } from '../../run/copy-run';
import { pathsOf, type RunSpec } from '../../run/copy-runner';
import { assertExpected, describeError } from '../../system/errors';
import { describeCommand } from '../../system/recipe';
import { clip } from '../../system/text';
import { isTestFile } from '../masking/file-roles';
import { nearestFirst } from '../suites/find-suites';
import { getPastLinters } from '../suites/linters';
import { specOf, type Suite } from '../suites/suite';
import type { Check, Verdict } from '../verdict';
import { runUnpatched, type RanCandidate } from './candidate';
import { newFailures } from './comparison';
import { countFixedTests } from './proof';
import { originalsUsed } from './ran-the-patch';
import { findRegressions, judgeRegressions } from './regressions';
import { neededToPass, refusedCheck } from './refusals';
import { count, describeFailure, describeStatus, describeTimeout, inFolder, lastLine, list } from './wording';

export interface SuiteResult extends Omit<Check, 'name'>, Pick<Verdict, 'suiteAfter'> {
  /** How many of its tests failed without the patch and pass with it. */
  readonly fixed?: number;
}

/** How many of the nearest files to try in turn, when the whole suite is too slow. */
const shortlists = [8, 3, 1];

export async function judgeSuite(candidate: RanCandidate, suite: Suite): Promise<SuiteResult> {
  const shown = describeCommand(suite.command).replace(/^\S*[\\/](?=\S+)/, '');
  const name = `"${clip(shown, 100)}"${inFolder(candidate.project.root, suite.cwd)}`;
  try {
    return await compare(candidate, suite, name);
  } catch (error) {
    assertExpected(error);
    return { status: 'skipped', detail: `The suite ${name} could not be run. ${describeError(error)}` };
  }
}

/** The unpatched suite, or as many of its nearest files as the time limit allows. */
async function runWithinLimit(candidate: RanCandidate, suite: Suite): Promise<{ before: CopyRun; extent: string }> {
  const { runner, patch } = candidate;
  const run = (spec: RunSpec): Promise<CopyRun> => runUnpatched(candidate, { ...spec, isDecisive: true });
  const spec = specOf(runner, suite);
  const whole = await run(spec);
  let before = await getPastLinters(runner, spec, whole, run);
  let extent = before === whole ? '' : ' Its linter fails without the patch too, and was left out.';
  const nearest = before.timedOut && suite.only ? await nearestFirst(runner, suite, pathsOf(patch)) : [];
  for (const size of new Set(shortlists.map((most) => Math.min(most, nearest.length - 1)))) {
    if (size < 1 || !before.timedOut) break;
    before = await run(specOf(runner, suite, nearest.slice(0, size)));
    extent = ` The whole suite is too slow for the time limit, so only ${size} of ${nearest.length} test files ran, those closest to the change.`;
  }
  return { before, extent };
}

async function compare(candidate: RanCandidate, suite: Suite, name: string): Promise<SuiteResult> {
  const { runner, project, patch, lines, signal } = candidate;
  const { before, extent } = await runWithinLimit(candidate, suite);
  const doubt = (detail: string): SuiteResult => ({ status: 'doubt', detail });
  const refused = (run: CopyRun): SuiteResult | undefined =>
    refusedCheck('nothing-else-broke', `The suite ${name}`, neededToPass(run, project.root), project.root);
  if (before.timedOut) return refused(before) ?? doubt(`The suite ${name} ${describeTimeout(before)}`);
  const spec = { ...specOf(runner, suite), command: before.command, isDecisive: true };
  const after = await runner.run({ ...spec, patch, traceLoads: true }, signal);
  candidate.suiteRuns.push(after);
  const failed = (detail: string): SuiteResult => ({ status: 'failed', detail, suiteAfter: reportOf(after) });
  const cutShort = refused(after);
  if (cutShort) return cutShort;
  if (after.timedOut) return doubt(`With the fix, the suite ${name} ${describeTimeout(after)}`);
  const originals = originalsUsed(patch, after);
  if (originals.length > 0)
    return doubt(`The suite ${name} used your own ${list(originals)}, not the copy that has the fix.`);

  const regressed = await judgeRegressions(candidate, spec, findRegressions(before, after));
  if (regressed)
    return (regressed.status === 'failed' ? failed : doubt)(`${regressed.detail} That is in the suite ${name}.`);
  const [fresh] = newFailures(before, after, lines);
  const isUnexplained = after.exitCode !== 0 && failingTests(after).length === 0;
  if (before.exitCode === 0 && (isUnexplained || fresh)) {
    const how = fresh ? `prints ${describeFailure(fresh)}` : describeStatus(after);
    return failed(`The suite ${name} passed before. With the fix, it ${how}.`);
  }
  if (isUnexplained && !ranNoTests(after) && (fresh || !failsInTest(after))) {
    const line = lastLine(after);
    return doubt(
      `The suite ${name} ${describeStatus(after)} with and without the patch, and no test report says why.${line ? ` It ends with "${line}".` : ''}`,
    );
  }
  const detail = describePassing(name, after) + extent;
  return { status: 'passed', detail, nothingToCheck: !ranAnything(before), fixed: countFixedTests(before, after) };
}

function describePassing(name: string, run: CopyRun): string {
  const byStatus = run.exitCode === 0 ? 'passes' : ranNoTests(run) ? 'has no tests' : 'fails as it did before';
  const summary =
    run.tests.size > 0 ? `${count(countPassedTests(run), 'test')} passed in ${name}` : `The suite ${name} ${byStatus}`;
  const failing = failingTests(run);
  return `${summary}.${failing.length > 0 ? ` These did not pass before either: ${list(failing)}.` : ''}`;
}

/** Only what passed without the patch could have been broken by it. */
function ranAnything(before: CopyRun): boolean {
  return before.tests.size > 0 ? countPassedTests(before) > 0 : before.exitCode === 0;
}

/** pytest and unittest both say so with status 5. */
function ranNoTests(run: CopyRun): boolean {
  return run.exitCode === 5 && run.tests.size === 0;
}

/** Whether a suite with no report got as far as a test. */
function failsInTest({ failures }: CopyRun): boolean {
  const isInTests = (file: string): boolean =>
    isTestFile(`${path.basename(path.dirname(file))}/${path.basename(file)}`);
  return failures.some(({ test, frames }) => test ?? frames.some(({ file, library }) => !library && isInTests(file)));
}
