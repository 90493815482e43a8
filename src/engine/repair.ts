import { canRecord } from '../failures/recording';
import { warmUpGrammar } from '../system/syntax';
import type { Result } from './events';
import type { InvestigationRequest } from './request';
import type { Session } from './session';
import { settleTarget } from './target';

/** Starts to reproduce the failure, and hands it to the fixers. */
export async function repair(request: InvestigationRequest, session: Session): Promise<Result> {
  const { ports, signal, emit } = session;
  emit({ kind: 'stage', stage: 'context' });
  const target = await settleTarget(request, request.failure, request.origin ?? 'output', ports, signal);
  const { judge } = target;
  const failure = target.failure ?? request.failure;
  try {
    if (canRecord(failure)) await judge.untilRunning(judge.baseline(signal));
    // The fixers load while the failure is reproduced.
    if (request.recipe && failure.location && !ports.rulesInWorker) warmUpGrammar(failure.location.file);
    const { FixerTurns } = await import('./fixer-turns');
    return await new FixerTurns(request, session, judge).run(failure);
  } finally {
    await judge.dispose();
  }
}
