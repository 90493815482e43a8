import type { Patch } from '../../patch/patch';
import type { Command } from '../../system/recipe';
import { isTheCommand, SuiteIndex } from '../suites/find-suites';
import type { Suite } from '../suites/suite';
import { pathsOf, type CopyRunner } from '../../run/copy-runner';
import { failingTests } from '../../run/copy-run';
import { newFailures, type Comparison } from './comparison';
import { findRegressions } from './regressions';
import { judgeRegressions, SuiteRuns, type Finding } from './suite-runs';
import { count, describeFailure } from './wording';

/** The fourth check. One instance serves every patch of an investigation, so unpatched runs are made once. */
export class BreakageJudge {
  private readonly index = new SuiteIndex();
  private readonly runs: SuiteRuns;

  constructor(
    private readonly runner: CopyRunner,
    private readonly chosenSuite: Command | undefined,
  ) {
    this.runs = new SuiteRuns(runner);
  }

  /** What the command's own runs show. Undefined when nothing broke there. */
  async inCommand(
    patch: Patch,
    { reproduction, after }: Comparison,
    signal: AbortSignal,
  ): Promise<Finding | undefined> {
    if (after.timedOut) return undefined;
    return judgeRegressions(this.runner, reproduction.plan, patch, findRegressions(reproduction.trial, after), signal);
  }

  /** For a patch under which the command passes. */
  async inProject(patch: Patch, comparison: Comparison, signal: AbortSignal): Promise<Finding> {
    const { runner, chosenSuite } = this;
    const { reproduction, after, lines } = comparison;
    const [fresh] = newFailures(reproduction.trial, after, lines);
    if (fresh)
      return { status: 'failed', detail: `Patched, the command prints a new failure: ${describeFailure(fresh)}.` };

    const suites: Suite[] = chosenSuite
      ? [{ command: chosenSuite, cwd: runner.project.root, files: [] }]
      : await this.index.suitesFor(pathsOf(patch), { runner, trial: reproduction.trial, signal });
    const passed = [...after.tests.values()].filter(({ status }) => status === 'passed').length;
    const details = ['No new failure is printed.'];
    if (passed > 0)
      details.push(`${count(passed, 'test')} passed in the command, and none that passed before is lost.`);
    else if (suites.length === 0) details.push('No test suite was found, so nothing else was checked.');

    let doubt: Finding | undefined;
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
      const finding = await this.runs.judge(suite, patch, lines, signal);
      spentMs += performance.now() - startedAt;
      if (finding.status === 'failed') return finding;
      if (finding.status === 'passed') details.push(finding.detail);
      else doubt ??= finding;
    }
    return doubt ?? { status: 'passed', detail: details.join(' ') };
  }
}
