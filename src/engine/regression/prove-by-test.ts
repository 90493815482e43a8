import type { Failure } from '../../failures';
import { evidenceBudget } from '../../fixers/model/budget';
import { planTest, type TestPlan } from '../../fixers/regression/framework';
import { writeTest, type TestOrder } from '../../fixers/regression/write-test';
import { combinePatches, formatReadableDiff, withPatch, type Patch } from '../../patch';
import { assertExpected, TracefixError, describeError } from '../../system/errors';
import { describeCommand } from '../../system/recipe';
import { describeRisk } from '../../verify/describe-risk';
import type { Goal } from '../../verify/goal';
import { isTestFile } from '../../verify/masking';
import { findCheck, hasPassed, wasRefused, isRejected, type Verdict } from '../../verify/verdict';
import type { Verifier } from '../../verify/verifier';
import { problemOf, type Result } from '../events';
import type { InvestigationRequest } from '../request';
import type { InvestigationContext } from '../context';
import { runLoop } from '../loop';
import { prepareRequest } from '../models/fix-request';
import { goalOfTest } from './test-goal';

/** An investigation that has ended with a fix. */
interface Fixed {
  readonly request: InvestigationRequest;
  readonly context: InvestigationContext;
  readonly verifier: Verifier;
  readonly result: Result;
  readonly failure: Failure;
  readonly fix: Patch;
}

/** A test that fails on the unpatched copy as the user's program did. */
interface ProvingTest {
  readonly plan: TestPlan;
  readonly test: Patch;
  readonly goal: Goal;
  /** Of the fix, with the test as its command. */
  readonly verdict: Verdict;
}

/** Another test's assertion fails in another function, so only the command's own run can show the same failure. */
function isFailedCheck({ failure: { type, test }, result }: Fixed): boolean {
  return hasPassed(result.verdict, 'reproduced') && (test !== undefined || /Assertion/.test(type ?? ''));
}

function noTest(why: string, nextStep: string): TracefixError {
  return new TracefixError('no-regression-test', `There is no regression test: ${why}`, nextStep);
}

/** Adds a regression test to a result, on request or when nothing else can prove its patch. */
export async function proveByTest(
  result: Result,
  request: InvestigationRequest,
  context: InvestigationContext,
  verifier: Verifier,
): Promise<Result> {
  const { patch: fix, verdict } = result;
  const { wantsTest, recipe, testEnvironment } = request;
  const mayOffer = !recipe && testEnvironment && context.model && context.ports.approveCommand;
  if (!fix || !verdict || isRejected(verdict) || !(wantsTest || mayOffer)) return result;
  const fixed = { request, context, verifier, result, fix, failure: result.failure ?? request.failure };
  try {
    const proof = await findProof(fixed);
    return proof ? await withProof(fixed, proof) : result;
  } catch (error) {
    context.signal.throwIfAborted();
    assertExpected(error);
    context.report(describeError(error));
    return { ...result, problem: problemOf(error) };
  }
}

/** Undefined when nobody asked for a test and none can be had. */
async function planFor({ request, result, fix }: Fixed): Promise<TestPlan | undefined> {
  const environment = request.recipe ?? request.testEnvironment;
  if (!environment) throw noTest('nothing may run here.', 'Trust the workspace, or give a command.');
  const interpreter = result.verdict?.before?.interpreter ?? environment.interpreter;
  const sources = fix.changes.map(({ path }) => path).filter((path) => /\.(py|[cm]?[jt]sx?)$/.test(path));
  const subject = sources.find((path) => !isTestFile(path)) ?? sources[0] ?? '';
  const plan = subject.includes('.ipynb.')
    ? undefined
    : await planTest(withPatch(request.project, fix), subject, interpreter);
  if (plan || !request.wantsTest) return plan;
  throw noTest('Tracefix writes them for Python, JavaScript and TypeScript files.', 'Write this one by hand.');
}

