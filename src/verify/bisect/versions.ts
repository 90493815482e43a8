import path from 'node:path';
import type { Failure } from '../../failures/failure';
import { reversePatch, sourcePath } from '../../patch/changes';
import type { FileChange, Patch } from '../../patch/patch';
import { changesSince } from '../../patch/uncommitted';
import { hasFailed, isFailing, type CopyRun } from '../../run/copy-run';
import type { CopyRunner } from '../../run/copy-runner';
import { systemErrorCode, TracefixError } from '../../system/errors';
import { describeCommand } from '../../system/recipe';
import { isTestPath } from '../../system/test-paths';
import type { Reproduction } from '../checks/baseline';
import { isFixed } from '../checks/comparison';
import { namesFile } from '../checks/patch-lines';
import { findSymptoms, type Symptoms } from '../checks/symptoms';
import type { VersionStatus } from './search';

/** The project at some time, as a patch against the working tree, and how the command did there. */
export interface ProjectVersion {
  readonly patch: Patch;
  readonly status: VersionStatus;
}

export class OutOfTime extends Error {}

const leastRunMs = 10_000;

/** Runs the failing command on other versions of the project. None is checked out: each is a patch on the copy. */
export class Versions {
  private readonly symptoms: Symptoms;

  constructor(
    private readonly runner: CopyRunner,
    private readonly reproduction: Reproduction,
    private readonly failure: Failure,
    /** On the clock of `performance.now`. */
    private readonly deadline: number,
    private readonly signal: AbortSignal,
  ) {
    this.symptoms = findSymptoms(failure, reproduction.run) ?? reproduction.symptoms;
  }

  hasTimeFor(runs: number): boolean {
    return performance.now() + runs * this.reproduction.run.durationMs <= this.deadline;
  }

  /** Runs a commit. Of the files that it did not have, those that `stays` picks are left in place. */
  async at(hash: string, stays: (file: string) => boolean): Promise<ProjectVersion> {
    const changes = await this.unlessRefused(async () => (await changesSince(this.runner.project, hash)).patch);
    if (!changes) return { patch: { changes: [] }, status: 'unknown' };
    const isKept = ({ path: file, after, renamedFrom }: FileChange): boolean =>
      renamedFrom ? this.isNeeded(renamedFrom) : after === null && (stays(file) || this.isNeeded(file));
    const whole = reversePatch(changes).changes.filter((change) => !isKept(change));
    // Today's test goes back with us. Where it cannot run, as when it imports a newer name, the commit's own may.
    const carried = whole.filter((change) => !this.isFailingTest(sourcePath(change)));
    const version = await this.of(carried);
    return version.status === 'unknown' && carried.length < whole.length ? this.of(whole) : version;
  }

  /** Throws OutOfTime when the run would not end before the deadline. */
  async run(patch: Patch): Promise<VersionStatus> {
    if (!this.hasTimeFor(1)) throw new OutOfTime();
    const { runner, reproduction, signal } = this;
    const usualMs = Math.min(runner.timeoutMs, Math.max(leastRunMs, 4 * reproduction.run.durationMs));
    const timeoutMs = Math.ceil(Math.min(usualMs, this.deadline - performance.now()));
    const run = await this.unlessRefused(() => runner.run({ ...reproduction.spec, patch, timeoutMs }, signal));
    if (run?.timedOut && timeoutMs < usualMs) throw new OutOfTime();
    return run ? this.statusOf(run) : 'unknown';
  }

  private async of(changes: readonly FileChange[]): Promise<ProjectVersion> {
    return { patch: { changes }, status: changes.length === 0 ? 'fails' : await this.run({ changes }) };
  }

  private statusOf(run: CopyRun): VersionStatus {
    const { hang, run: today } = this.reproduction;
    if (run.timedOut) return hang ? 'fails' : 'unknown';
    const { tests, failures } = this.symptoms;
    const hasPassed = tests.some((id) => isFixed(id, today, run)) && !tests.some((id) => isFailing(run.tests.get(id)));
    if (tests.length > 0 ? hasPassed : !hasFailed(run)) return 'passes';
    if (failures.length > 0) return failures.some((failure) => findSymptoms(failure, run)) ? 'fails' : 'unknown';
    if (tests.length > 0) return tests.some((id) => isFailing(run.tests.get(id))) ? 'fails' : 'unknown';
    return run.exitCode === today.exitCode && run.failures.length === 0 ? 'fails' : 'unknown';
  }

  private isFailingTest(file: string): boolean {
    const reported = this.symptoms.tests.map((id) => this.reproduction.run.tests.get(id)?.file ?? '').filter(Boolean);
    const printed = reported.length > 0 ? reported : this.failure.frames.map((frame) => frame.file);
    return isTestPath(file) && printed.some((name) => namesFile(this.runner.project.root, name, file));
  }

  /** What the command names, and the helpers and data of tests. Other new tests go: one that does not load stops pytest. */
  private isNeeded(file: string): boolean {
    const { command, cwd } = this.reproduction.spec;
    const absolute = path.join(this.runner.project.root, file);
    const isNamed = describeCommand(command)
      .split(/[\s"'=]+|::/)
      .some((word) => path.resolve(cwd, word) === absolute);
    const holdsTests = (): boolean => [...this.reproduction.run.tests.values()].some((test) => test.file === file);
    return isNamed || this.isFailingTest(file) || (isTestPath(file) && !holdsTests());
  }

  /** An old version may hold what no patch can, such as a folder where a file is now. */
  private async unlessRefused<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await work();
    } catch (error) {
      this.signal.throwIfAborted();
      if (error instanceof TracefixError || systemErrorCode(error)) return undefined;
      throw error;
    }
  }
}
