import { isHang } from '../../debugger/hangs/hang-report';
import type { Failure } from '../../failures/failure';
import { withHonestStatus } from '../../run/command-rewrites';
import type { CopyRunner, RunSpec } from '../../run/copy-runner';
import { hasFailed, type CopyRun } from '../../run/copy-run';
import { runRecorded } from '../../run/values/run-recorded';
import type { Access } from '../../system/access';
import type { Check } from '../verdict';
import { usesChance } from './chance';
import type { Hang, WatchedRun } from './hang-runs';
import { refuseClientOfLiveServer } from './live-server';
import { neededToPass, neededToReproduce, refusedCheck, refusedMove } from './refusals';
import { findSymptoms, type Symptoms } from './symptoms';
import { count, describeEnding, describeStatus, describeTimeout, list } from './wording';

/** The unpatched copy failing as it should. */
export interface Reproduction {
  readonly symptoms: Symptoms;
  readonly run: CopyRun;
  /** Runs the command again, with the seed on which it failed. */
  readonly spec: RunSpec;
  /** The unpatched runs so far. The first had seed 1. */
  readonly runs: readonly CopyRun[];
  /** Set when it never ends. Its run was stopped once that was clear. */
  readonly hang?: Hang;
}

export interface Baseline {
  readonly check: Check;
  readonly run?: CopyRun;
  readonly reproduction?: Reproduction;
}

const mostAttempts = 20;
const attemptsMs = { everyday: 2000, withChance: 30_000 };
/** A program in a pipe gets this status when the next one has read enough. */
const brokenPipe = 141;
const noTests = /\bno tests ran\b|\bNo tests? (files )?found\b|^Ran 0 tests|^=* ?\d+ deselected in /m;

/** A run whose status tells the truth, where the command's own hides a failure. */
async function unhideStatus(runner: CopyRunner, run: CopyRun, signal: AbortSignal): Promise<CopyRun> {
  const command = run.exitCode === 0 && !run.words && !runner.isRunSparingly && withHonestStatus(run.command);
  if (!command) return run;
  const honest = await runner.run({ ...runner.spec, command }, signal);
  const gotAsFar = honest.failures.length >= run.failures.length && honest.tests.size >= run.tests.size;
  const isBetter = gotAsFar && !honest.timedOut && honest.exitCode !== 0 && honest.exitCode !== brokenPipe;
  return isBetter ? { ...honest, recordings: run.recordings } : run;
}

/** The first run, with the command changed where the user's own would not show its failure. */
async function runFirst(
  runner: CopyRunner,
  given: Failure | null,
  earlier: Reproduction | undefined,
  signal: AbortSignal,
): Promise<CopyRun> {
  const record = (spec: RunSpec): Promise<CopyRun> => runRecorded(runner, { ...spec, isDecisive: true }, signal);
  const isKnown = earlier?.runs.length === 1 && !earlier.hang;
  const run = isKnown ? earlier.run : await unhideStatus(runner, await record(runner.spec), signal);
  // A linter that stops the `test` script is the failure only if the user says so, or if the tests behind it pass.
  if (run.tests.size > 0 || run.exitCode === 0 || (given && findSymptoms(given, run))) return run;
  const past = await (await import('../suites/linters')).getPastLinters(runner, runner.spec, run, record);
  return hasFailed(past) ? past : run;
}

function describeSymptoms({ failures, tests }: Symptoms, run: CopyRun): string {
  return tests.length > 0 ? `fails ${count(tests.length, 'test')}: ${list(tests)}` : describeEnding(run, failures);
}

/** How often a hang that someone saw is looked for. A race does not come out the same way every time. */
const hangAttempts = 5;

function baselineOf(status: Check['status'], detail: string, run: CopyRun, reproduction?: Reproduction): Baseline {
  const withInterpreter = detail + (run.interpreter ? ` It ran under ${run.interpreter}.` : '');
  return { check: { name: 'reproduced', status, detail: withInterpreter }, run, reproduction };
}

/** What such a run printed may be the refusal itself, so it has no failure for a fixer to take up. */
function refusedBaseline({ project }: CopyRunner, run: CopyRun, needs: readonly Access[]): Baseline | undefined {
  const check = refusedCheck('reproduced', 'The command', needs, project.root);
  return check && { check, run: { ...run, failures: [] } };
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
  const { isSameHang, runUntilStuck } = await import('./hang-runs');
  const sampled = given && isHang(given) && given.location ? given : undefined;
  const runs: CopyRun[] = [];
  const baselineOfStuck = ({ run, report }: WatchedRun, spec: RunSpec): Baseline => {
    const { failure, summary } = report;
    const printed = run.failures.filter((each) => each !== failure);
    const mayBeMeant = !sampled && report.kind === 'wait';
    // A server logs errors and goes on, and one that tests have left open is not there to serve.
    const isServer = mayBeMeant && (report.serving ? run.tests.size === 0 : printed.length > 0 && !report.certain);
    if (!failure || isServer) {
      const detail = `Without the fix, the command ${describeTimeout(run)} ${summary}`;
      return baselineOf('doubt', detail, { ...run, failures: printed });
    }
    const isAsGiven = sampled ? isSameHang(sampled, failure) : !given || isHang(given) || findSymptoms(given, run);
    if (!isAsGiven)
      return baselineOf('failed', `On a copy of the project, the command fails in another way. ${summary}`, run);
    const symptoms = { failures: given && !isHang(given) ? run.failures : [failure], tests: [], named: given !== null };
    const hang = { failure, mayBeMeant: mayBeMeant && !report.certain };
    return baselineOf('passed', `The command hangs. ${summary}`, run, { symptoms, run, spec, runs, hang });
  };
  for (let spec = first; ; spec = { ...spec, seed: spec.seed + 1 }) {
    const { run, report } = await runUntilStuck(
      runner,
      { ...spec, isDecisive: true },
      sampled?.location ?? null,
      signal,
    );
    runs.push(run);
    const refused = refusedBaseline(runner, run, run.blocked);
    if (refused) return refused;
    if (run.timedOut) return baselineOfStuck({ run, report }, spec);
    const mayShowNext = isHang(given) && runs.length < hangAttempts && run.durationMs < attemptsMs.everyday;
    if (mayShowNext && !runner.isRunSparingly) continue;
    const detail = `On a copy of the project, the command does not hang: it ${describeStatus(run)}.`;
    return baselineOf('failed', detail, run);
  }
}

