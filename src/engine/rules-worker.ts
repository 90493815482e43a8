// The other side of rules-in-worker.ts. It answers each message with the rules' next proposal.
import { parentPort, workerData } from 'node:worker_threads';
import type { FixRequest } from '../fixers/fixer';
import { rulesFixer } from '../fixers/rules';
import { TracefixError, describeError } from '../system/errors';
import type { Verdict } from '../verify/verdict';
import type { WorkerReply } from './rules-in-worker';

const reply = (message: WorkerReply): void => parentPort?.postMessage(message);
const request: FixRequest = { ...(workerData as Omit<FixRequest, 'emit'>), emit: (event) => reply({ event }) };
const proposals = rulesFixer.propose(request, new AbortController().signal);

parentPort?.on('message', (verdict: Verdict) => {
  proposals.next(verdict).then(
    (step) => reply({ proposal: step.done ? null : step.value }),
    (error: unknown) => {
      const { code, message, nextStep } =
        error instanceof TracefixError ? error : new TracefixError('internal', describeError(error), 'Try again.');
      reply({ problem: { code, message, nextStep } });
    },
  );
});
