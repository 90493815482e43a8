import type { Failure } from '../../failures';
import { evidenceBudget } from '../../fixers/model';
import { planTest, type TestPlan } from '../../fixers/regression/framework';
import { writeTest, type TestOrder } from '../../fixers/regression/write-test';
import { combinePatches, formatReadableDiff, withPatch, type Patch } from '../../patch';
import { TracefixError, describeError } from '../../system/errors';
import { describeCommand } from '../../system/recipe';
import { describeRisk } from '../../verify/describe-risk';
import { findRisks, isTestFile } from '../../verify/masking';
import type { Verdict } from '../../verify/verdict';
import { isMasked } from '../attempt';
import { problemOf, type Result } from '../api/events';
import { prepareRequest } from '../models/fix-request';
import { Judge, type RunSetup } from '../judge';
import { repair } from '../repair';
import type { InvestigationRequest } from '../api/request';
import type { InvestigationContext } from '../context';
import { heldToTest } from '../../verify/checks/test-proof';

/** A test that fails on the unpatched copy as the user's program did. */
interface Proof {
  readonly plan: TestPlan;
  readonly test: Patch;
  readonly setup: RunSetup;
  /** What it must fail with. Null when any fault of the project will do. */
  readonly failure: Failure | null;
  /** Of the fix, with the test as its command. */
  readonly verdict: Verdict;
}

const isReproduced = (verdict: Verdict | null): boolean => verdict?.checks[0]?.status === 'passed';

/** Another test's assertion fails in another function, so only the command's own run can show the same failure. */
function isFailedCheck({ type, test }: Failure, { verdict }: Result): boolean {
  return isReproduced(verdict) && (test !== undefined || /Assertion/.test(type ?? ''));
}

function noTest(why: string, nextStep: string): TracefixError {
  return new TracefixError('no-regression-test', `There is no regression test: ${why}`, nextStep);
}

/** Adds a regression test to a result, on request or when nothing else can prove its patch. */
export async function proveByTest(
  result: Result,
  request: InvestigationRequest,
  context: InvestigationContext,
): Promise<Result> {
  const { patch, verdict } = result;
  const { wantsTest, recipe, testEnvironment } = request;
  const mayOffer = !recipe && testEnvironment && context.model && context.ports.approveCommand;
  if (!patch || !verdict || verdict.outcome === 'refuted' || isMasked(verdict) || !(wantsTest || mayOffer))
    return result;
  try {
    const proof = await findProof(result, patch, request, context);
    return proof ? await withProof(result, patch, proof, request, context) : result;
  } catch (error) {
    context.signal.throwIfAborted();
    if (!(error instanceof TracefixError)) throw error;
    context.emit({ kind: 'progress', message: describeError(error) });
    return { ...result, problem: problemOf(error) };
  }
}

/** The setup in which a test, added to the project, is the command. */
export function setupOfTest(
  request: Pick<InvestigationRequest, keyof RunSetup | 'testEnvironment'>,
  test: Patch,
  { command, cwd }: Pick<TestPlan, 'command' | 'cwd'>,
): RunSetup {
  const { project, recipe, suite, timeoutMs, testEnvironment } = request;
  const { env = {}, interpreter } = recipe ?? testEnvironment ?? {};
  return {
    project: withPatch(project, test),
    recipe: { command, cwd, env, interpreter, prepare: recipe?.prepare },
    suite,
    timeoutMs,
  };
}