/** Has the model write tests until one shows the failure. Undefined without a plan, or without permission to run one. */
async function findProof(fixed: Fixed): Promise<ProvingTest | undefined> {
  const { request, context, verifier, result, failure, fix } = fixed;
  const { model, redactor, ports, report, signal, meter, timeline } = context;
  if (!model) throw noTest('writing one needs a model.', 'Connect a model.');
  const plan = await planFor(fixed);
  if (!plan) return undefined;

  const tokenBudget = evidenceBudget(await model.contextTokens(signal));
  const fixRequest = await prepareRequest(request, { failure, recording: result.recording }, context, { tokenBudget });
  const line = describeCommand(plan.command);
  let rejected: TestOrder['rejected'];
  for (let tries = 0; tries < meter.budget.attempts; tries++) {
    report(`Writing a regression test with ${plan.framework}`);
    const test = await writeTest(model, redactor, { request: fixRequest, plan, fix, rejected }, signal);
    // Permission to rerun a command covers the project's tests, and permission for one test covers its rewrites.
    const reason = 'To run this new test on a copy of the project, without the fix and with it.';
    if (!request.recipe && tries === 0 && !(await ports.approveCommand?.({ line, reason, patch: test })))
      return undefined;
    const risks = (await verifier.refusedRisks(test)).map(describeRisk).join(' and ');
    if (risks) throw noTest(`the one written was not run, because ${risks}.`, 'Ask for it again.');
    const goal = goalOfTest(request, test, plan, isFailedCheck(fixed) ? null : failure);
    const verdict = await verifier.verify(fix, goal, signal);
    const detail = findCheck(verdict, 'reproduced')?.detail ?? verdict.reason;
    timeline.add({ kind: 'action', title: `Ran the new test ${plan.path}`, detail });
    if (!verdict.before) throw noTest(verdict.reason, 'Check that the tests can run here.');
    if ((await verifier.reproduce(goal, signal)).reproduction) return { plan, test, goal, verdict };
    if (wasRefused(verdict))
      throw noTest(`the one written was cut short. ${detail}`, 'Allow that, or ask for it again.');
    rejected = { test: test.changes[0]?.after ?? '', why: `${detail}\n${verdict.before.output}` };
  }
  throw noTest(
    `none of the ${meter.budget.attempts} tests written failed as your program did.`,
    'Give the command that shows the failure.',
  );
}

async function withProof(fixed: Fixed, proof: ProvingTest): Promise<Result> {
  const { result, fix, context } = fixed;
  const { plan, test, verdict } = proof;
  const hasOwnProof = hasPassed(result.verdict, 'reproduced');
  if (hasOwnProof && verdict.outcome !== 'verified') {
    throw noTest(`the one written did not prove the fix. ${verdict.reason}`, 'Ask for it again, or revise the fix.');
  }
  let proved: Result = hasOwnProof ? result : { ...result, outcome: verdict.outcome, reason: verdict.reason, verdict };
  if (verdict.outcome === 'refuted' || verdict.laterFailure) {
    const again = await fixAgain(fixed, proof);
    // A fix that rewrites its own proof has none.
    const isProved = again.verdict && !again.patch?.changes.some(({ path }) => path === plan.path);
    proved = isProved ? { ...again, failure: result.failure } : { ...proved, problem: again.problem };
  }
  const patch = combinePatches(test, proved.patch ?? fix);
  context.emit({ kind: 'proposed', patch, fixer: 'regression test' });
  if (proved.verdict) context.emit({ kind: 'judged', verdict: proved.verdict });
  const reason =
    proved.outcome === 'verified'
      ? `${proved.reason} ${plan.path} fails without the fix and passes with it.`
      : proved.reason;
  return { ...proved, reason, patch, regressionTest: { path: plan.path, command: plan.command, cwd: plan.cwd } };
}

/** There is now a command to try patches with, so the fixers get their turns again. */
function fixAgain(
  { request, context, verifier, result, failure, fix }: Fixed,
  { goal, verdict }: ProvingTest,
): Promise<Result> {
  const note = `A test of the failure still fails with this patch. ${verdict.reason}`;
  const proposal = verdict.laterFailure && result.diagnosis ? { diagnosis: result.diagnosis, patch: fix } : undefined;
  const revisions = [...(request.revisions ?? []), ...(proposal ? [] : [{ note, diff: formatReadableDiff(fix) }])];
  const again = { ...request, ...goal, failure, origin: 'output', proposal, revisions, steps: undefined } as const;
  return runLoop(again, context, verifier);
}
