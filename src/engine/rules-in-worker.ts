import { on } from 'node:events';
import type { BareRequest, Fixer, FixerEvent, Proposal } from '../fixers/fixer';
import { rulesWorkerPath } from '../system/assets';
import { TracefixError } from '../system/errors';
import type { Verdict } from '../verify/verdict';
import type { Problem } from './events';

type TryPatch = NonNullable<BareRequest['tryPatch']>;

export type WorkerRequest = { readonly next: Verdict | undefined } | { readonly tried: Awaited<ReturnType<TryPatch>> };
export type WorkerReply =
  | { readonly toTry: Parameters<TryPatch> }
  | { readonly event: FixerEvent }
  | { readonly problem: Problem }
  | { readonly proposal: Proposal | null };

/** The rules, searching and parsing on a thread that lasts as long as their turn. */
export const workerRulesFixer: Fixer<BareRequest> = {
  name: 'rules',
  async *propose({ emit, tryPatch, ...workerData }, signal) {
    const { Worker } = await import('node:worker_threads');
    const worker = new Worker(rulesWorkerPath(), { workerData, execArgv: [] });
    const send = (request: WorkerRequest): void => worker.postMessage(request);
    try {
      const replies = on(worker, 'message', { signal }) as AsyncIterable<[WorkerReply]>;
      send({ next: undefined });
      for await (const [reply] of replies) {
        if ('event' in reply) emit(reply.event);
        else if ('toTry' in reply) send({ tried: await tryPatch?.(...reply.toTry) });
        else if ('problem' in reply)
          throw new TracefixError(reply.problem.code, reply.problem.message, reply.problem.nextStep);
        else if (reply.proposal) send({ next: yield reply.proposal });
        else return;
      }
    } finally {
      await worker.terminate();
    }
  },
};