/** For slow code or a leak there is no failure to show: the unpatched copy has to succeed. */
export async function reproduceSuccess(runner: CopyRunner, signal: AbortSignal): Promise<Baseline> {
  const { spec } = runner;
  const run = await runner.run({ ...spec, isDecisive: true }, signal);
  const refused = refusedBaseline(runner, run, neededToPass(run, runner.project.root));
  if (refused) return refused;
  if (run.exitCode !== 0) {
    const how = run.timedOut ? describeTimeout(run) : `${describeStatus(run)}.`;
    const detail = `Only a command that succeeds can be compared, and without the fix this one ${how}`;
    return baselineOf('doubt', detail, run);
  }
  const detail = 'The command succeeds, so it can be measured with and without the fix.';
  const symptoms = { failures: [], tests: [], named: true };
  return baselineOf('passed', detail, run, { symptoms, run, spec, runs: [run] });
}

/**
 * Runs the unpatched copy until it fails as `given` did, trying other seeds while that is cheap. `earlier` is how the
 * same command was seen to fail before, which spares a run.
 */
export async function reproduce(
  runner: CopyRunner,
  given: Failure | null,
  earlier: Reproduction | undefined,
  signal: AbortSignal,
): Promise<Baseline> {
  await refuseClientOfLiveServer(runner.recipe);
  if (isHang(given)) return reproduceHang(runner, runner.spec, given, signal);
  let run = await runFirst(runner, given, earlier, signal);
  let spec = { ...runner.spec, command: run.command };
  const runs = [run];
  let budgetMs: number | undefined;
  for (let spentMs = run.durationMs; ; spentMs += run.durationMs) {
    const symptoms = run.timedOut ? undefined : findSymptoms(given, run);
    const refused = refusedReproduction(runner, run, given, symptoms);
    if (refused) return refused;
    if (isUnfinished(run)) return baselineOfUnfinished(runner, spec, run, given, signal);
    if (ranNoTests(run))
      return baselineOf('failed', 'The command runs no tests, so there is no failure to fix. Check its filter.', run);
    if (symptoms) {
      const attempt = runs.length > 1 ? `, on run ${runs.length}` : '';
      const detail = `The ${run.words?.subject ?? 'command'} ${describeSymptoms(symptoms, run)}${attempt}.`;
      return baselineOf('passed', detail, run, { symptoms, run, spec, runs });
    }
    if (runner.isRunSparingly) break;
    budgetMs ??= (await usesChance(runner, run)) ? attemptsMs.withChance : attemptsMs.everyday;
    // Recording may hide a failure, so the second run is always made, and every other one is without it.
    if (runs.length >= mostAttempts || (runs.length > 1 && spentMs + run.durationMs > budgetMs)) break;
    spec = { ...spec, seed: spec.seed + 1 };
    run = await (runs.length % 2 === 1 ? runner.run(spec, signal) : runRecorded(runner, spec, signal));
    runs.push(run);
  }
  return refusedBaseline(runner, run, run.blocked) ?? baselineOf('failed', describeOtherEnding(run, runs.length), run);
}

function refusedReproduction(
  runner: CopyRunner,
  run: CopyRun,
  given: Failure | null,
  symptoms: Symptoms | undefined,
): Baseline | undefined {
  const refused = refusedBaseline(runner, run, neededToReproduce(run, symptoms, runner.project.root));
  // The failure that the user saw is the program's own, whatever else the run printed.
  if (refused || symptoms?.named) return refused;
  const check = refusedMove('reproduced', 'The command', run, given?.message ?? '');
  return check && { check, run: { ...run, failures: [] } };
}

function isUnfinished({ timedOut, words, failures }: CopyRun): boolean {
  return timedOut || (words?.problem !== undefined && failures.length === 0);
}

async function baselineOfUnfinished(
  runner: CopyRunner,
  spec: RunSpec,
  run: CopyRun,
  given: Failure | null,
  signal: AbortSignal,
): Promise<Baseline> {
  const how = describeTimeout(run);
  if (run.exchange) return baselineOf('doubt', `The server ${how} Check its command and the request.`, run);
  const watched = runner.isRunSparingly ? undefined : await reproduceHang(runner, spec, given, signal);
  return watched?.reproduction ? watched : baselineOf('doubt', `Without the fix, the command ${how}`, run);
}

function ranNoTests({ tests, failures, output }: CopyRun): boolean {
  return tests.size === 0 && failures.length === 0 && noTests.test(output);
}

function describeOtherEnding(run: CopyRun, runs: number): string {
  if (hasFailed(run)) return `On a copy of the project, the command fails in another way: it ${describeEnding(run)}.`;
  if (run.exchange?.isPage)
    return 'The page loads with no error on the copy. An error that needs clicks or typing cannot be reproduced.';
  const ending = run.words ? `: it ${run.words.ending}` : '';
  return `On a copy of the project, the command did not fail in ${count(runs, 'run')}${ending}.`;
}
