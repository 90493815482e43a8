import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { BareRequest, Fixer, FixerEvent, Proposal } from '../fixers/fixer';
import { rulesWorkerPath } from '../system/assets';
import { TracefixError } from '../system/errors';
import type { Problem } from './api/events';

export type WorkerReply =
  { readonly event: FixerEvent } | { readonly problem: Problem } | { readonly proposal: Proposal | null };

/** The rules, searching and parsing on a thread that lasts as long as their turn. */
export const workerRulesFixer: Fixer<BareRequest> = {
  name: 'rules',
  async *propose({ emit, ...workerData }, signal) {
    const worker = new Worker(rulesWorkerPath(), { workerData, execArgv: [] });
    try {
      const replies = on(worker, 'message', { signal }) as AsyncIterable<[WorkerReply]>;
      worker.postMessage(undefined);
      for await (const [reply] of replies) {
        if ('event' in reply) emit(reply.event);
        else if ('problem' in reply)
          throw new TracefixError(reply.problem.code, reply.problem.message, reply.problem.nextStep);
        else if (reply.proposal) worker.postMessage(yield reply.proposal);
        else return;
      }
    } finally {
      await worker.terminate();
    }
  },
};
