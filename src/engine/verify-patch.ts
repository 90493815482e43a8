import type { Failure } from '../failures';
import { primaryFailure } from '../failures/primary-failure';
import type { Patch } from '../patch';
import type { Goal, RunSetup } from '../verify/goal';
import { settleGoal, type FailureOrigin } from '../verify/settle-goal';
import { withVerifier } from '../verify/verifier';
import { goalOfTest } from './regression/test-goal';
import { emptyResult, type Result } from './events';
import type { Ports } from './ports';
import type { InvestigationRequest } from './request';

export interface VerifyRequest extends RunSetup {
  readonly patch: Patch;
  /** The failure that the patch must remove. Without one, it is whatever the unpatched command does wrong. */
  readonly failure?: Failure | null;
  readonly origin?: FailureOrigin;
  /** The patch is the user's own changes, and `project` is as it was before them. Their tests run on both sides. */
  readonly isInPlace?: boolean;
  /** From an earlier result. With no recipe, this test in the patch is the command. */
  readonly regressionTest?: Result['regressionTest'];
  readonly testEnvironment?: InvestigationRequest['testEnvironment'];
}

/** Judges anyone's patch on a copy. It changes no file of the project and calls no model. */
export async function verifyGivenPatch(request: VerifyRequest, ports: Ports, signal: AbortSignal): Promise<Result> {
  const { patch, regressionTest, failure = null } = request;
  const test = patch.changes.filter(({ path }) => path === regressionTest?.path);
  if (!regressionTest || test.length === 0 || request.recipe || !request.testEnvironment)
    return resultOf(patch, { ...request, failure }, ports, signal);
  const fix = { changes: patch.changes.filter((change) => !test.includes(change)) };
  const goal = goalOfTest(request, { changes: test }, regressionTest, failure);
  return { ...(await resultOf(fix, goal, ports, signal)), patch, regressionTest };
}

function resultOf(
  patch: Patch,
  given: Goal & Pick<VerifyRequest, 'origin' | 'isInPlace'>,
  ports: Ports,
  signal: AbortSignal,
): Promise<Result> {
  return withVerifier(ports, async (verifier) => {
    let printed: Failure | undefined;
    const settle = async (goal: Goal): Promise<Goal> => {
      const settled = await settleGoal(verifier, goal, signal);
      printed = settled.printed;
      return settled.goal;
    };
    const verdict = given.isInPlace
      ? await (await import('../verify/working-tree')).judgeWorkingTree(verifier, patch, given, settle, signal)
      : await verifier.verify(patch, await settle(given), signal);
    ports.emit?.({ kind: 'judged', verdict });
    const failure = printed ?? given.failure ?? primaryFailure(verdict.before?.failures ?? []);
    return { ...emptyResult(verdict.outcome, verdict.reason, failure), patch, verdict };
  });
}
