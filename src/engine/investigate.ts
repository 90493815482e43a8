import { withVerifier, type Verifier } from '../verify/verifier';
import type { Result } from './events';
import type { Ports } from './ports';
import { runLoop } from './loop';
import type { InvestigationRequest } from './request';
import { openContext } from './context';

/** Finds the cause of a failure, proposes a patch and tries it on a copy. It changes no file of the project. */
export function investigate(request: InvestigationRequest, ports: Ports, signal: AbortSignal): Promise<Result> {
  return withVerifier(ports, (verifier) => investigateWith(verifier, request, ports, signal));
}

/** For a caller that has already used the copy, to find the failure. */
export async function investigateWith(
  verifier: Verifier,
  request: InvestigationRequest,
  ports: Ports,
  signal: AbortSignal,
): Promise<Result> {
  const context = await openContext(request, ports, signal);
  const packNote = ports.unusedPack && `The pack "${ports.unusedPack}" is not used, since it needs a model.`;
  if (packNote) context.report(packNote);
  let result = await runLoop(request, context, verifier);
  // Progress passes quickly, and this is the case that the pack was meant for.
  if (packNote && result.problem?.code === 'no-model')
    result = { ...result, problem: { ...result.problem, message: `${result.problem.message} ${packNote}` } };
  if (request.wantsTest || context.model)
    result = await (await import('./regression/prove-by-test')).proveByTest(result, request, context, verifier);
  const { refusal } = verifier;
  if (refusal && !result.verdict)
    result = { ...result, reason: `${result.reason} ${refusal.detail}`, blocked: refusal.needs };
  return { ...result, usage: context.meter.usage, steps: context.timeline.steps };
}
