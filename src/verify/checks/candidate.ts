import type { Patch } from '../../patch/patch';
import type { CopyRunner, PlacedCommand } from '../../run/copy-runner';
import { remember } from '../../system/remember';
import type { Goal } from '../goal';
import type { Verdict } from '../verdict';
import type { Baseline, Reproduction } from './baseline';
import type { Comparison, Passes } from './comparison';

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

/** A candidate after its first run. */
export interface RanCandidate extends Candidate, Omit<Comparison, 'goal'> {
  /** What that run alone shows. */
  readonly passes: Passes;
}

/** What a step has found. Its checks replace those of the same names, and its other fields are added to the verdict. */
export type Findings = Partial<Omit<Verdict, 'outcome' | 'reason' | 'proof'>>;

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
