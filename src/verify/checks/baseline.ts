import type { Failure } from '../../failures/failure';
import { withHonestStatus } from '../trial/command-rewrites';
import type { Stage, TrialPlan } from '../trial/stage';
import { hasFailed, type Trial } from '../trial/trial';
import { runRecorded } from '../trial/values/run-recorded';
import type { Check } from '../verdict';
import { usesChance } from './chance';
import { findTarget, type Target } from './target';
import { count, describeFailure, describeStatus, describeTimeout, list } from './wording';

/** The unpatched copy failing as it should. */
export interface Reproduction {
  readonly target: Target;
  readonly trial: Trial;
  /** Runs the command again, with the seed on which it failed. */
  readonly plan: TrialPlan;
  /** The unpatched runs so far. The first had seed 1. */
  readonly trials: readonly Trial[];
}

export interface Baseline {
  readonly check: Check;
  readonly trial?: Trial;
  readonly reproduction?: Reproduction;
}

const mostAttempts = 20;
const attemptsMs = { everyday: 2000, withChance: 30_000 };
/** A program in a pipe gets this status when the next one has read enough. */
const brokenPipe = 141;
const noTests = /\bno tests ran\b|\bNo tests? (files )?found\b|^Ran 0 tests|^=* ?\d+ deselected in /m;

/** The plan whose status tells the truth, where the command's own hides a failure. */
async function unhideStatus(
  stage: Stage,
  plan: TrialPlan,
  trial: Trial,
  signal: AbortSignal,
): Promise<[TrialPlan, Trial]> {
  const command = trial.exitCode === 0 && withHonestStatus(plan.command);
  if (!command) return [plan, trial];
  const honest = await stage.run({ ...plan, command }, signal);
  const gotAsFar = honest.failures.length >= trial.failures.length && honest.tests.size >= trial.tests.size;
  const isBetter = gotAsFar && !honest.timedOut && honest.exitCode !== 0 && honest.exitCode !== brokenPipe;
  return isBetter
    ? [
        { ...plan, command },
        { ...honest, recordings: trial.recordings },
      ]
    : [plan, trial];
}

/** Why a run proves nothing, whatever it printed. */
export function describeBlocked(trial: Trial): string | undefined {
  if (trial.blocked.size === 0) return undefined;
  return `It writes to ${list(trial.blocked)} in your own folder, by a path that a copy cannot redirect. That was refused.`;
}

function describeTarget({ failures, tests }: Target, trial: Trial): string {
  const failure = failures.at(-1);
  if (tests.length > 0) return `fails ${count(tests.length, 'test')}: ${list(tests)}`;
  return failure ? `fails with ${describeFailure(failure)}` : describeStatus(trial);
}

/** Runs the unpatched copy until it fails as `given` did, trying other seeds while that is cheap. */
export async function reproduce(stage: Stage, given: Failure | null, signal: AbortSignal): Promise<Baseline> {
  const { command, cwd, stdin } = stage.recipe;
  const first = { command, cwd, stdin, seed: 1 };
  let [plan, trial] = await unhideStatus(stage, first, await runRecorded(stage, first, signal), signal);
  const trials = [trial];
  const result = (status: Check['status'], detail: string): Baseline => ({
    check: {
      name: 'reproduced',
      status,
      detail: detail + (trial.interpreter ? ` Run with ${trial.interpreter}.` : ''),
    },
    trial,
  });
  let budgetMs: number | undefined;
  for (let spentMs = trial.durationMs; ; spentMs += trial.durationMs) {
    if (trial.timedOut) return result('doubt', `The unpatched command ${describeTimeout(trial, stage.timeoutMs)}`);
    const blocked = describeBlocked(trial);
    if (blocked) return result('doubt', `The command cannot be tried on a copy. ${blocked}`);
    if (trial.tests.size === 0 && trial.failures.length === 0 && noTests.test(trial.output)) {
      return result('failed', 'The unpatched command runs no tests, so there is no failure to mend. Check its filter.');
    }
    const target = findTarget(given, trial);
    if (target) {
      const attempt = trials.length > 1 ? `, on run ${trials.length}` : '';
      const passed = result('passed', `The unpatched copy ${describeTarget(target, trial)}${attempt}.`);
      return { ...passed, reproduction: { target, trial, plan, trials } };
    }
    budgetMs ??= (await usesChance(stage, trial)) ? attemptsMs.withChance : attemptsMs.everyday;
    // Recording may hide a failure, so the second run is always made, and every other one is without it.
    if (trials.length >= mostAttempts || (trials.length > 1 && spentMs + trial.durationMs > budgetMs)) break;
    plan = { ...plan, seed: plan.seed + 1 };
    trial = await (trials.length % 2 === 1 ? stage.run(plan, signal) : runRecorded(stage, plan, signal));
    trials.push(trial);
  }
  const runs = count(trials.length, 'run');
  if (!hasFailed(trial)) return result('failed', `The unpatched copy did not fail in ${runs}.`);
  const other = trial.failures.at(-1);
  const how = other ? `fails with ${describeFailure(other)}` : describeStatus(trial);
  return result('failed', `The unpatched copy fails in another way: it ${how}.`);
}
