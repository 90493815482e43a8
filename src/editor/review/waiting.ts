import { randomUUID } from 'node:crypto';
import type { WaitingView } from '../../protocol/views';
import type { Model } from '../../providers/model';

/** The same model, which tells `show` for as long as Tracefix waits for it. */
export function showingWaits(model: Model, patienceMs: number, show: (waiting: WaitingView | null) => void): Model {
  const { label } = model;
  const waitFor = <Reply>(reply: Promise<Reply>): Promise<Reply> => {
    show({ id: randomUUID(), model: label, patienceMs });
    return reply.finally(() => show(null));
  };
  return {
    label,
    contextTokens: (signal) => waitFor(model.contextTokens(signal)),
    parameterCount: (signal) => waitFor(Promise.resolve(model.parameterCount?.(signal))),
    complete: (request, signal) => waitFor(model.complete(request, signal)),
  };
}
