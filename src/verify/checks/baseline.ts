import { isHang } from '../../debugger/hangs/hang-report';
import type { Failure } from '../../failures/failure';
import { withHonestStatus } from '../../run/command-rewrites';
import type { CopyRunner, RunSpec } from '../../run/copy-runner';
import { hasFailed, type CopyRun } from '../../run/copy-run';
import { runRecorded } from '../../run/values/run-recorded';
import type { Check } from '../verdict';
import { usesChance } from './chance';
import type { Hang } from './hang-runs';
import { findSymptoms, type Symptoms } from './symptoms';
import { count, describeBlocked, describeFailure, describeStatus, describeTimeout, list } from './wording';

/** The unpatched copy failing as it should. */
export interface Reproduction {
  readonly symptoms: Symptoms;
  readonly trial: CopyRun;
  /** Runs the command again, with the seed on which it failed. */
  readonly plan: RunSpec;
  /** The unpatched runs so far. The first had seed 1. */
  readonly trials: readonly CopyRun[];
  /** Set when it never ends. Its trial was stopped once that was clear. */
  readonly hang?: Hang;
}

export interface Baseline {
  readonly check: Check;
  readonly trial?: CopyRun;
  readonly reproduction?: Reproduction;
}

const mostAttempts = 20;
const attemptsMs = { everyday: 2000, withChance: 30_000 };
/** A program in a pipe gets this status when the next one has read enough. */
const brokenPipe = 141;
const noTests = /\bno tests ran\b|\bNo tests? (files )?found\b|^Ran 0 tests|^=* ?\d+ deselected in /m;

/** The plan whose status tells the truth, where the command's own hides a failure. */
async function unhideStatus(
  runner: CopyRunner,
  plan: RunSpec,
  trial: CopyRun,
  signal: AbortSignal,
): Promise<[RunSpec, CopyRun]> {
  const command = trial.exitCode === 0 && withHonestStatus(plan.command);
  if (!command) return [plan, trial];
  const honest = await runner.run({ ...plan, command }, signal);
  const gotAsFar = honest.failures.length >= trial.failures.length && honest.tests.size >= trial.tests.size;
  const isBetter = gotAsFar && !honest.timedOut && honest.exitCode !== 0 && honest.exitCode !== brokenPipe;
  return isBetter
    ? [
        { ...plan, command },
        { ...honest, recordings: trial.recordings },
      ]
    : [plan, trial];
}

function describeSymptoms({ failures, tests }: Symptoms, trial: CopyRun): string {
  const failure = failures.at(-1);
  if (tests.length > 0) return `fails ${count(tests.length, 'test')}: ${list(tests)}`;
  return failure ? `fails with ${describeFailure(failure)}` : describeStatus(trial);
}

/** How often a hang that someone saw is looked for. A race does not come out the same way every time. */
const hangAttempts = 5;

function baselineOf(status: Check['status'], detail: string, trial: CopyRun, reproduction?: Reproduction): Baseline {
  const withInterpreter = detail + (trial.interpreter ? ` Run with ${trial.interpreter}.` : '');
  return { check: { name: 'reproduced', status, detail: withInterpreter }, trial, reproduction };
}

/**
 * Watches the unpatched copy for a hang. `given` is the hang as it was sampled, or one with no frames when only a time
 * limit told of it, or an error that the program prints before it gets stuck.
 */
async function reproduceHang(
  runner: CopyRunner,
  first: RunSpec,
  given: Failure | null,
  signal: AbortSignal,
): Promise<Baseline> {
  const { isSameHang, runWatched } = await import('./hang-runs');
  const sampled = given && isHang(given) && given.location ? given : undefined;
  const trials: CopyRun[] = [];
  for (let plan = first; ; plan = { ...plan, seed: plan.seed + 1 }) {
    const { trial, report } = await runWatched(runner, plan, sampled?.location ?? null, signal);
    const { failure, summary } = report;
    trials.push(trial);
    if (!trial.timedOut) {
      if (isHang(given) && trials.length < hangAttempts && trial.durationMs < attemptsMs.everyday) continue;
      return baselineOf('failed', `The unpatched copy does not hang: it ${describeStatus(trial)}.`, trial);
    }
    const printed = trial.failures.filter((each) => each !== failure);
    const mayBeMeant = !sampled && report.kind === 'wait';
    // A server logs errors and goes on, and one that tests have left open is not there to serve.
    const isServer = mayBeMeant && (report.serving ? trial.tests.size === 0 : printed.length > 0 && !report.certain);
    if (!failure || isServer) {
      const detail = `The unpatched command ${describeTimeout(trial, runner.timeoutMs)} ${summary}`;
      return baselineOf('doubt', detail, { ...trial, failures: printed });
    }
    const isAsGiven = sampled ? isSameHang(sampled, failure) : !given || isHang(given) || findSymptoms(given, trial);
    if (!isAsGiven) return baselineOf('failed', `The unpatched copy fails in another way. ${summary}`, trial);
    const symptoms = {
      failures: given && !isHang(given) ? trial.failures : [failure],
      tests: [],
      named: given !== null,
    };
    const hang = { failure, mayBeMeant: mayBeMeant && !report.certain };
    return baselineOf('passed', `The unpatched copy hangs. ${summary}`, trial, { symptoms, trial, plan, trials, hang });
  }
}

