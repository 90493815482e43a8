import type { Failure } from '../../failures';
import type { Patch } from '../../patch';
import type { Verdict } from '../../verify/verdict';
import { noUsage, type Result } from './events';
import type { RunSetup } from '../judge';
import type { Ports } from './ports';
import { primaryFailure } from '../../failures/primary-failure';
import { setupOfTest } from '../regression/prove-by-test';
import type { InvestigationRequest } from './request';
import { settleTarget, type FailureOrigin } from '../target';
import { heldToTest } from '../../verify/checks/test-proof';

export interface VerifyRequest extends RunSetup {
  readonly patch: Patch;
  /** The failure that the patch must remove. Without one, it is whatever the unpatched command does wrong. */
  readonly failure?: Failure | null;
  readonly origin?: FailureOrigin;
  /** From an earlier result. With no recipe, this test in the patch is the command. */
  readonly regressionTest?: Result['regressionTest'];
  readonly testEnvironment?: InvestigationRequest['testEnvironment'];
}

/** Judges anyone's patch on a copy. It changes no file of the project and calls no model. */
export async function verifyPatch(request: VerifyRequest, ports: Ports, signal: AbortSignal): Promise<Result> {
  const { patch, regressionTest } = request;
  const test = patch.changes.filter(({ path }) => path === regressionTest?.path);
  if (regressionTest && test.length > 0 && !request.recipe && request.testEnvironment) {
    const fix = { changes: patch.changes.filter((change) => !test.includes(change)) };
    const setup = setupOfTest(request, { changes: test }, regressionTest);
    const { failure = null } = request;
    const hold = (verdict: Verdict): Verdict => heldToTest(verdict, failure, regressionTest.path);
    return { ...(await judgePatch({ ...setup, patch: fix, failure }, ports, signal, hold)), patch, regressionTest };
  }
  return judgePatch(request, ports, signal);
}

async function judgePatch(
  request: VerifyRequest,
  ports: Ports,
  signal: AbortSignal,
  hold = (verdict: Verdict): Verdict => verdict,
): Promise<Result> {
  const { patch, origin = 'output' } = request;
  const target = await settleTarget(request, request.failure ?? null, origin, ports, signal);
  try {
    const verdict = hold(await target.judge.verdictOn(patch, signal));
    ports.emit?.({ kind: 'judged', verdict });
    const failure = target.failure ?? primaryFailure(verdict.before?.failures ?? []) ?? null;
    return {
      outcome: verdict.outcome,
      reason: verdict.reason,
      failure,
      diagnosis: null,
      patch,
      verdict,
      usage: noUsage,
    };
  } finally {
    await target.judge.dispose();
  }
}
