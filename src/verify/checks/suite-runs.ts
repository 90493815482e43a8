import path from 'node:path';
import type { Patch } from '../../patch/patch';
import { describeError, TracefixError } from '../../system/errors';
import { pathWithin } from '../../system/project';
import { describeCommand } from '../../system/recipe';
import { clip } from '../../system/text';
import { isTestFile } from '../masking/file-roles';
import { nearestFirst } from '../suites/find-suites';
import { getPastLinters } from '../suites/linters';
import { asArgument, type Suite } from '../suites/suite';
import { pathsOf, type CopyRunner, type RunSpec } from '../../run/copy-runner';
import { failingTests, type CopyRun } from '../../run/copy-run';
import type { Check } from '../verdict';
import { newFailures } from './comparison';
import type { PatchLines } from './patch-lines';
import { countFixedTests } from './proof';
import { originalsUsed } from './ran-the-patch';
import { findNewFailingTests, findRegressions, settle } from './regressions';
import { neededToPass, refusedCheck } from './refusals';
import { count, describeFailure, describeStatus, describeTimeout, lastLine, list } from './wording';

export interface SuiteResult extends Pick<Check, 'status' | 'detail' | 'needs' | 'nothingToCheck'> {
  /** How many of its tests failed without the patch and pass with it. */
  readonly fixed?: number;
  readonly suiteAfter?: CopyRun;
}

/** How many of the nearest files to try in turn, when the whole suite is too slow. */
const shortlists = [8, 3, 1];

/** What became of the tests that passed before. Undefined when they all still do. */
export async function judgeRegressions(
  runner: CopyRunner,
  spec: RunSpec,
  patch: Patch,
  suspects: ReadonlyMap<string, string>,
  signal: AbortSignal,
): Promise<SuiteResult | undefined> {
  const { broken, unsteady } = await settle(suspects, {
    unpatched: (attempt) => runner.run({ ...spec, seed: spec.seed + attempt }, signal),
    patched: () => runner.run({ ...spec, patch }, signal),
  });
  if (broken.length > 0) return { status: 'failed', detail: `With the fix, ${list(broken)}.` };
  if (unsteady.length === 0) return undefined;
  return {
    status: 'doubt',
    detail: `With the fix, ${list(unsteady)} failed on one run of two. It never failed without the fix.`,
  };
}

/** Runs suites with and without a patch. The unpatched runs are kept for the next patch. */
export class SuiteRuns {
  /** The patched runs of the latest patch. */
  latest?: { readonly patch: Patch; readonly runs: readonly CopyRun[] };
  private readonly baselines = new Map<string, CopyRun>();

  constructor(private readonly runner: CopyRunner) {}

  async judge(suite: Suite, patch: Patch, lines: PatchLines, signal: AbortSignal): Promise<SuiteResult> {
    const folder = pathWithin(this.runner.project.root, suite.cwd);
    const shown = describeCommand(suite.command).replace(/^\S*[\\/](?=\S+)/, '');
    const name = `"${clip(shown, 100)}"${folder ? ` in ${folder}` : ''}`;
    try {
      return await this.compare(suite, name, patch, lines, signal);
    } catch (error) {
      if (!(error instanceof TracefixError)) throw error;
      return { status: 'skipped', detail: `The suite ${name} could not be run. ${describeError(error)}` };
    }
  }

  private async baseline(spec: RunSpec, signal: AbortSignal): Promise<CopyRun> {
    const key = JSON.stringify([spec.cwd, spec.command, this.runner.permissions.allowed]);
    const run = this.baselines.get(key) ?? (await this.runner.run(spec, signal));
    this.baselines.set(key, run);
    return run;
  }

  /** The unpatched suite, or as many of its nearest files as the time limit allows. */
  private async runWithinLimit(
    suite: Suite,
    patch: Patch,
    signal: AbortSignal,
  ): Promise<{ spec: RunSpec; before: CopyRun; extent: string }> {
    const { runner } = this;
    let spec: RunSpec = { command: suite.command, cwd: suite.cwd, env: suite.env, seed: 1, isDecisive: true };
    const runUnpatched = (other: RunSpec): Promise<CopyRun> => this.baseline(other, signal);
    let before = await runUnpatched(spec);
    [spec, before] = await getPastLinters(runner, [spec, before], runUnpatched);
    let extent = spec.command === suite.command ? '' : ' Its linter fails without the patch too, and was left out.';
    if (before.timedOut && suite.only) {
      const nearest = await nearestFirst(runner, suite, pathsOf(patch));
      const folder = path.relative(runner.project.root, suite.cwd).split(path.sep).join('/') || '.';
      for (const size of new Set(shortlists.map((most) => Math.min(most, nearest.length - 1)))) {
        if (size < 1 || !before.timedOut) break;
        spec = { ...spec, command: suite.only(nearest.slice(0, size).map((file) => asArgument(folder, file))) };
        before = await runUnpatched(spec);
        extent = ` The whole suite is too slow for the time limit, so only ${size} of ${nearest.length} test files ran, those closest to the change.`;
      }
    }
    return { spec, before, extent };
  }

