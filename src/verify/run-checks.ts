import type { Candidate, CheckStep, Comparison, RanCandidate } from './checks/candidate';
import type { Passes } from './checks/comparison';
import { reportOf, type CopyRun, type RunChanges } from '../run/copy-run';
import type { RunSpec } from '../run/copy-runner';
import { checkExposedFailure, remainsOfExposed } from './checks/exposed-failure';
import { checkMigrations } from './checks/migrations';
import { checkCalledServer } from './checks/live-server';
import { checkNotMasked } from './checks/not-masked';
import { checkCommandTests, checkProjectTests } from './checks/nothing-else-broke';
import { judgePasses } from './checks/passes';
import { PatchLines } from './checks/patch-lines';
import { checkRanThePatch } from './checks/ran-the-patch';
import { judgeBuilt } from './checks/rebuild';
import { refusedPasses } from './checks/refusals';
import { checkRepeats } from './checks/repeats';
import { checkStatically } from './checks/static-checks';
import { checkNotFallback, checkOtherRequests } from './checks/replies';
import { checkTestProvesFix } from './checks/regression-test';
import { startVerdict, withFindings } from './conclusion';
import type { Check, Verdict } from './verdict';
import type { PatchTry } from './verifier';

const checkMeasurement: CheckStep = async (candidate, soFar) =>
  candidate.goal.profile && (await import('./checks/measurement')).checkMeasurement(candidate, soFar);

const checkBehaviour: CheckStep = async (candidate, soFar) => {
  // Reading a patch cannot tell a default for absent data from one that hides a fault. Running it often can.
  const isOpen = ({ name, status }: Check): boolean =>
    status === 'passed' || (name === 'not-masked' && !!soFar.hasOneDefault);
  if (!soFar.checks.every(isOpen) || candidate.goal.isExact || candidate.goal.profile) return undefined;
  return (await import('./behaviour')).compareBehaviour(candidate, soFar);
};

/** In order. Each sees the verdict so far, so one that costs runs can leave out a patch that has already failed. */
const steps: readonly CheckStep[] = [
  checkNotFallback,
  checkCalledServer,
  checkNotMasked,
  checkCommandTests,
  checkRanThePatch,
  checkProjectTests,
  checkMigrations,
  checkStatically,
  checkOtherRequests,
  checkMeasurement,
  checkBehaviour,
  checkRepeats,
  checkExposedFailure,
  checkTestProvesFix,
];

/** Runs a patch, and makes the checks that follow a reproduction. */
export async function runChecks(candidate: Candidate, reproduced: Check): Promise<Verdict> {
  candidate.report('Running the command with the fix');
  const ran = await runPatched(candidate, { isDecisive: true });
  const { check, laterFailure } = ran.passes;
  let verdict = withFindings(startVerdict('Not checked, since the command does not pass with the fix.'), {
    checks: [reproduced, check],
    before: reportOf(candidate.reproduction.run),
    after: reportOf(ran.after),
    laterFailure,
    blocked: [...candidate.reproduction.run.blocked, ...ran.after.blocked],
  });
  for (const step of steps) verdict = withFindings(verdict, await step(ran, verdict));
  return judgeBuilt(ran, verdict, runChecks);
}

/** The first run alone, and whether it got past the goal's newest failure. Undefined if a refusal hides that. */
export async function runOnce(candidate: Candidate, changes: RunChanges | undefined): Promise<PatchTry | undefined> {
  const { passes, after } = await runPatched(candidate, changes);
  if (passes.check.needs) return undefined;
  const run = { after, laterFailure: passes.laterFailure, isProved: passes.check.status === 'passed' };
  const isFailureGone = (run.isProved || !!run.laterFailure) && !remainsOfExposed(candidate, run);
  return { isFailureGone, run: reportOf(after) };
}

async function runPatched(candidate: Candidate, changes?: Partial<RunSpec>): Promise<RanCandidate> {
  const { patch, runner, reproduction, signal } = candidate;
  const { project } = runner;
  const followUps = { asksForFallback: !runner.isRunSparingly };
  const spec = { ...reproduction.spec, followUps, ...changes, patch, traceLoads: true };
  const judge = async (after: CopyRun, how: (comparison: Comparison) => Promise<Passes>): Promise<RanCandidate> => {
    const comparison = { ...candidate, project, lines: new PatchLines(project.root, patch), after };
    const refused = refusedPasses(comparison);
    return { ...comparison, passes: refused ? { check: refused, fixed: [] } : await how(comparison), suiteRuns: [] };
  };
  const { hang } = reproduction;
  if (!hang) return judge(await runner.run(spec, signal), judgePasses);
  const { judgeHangPasses, runUntilStuck } = await import('./checks/hang-runs');
  const { run, report } = await runUntilStuck(runner, spec, null, signal);
  return judge(run, (comparison) => judgeHangPasses(hang, report, comparison));
}