/** Undefined when nobody asked for a test and none can be had. */
async function findProof(
  result: Result,
  fix: Patch,
  request: InvestigationRequest,
  context: InvestigationContext,
): Promise<Proof | undefined> {
  const { model, redactor, ports, emit, signal, meter, timeline } = context;
  const { project, recipe, testEnvironment, wantsTest } = request;
  if (!model) throw noTest('writing one takes a model.', 'Connect a model.');
  if (!recipe && !testEnvironment) throw noTest('nothing may run here.', 'Trust the workspace, or give a command.');
  const failure = result.failure ?? request.failure;
  const interpreter = result.verdict?.before?.interpreter ?? (recipe ?? testEnvironment)?.interpreter;
  const sources = fix.changes.map(({ path }) => path).filter((path) => /\.(py|[cm]?[jt]sx?)$/.test(path));
  const subject = sources.find((path) => !isTestFile(path)) ?? sources[0] ?? '';
  const plan = subject.includes('.ipynb.') ? undefined : await planTest(withPatch(project, fix), subject, interpreter);
  if (!plan && !wantsTest) return undefined;
  if (!plan)
    throw noTest('Tracefix writes them for Python, JavaScript and TypeScript files.', 'Write this one by hand.');

  const tokenBudget = evidenceBudget(await model.contextTokens(signal));
  const fixRequest = await prepareRequest(request, { failure, recording: result.recording }, context, { tokenBudget });
  const line = describeCommand(plan.command);
  const wanted = isFailedCheck(failure, result) ? null : failure;
  let rejected: TestOrder['rejected'];
  for (let tries = 0; tries < meter.budget.attempts; tries++) {
    emit({ kind: 'progress', message: `Writing a regression test with ${plan.framework}` });
    const test = await writeTest(model, redactor, { request: fixRequest, plan, fix, rejected }, signal);
    // Consent to rerun a command covers the project's tests, and one yes covers a rewritten test.
    const reason = 'To run this new test on a copy of the project, without the fix and with it.';
    if (!recipe && tries === 0 && !(await ports.approveCommand?.({ line, reason, patch: test }))) return undefined;
    const risks = await findRisks(test);
    if (risks.length > 0 && !(await ports.approveRisks?.(risks, test))) {
      throw noTest(
        `the one written was not run, because ${risks.map(describeRisk).join(' and ')}.`,
        'Ask for it again.',
      );
    }
    const setup = setupOfTest(request, test, plan);
    const judge = new Judge(setup, wanted, ports);
    const measured = await judge.verdictOn(fix, signal).finally(() => judge.dispose());
    const verdict = heldToTest(measured, wanted, plan.path);
    const detail = verdict.checks[0]?.detail ?? verdict.reason;
    timeline.add({ kind: 'action', title: `Ran the new test ${plan.path}`, detail });
    if (isReproduced(measured) && verdict.checks[0]?.status !== 'failed') {
      return { plan, test, setup, failure: wanted, verdict };
    }
    if (!verdict.before) throw noTest(verdict.reason, 'Check that the tests can run here.');
    rejected = { test: test.changes[0]?.after ?? '', why: `${detail}\n${verdict.before.output}` };
  }
  throw noTest(
    `none of ${meter.budget.attempts} failed as your program did.`,
    'Give the command that shows the failure.',
  );
}

async function withProof(
  result: Result,
  fix: Patch,
  proof: Proof,
  request: InvestigationRequest,
  context: InvestigationContext,
): Promise<Result> {
  const { plan, test, setup, verdict } = proof;
  const hasOwnProof = isReproduced(result.verdict);
  if (hasOwnProof && verdict.outcome !== 'verified') {
    throw noTest(`the one written did not prove the fix. ${verdict.reason}`, 'Ask for it again, or revise the fix.');
  }
  let proved: Result = hasOwnProof ? result : { ...result, outcome: verdict.outcome, reason: verdict.reason, verdict };
  if (verdict.outcome === 'refuted' || verdict.laterFailure) {
    // There is now a command to try patches with, so the fixers get their turns again.
    const note = `A test of the failure still fails with this patch. ${verdict.reason}`;
    const revisions = [...(request.revisions ?? []), { note, diff: formatReadableDiff(fix) }];
    const failure = result.failure ?? request.failure;
    const proposal = verdict.laterFailure && result.diagnosis ? { diagnosis: result.diagnosis, patch: fix } : undefined;
    const again = await repair(
      {
        ...request,
        ...setup,
        failure,
        origin: 'output',
        proposal,
        revisions: proposal ? request.revisions : revisions,
        steps: undefined,
      },
      context,
    );
    // A fix that rewrites its own proof has none.
    if (again.verdict && !again.patch?.changes.some(({ path }) => path === plan.path)) {
      const held = heldToTest(again.verdict, proof.failure, plan.path);
      proved = { ...again, failure: result.failure, outcome: held.outcome, reason: held.reason, verdict: held };
    } else proved = { ...proved, problem: again.problem };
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