/** For slow code or a leak there is no failure to show: the unpatched copy has to succeed. */
export async function reproduceSuccess(runner: CopyRunner, signal: AbortSignal): Promise<Baseline> {
  const { command, cwd, stdin } = runner.recipe;
  const plan = { command, cwd, stdin, seed: 1 };
  const trial = await runner.run(plan, signal);
  const blocked = describeBlocked(trial);
  if (blocked) return baselineOf('doubt', `The command cannot be tried on a copy. ${blocked}`, trial);
  if (trial.exitCode !== 0) {
    const how = trial.timedOut ? describeTimeout(trial, runner.timeoutMs) : `${describeStatus(trial)}.`;
    return baselineOf('doubt', `Only a command that succeeds can be compared, and the unpatched one ${how}`, trial);
  }
  const reproduction = { symptoms: { failures: [], tests: [], named: true }, trial, plan, trials: [trial] };
  return baselineOf(
    'passed',
    'The unpatched copy succeeds, so it can be measured with and without the patch.',
    trial,
    reproduction,
  );
}

/** Runs the unpatched copy until it fails as `given` did, trying other seeds while that is cheap. */
export async function reproduce(runner: CopyRunner, given: Failure | null, signal: AbortSignal): Promise<Baseline> {
  const { command, cwd, stdin } = runner.recipe;
  const first = { command, cwd, stdin, seed: 1 };
  if (isHang(given)) return reproduceHang(runner, first, given, signal);
  let [plan, trial] = await unhideStatus(runner, first, await runRecorded(runner, first, signal), signal);
  const trials = [trial];
  const result = (status: Check['status'], detail: string): Baseline => baselineOf(status, detail, trial);
  let budgetMs: number | undefined;
  for (let spentMs = trial.durationMs; ; spentMs += trial.durationMs) {
    if (trial.timedOut) {
      const watched = await reproduceHang(runner, plan, given, signal);
      if (watched.reproduction) return watched;
      return result('doubt', `The unpatched command ${describeTimeout(trial, runner.timeoutMs)}`);
    }
    const blocked = describeBlocked(trial);
    if (blocked) return result('doubt', `The command cannot be tried on a copy. ${blocked}`);
    if (trial.tests.size === 0 && trial.failures.length === 0 && noTests.test(trial.output)) {
      return result('failed', 'The unpatched command runs no tests, so there is no failure to mend. Check its filter.');
    }
    const symptoms = findSymptoms(given, trial);
    if (symptoms) {
      const attempt = trials.length > 1 ? `, on run ${trials.length}` : '';
      const passed = result('passed', `The unpatched copy ${describeSymptoms(symptoms, trial)}${attempt}.`);
      return { ...passed, reproduction: { symptoms, trial, plan, trials } };
    }
    budgetMs ??= (await usesChance(runner, trial)) ? attemptsMs.withChance : attemptsMs.everyday;
    // Recording may hide a failure, so the second run is always made, and every other one is without it.
    if (trials.length >= mostAttempts || (trials.length > 1 && spentMs + trial.durationMs > budgetMs)) break;
    plan = { ...plan, seed: plan.seed + 1 };
    trial = await (trials.length % 2 === 1 ? runner.run(plan, signal) : runRecorded(runner, plan, signal));
    trials.push(trial);
  }
  const runs = count(trials.length, 'run');
  if (!hasFailed(trial)) return result('failed', `The unpatched copy did not fail in ${runs}.`);
  const other = trial.failures.at(-1);
  const how = other ? `fails with ${describeFailure(other)}` : describeStatus(trial);
  return result('failed', `The unpatched copy fails in another way: it ${how}.`);
}
