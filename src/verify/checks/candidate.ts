import type { Patch } from '../../patch/patch';
import type { CopyRun } from '../../run/copy-run';
import type { CopyRunner, PlacedCommand, RunSpec } from '../../run/copy-runner';
import type { Project } from '../../system/project';
import { remember } from '../../system/remember';
import type { Goal } from '../goal';
import type { Check, CheckName, Verdict } from '../verdict';
import type { Baseline, Reproduction } from './baseline';
import type { Passes } from './comparison';
import type { PatchLines } from './patch-lines';

/** A patch for a failure that has been reproduced, with the means to run it. */
export interface Candidate {
  readonly patch: Patch;
  readonly goal: Goal;
  readonly runner: CopyRunner;
  readonly reproduction: Reproduction;
  /** Tells the user what is being done. */
  readonly report: (message: string) => void;
  /** Reproduces the failure again with a build before every run. It gives no candidate if the failure does not show. */
  readonly withBuild: (build: PlacedCommand) => Promise<{ baseline: Baseline; candidate?: Candidate }>;
  readonly signal: AbortSignal;
}

/** A candidate with its first run, to compare with the unpatched one. */
export interface Comparison extends Candidate {
  readonly project: Project;
  readonly lines: PatchLines;
  readonly after: CopyRun;
}

export interface RanCandidate extends Comparison {
  /** What that run alone shows. */
  readonly passes: Passes;
  /** The patched runs of the project's suites so far. */
  readonly suiteRuns: CopyRun[];
}

/** What a step has found. Its checks replace those of the same names, and its other fields are added to the verdict. */
export type Findings = Partial<Omit<Verdict, 'outcome' | 'reason' | 'proof'>>;

export function found(name: CheckName, status: Check['status'], detail: string): Findings {
  return { checks: [{ name, status, detail }] };
}

/** One step towards a verdict. It gives undefined when it does not apply, and never decides the outcome. */
export type CheckStep = (
  candidate: RanCandidate,
  soFar: Verdict,
) => Promise<Findings | undefined> | Findings | undefined;

/** State that a step keeps from one patch of a goal to the next, so that unpatched runs are made once. */
export function keptForGoal<State>(create: (candidate: Candidate) => State): (candidate: Candidate) => State {
  const states = new WeakMap<Reproduction, State>();
  return (candidate) => remember(states, candidate.reproduction, () => create(candidate));
}

const unpatchedRuns = keptForGoal(() => new Map<string, CopyRun>());

/** Makes a run without the patch once for a goal, and again only when the user has allowed more. */
export async function runUnpatched(candidate: Candidate, spec: RunSpec): Promise<CopyRun> {
  const { runner, signal } = candidate;
  const [runs, key] = [unpatchedRuns(candidate), JSON.stringify([spec, runner.permissions.allowed])];
  const run = runs.get(key) ?? (await runner.run(spec, signal));
  runs.set(key, run);
  return run;
}