  private async compare(
    suite: Suite,
    name: string,
    patch: Patch,
    lines: PatchLines,
    signal: AbortSignal,
  ): Promise<SuiteResult> {
    const { runner } = this;
    const { spec, before, extent } = await this.runWithinLimit(suite, patch, signal);
    const doubt = (detail: string): SuiteResult => ({ status: 'doubt', detail });
    const { root } = runner.project;
    const refused = (run: CopyRun): SuiteResult | undefined =>
      refusedCheck('nothing-else-broke', `The suite ${name}`, neededToPass(run, root), root);
    if (before.timedOut) return refused(before) ?? doubt(`The suite ${name} ${describeTimeout(before)}`);
    const after = await runner.run({ ...spec, patch, traceLoads: true }, signal);
    this.latest = { patch, runs: [...(this.latest?.patch === patch ? this.latest.runs : []), after] };
    const cutShort = refused(after);
    if (cutShort) return cutShort;
    if (after.timedOut) return doubt(`With the fix, the suite ${name} ${describeTimeout(after)}`);
    const originals = originalsUsed(patch, after);
    if (originals.length > 0)
      return doubt(`The suite ${name} used your own ${list(originals)}, not the copy that has the fix.`);

    const suspects = new Map([...findRegressions(before, after), ...findNewFailingTests(before, after)]);
    const regressed = await judgeRegressions(runner, spec, patch, suspects, signal);
    if (regressed)
      return { ...regressed, detail: `${regressed.detail} That is in the suite ${name}.`, suiteAfter: after };
    const [fresh] = newFailures(before, after, lines);
    const isUnexplained = after.exitCode !== 0 && failingTests(after).length === 0;
    if (before.exitCode === 0 && (isUnexplained || fresh)) {
      const how = fresh ? `prints ${describeFailure(fresh)}` : describeStatus(after);
      return {
        status: 'failed',
        detail: `The suite ${name} passed before. With the fix, it ${how}.`,
        suiteAfter: after,
      };
    }
    if (isUnexplained && !ranNoTests(after) && !failsOnOldTests(after, fresh)) {
      const line = lastLine(after);
      return doubt(
        `The suite ${name} ${describeStatus(after)} with and without the patch, and no test report says why.${line ? ` It ends with "${line}".` : ''}`,
      );
    }
    const detail = describePassing(name, after) + extent;
    return { status: 'passed', detail, nothingToCheck: !ranAnything(before), fixed: countFixedTests(before, after) };
  }
}

function describePassing(name: string, run: CopyRun): string {
  const passed = [...run.tests.values()].filter(({ status }) => status === 'passed').length;
  const byStatus = run.exitCode === 0 ? 'passes' : ranNoTests(run) ? 'has no tests' : 'fails as it did before';
  const summary = run.tests.size > 0 ? `${count(passed, 'test')} passed in ${name}` : `The suite ${name} ${byStatus}`;
  const failing = failingTests(run);
  return `${summary}.${failing.length > 0 ? ` These did not pass before either: ${list(failing)}.` : ''}`;
}

/** Only what passed without the patch could have been broken by it. */
function ranAnything(before: CopyRun): boolean {
  const results = [...before.tests.values()];
  return results.length > 0 ? results.some(({ status }) => status === 'passed') : before.exitCode === 0;
}

/** pytest and unittest both say so with status 5. */
function ranNoTests(run: CopyRun): boolean {
  return run.exitCode === 5 && run.tests.size === 0;
}

/** A suite with no report that got as far as a test, and stops where it did before. */
function failsOnOldTests(after: CopyRun, fresh: unknown): boolean {
  return (
    !fresh &&
    after.failures.some(
      ({ test, frames }) =>
        test ??
        frames.some(
          ({ file, library }) => !library && isTestFile(path.basename(path.dirname(file)) + '/' + path.basename(file)),
        ),
    )
  );
}
