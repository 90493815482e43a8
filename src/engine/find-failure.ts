import { hangType, isHang } from '../debugger/hangs/hang-report';
import { makeFailure, type Failure } from '../failures';
import { failureFromExit } from '../failures/bare-exit';
import { primaryFailure } from '../failures/primary-failure';
import { describeReply, type Exchange } from '../run/server/exchange';
import { TracefixError } from '../system/errors';
import type { RunSetup } from '../verify/goal';
import { withVerifier, type Verifier } from '../verify/verifier';
import { emptyResult, type Result } from './events';
import type { Ports } from './ports';
import type { InvestigationRequest } from './request';

type FailureOrResult = Pick<InvestigationRequest, 'failure' | 'origin'> | Result;

/** For a reply that came with no traceback. */
function foundInReply(exchange: Exchange, hasFailed: boolean, detail: string): FailureOrResult {
  if (!exchange.reply) return emptyResult('no-fix', detail);
  const message = `The server ${describeReply(exchange)}`;
  if (!hasFailed) return emptyResult('no-failure', exchange.isPage ? detail : `${message}, and prints no failure.`);
  const text = `${message}: ${exchange.reply.text}`;
  return { failure: makeFailure({ language: 'unknown', type: null, message, text }), origin: 'description' };
}

/** What the command does wrong on a copy, or the result that says why there is nothing to fix. */
export async function findFailure(verifier: Verifier, setup: RunSetup, signal: AbortSignal): Promise<FailureOrResult> {
  const baseline = await verifier.onCopy({ ...setup, failure: null }, (_, found) => Promise.resolve(found), signal);
  if (!baseline) throw new TracefixError('usage', 'There is nothing to debug.', 'Give a command, an error or both.');
  const { run, check } = baseline;
  const failure = run && primaryFailure(run.failures);
  if (failure) return { failure };
  if (check.needs) return { ...emptyResult('no-fix', check.detail), blocked: check.needs };
  if (run?.exchange) return foundInReply(run.exchange, run.exitCode !== 0, check.detail);
  if (!run || run.timedOut) return emptyResult('no-fix', check.detail);
  if (run.exitCode === 0) return emptyResult('no-failure', 'The command succeeded and printed no failure.');
  return { failure: failureFromExit(run.exitCode, run.output), origin: 'exit' };
}

/** Samples, on a copy, a command that met its time limit. Gives its hang, or says why it has none. */
export async function explainTimeout(
  setup: RunSetup,
  ports: Ports,
  signal: AbortSignal,
): Promise<{ hang?: Failure; detail: string }> {
  ports.emit?.({ kind: 'progress', message: 'The command reached its time limit. Looking for where it is stuck' });
  const unplaced = makeFailure({ language: 'unknown', type: hangType, message: 'The command did not end.' });
  const goal = { ...setup, failure: unplaced };
  const { check, reproduction } = await withVerifier(ports, (verifier) => verifier.reproduce(goal, signal));
  return { hang: reproduction?.run.failures.findLast(isHang), detail: check.detail };
}
