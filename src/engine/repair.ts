import { canRecord } from '../failures/recording';
import { warmUpGrammar } from '../system/syntax';
import type { Result } from './api/events';
import type { InvestigationRequest } from './api/request';
import type { InvestigationContext } from './context';
import { settleTarget } from './target';

/** Starts to reproduce the failure, and hands it to the fixers. */
export async function repair(request: InvestigationRequest, context: InvestigationContext): Promise<Result> {
  const { ports, signal, emit } = context;
  emit({ kind: 'stage', stage: 'context' });
  const target = await settleTarget(request, request.failure, request.origin ?? 'output', ports, signal);
  const { judge } = target;
  const failure = target.failure ?? request.failure;
  try {
    if (canRecord(failure)) await judge.untilRunning(judge.baseline(signal));
    // The fixers load while the failure is reproduced.
    if (request.recipe && failure.location && !ports.rulesInWorker) warmUpGrammar(failure.location.file);
    const { FixerTurns } = await import('./fixer-turns');
    return await new FixerTurns(request, context, judge).run(failure);
  } finally {
    await judge.dispose();
  }
}
