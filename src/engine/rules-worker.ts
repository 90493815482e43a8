// The other side of rules-in-worker.ts. It answers each message with the rules' next proposal.
import { parentPort, workerData } from 'node:worker_threads';
import type { BareRequest } from '../fixers/fixer';
import { rulesFixer } from '../fixers/rules';
import { TracefixError, describeError } from '../system/errors';
import type { PatchTry } from '../verify/verifier';
import type { WorkerReply, WorkerRequest } from './rules-in-worker';

const reply = (message: WorkerReply): void => parentPort?.postMessage(message);
/** The tries under way, which are answered in order. */
const tries: ((tried: PatchTry | undefined) => void)[] = [];
const request: BareRequest = {
  ...(workerData as BareRequest),
  emit: (event) => reply({ event }),
  tryPatch: (...toTry) =>
    new Promise((resolve) => {
      tries.push(resolve);
      reply({ toTry });
    }),
};
const proposals = rulesFixer.propose(request, new AbortController().signal);

parentPort?.on('message', (message: WorkerRequest) => {
  if ('tried' in message) return tries.shift()?.(message.tried);
  (message.next ? proposals.next(message.next) : proposals.next()).then(
    (step) => reply({ proposal: step.done ? null : step.value }),
    (error: unknown) => {
      const { code, message, nextStep } =
        error instanceof TracefixError ? error : new TracefixError('internal', describeError(error), 'Try again.');
      reply({ problem: { code, message, nextStep } });
    },
  );
});
