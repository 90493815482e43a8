import type { Failure } from '../failures';
import type { Patch } from '../patch';
import { noUsage, type Result } from './events';
import type { Trial } from './judge';
import type { Ports } from './ports';
import { primaryFailure } from './primary-failure';
import { settleTarget, type FailureOrigin } from './target';

export interface VerifyRequest extends Trial {
  readonly patch: Patch;
  /** The failure that the patch must remove. Without one, it is whatever the unpatched command does wrong. */
  readonly failure?: Failure | null;
  readonly origin?: FailureOrigin;
}

/** Judges anyone's patch on a copy. It changes no file of the project and calls no model. */
export async function verifyPatch(request: VerifyRequest, ports: Ports, signal: AbortSignal): Promise<Result> {
  const { patch, origin = 'output' } = request;
  const target = await settleTarget(request, request.failure ?? null, origin, ports, signal);
  try {
    const verdict = await target.judge.verdictOn(patch, signal);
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
