import { makeFailure } from '../failures';
import { failureFromExit } from '../failures/bare-exit';
import { primaryFailure } from '../failures/primary-failure';
import { describeReply, type Exchange } from '../run/server/exchange';
import { TracefixError } from '../system/errors';
import type { RunSetup } from '../verify/goal';
import type { Verifier } from '../verify/verifier';
import { emptyResult, type Result } from './events';
import type { InvestigationRequest } from './request';

type Found = Pick<InvestigationRequest, 'failure' | 'origin'> | Result;

/** For a reply that came with no traceback. */
function foundInReply(exchange: Exchange, hasFailed: boolean, detail: string): Found {
  if (!exchange.reply) return emptyResult('no-fix', detail);
  const message = `The server ${describeReply(exchange)}`;
  if (!hasFailed) return emptyResult('no-failure', exchange.isPage ? detail : `${message}, and prints no failure.`);
  const text = `${message}: ${exchange.reply.text}`;
  return { failure: makeFailure({ language: 'unknown', type: null, message, text }), origin: 'description' };
}

/** What the command does wrong on a copy, or the result that says why there is nothing to fix. */
export async function findFailure(verifier: Verifier, setup: RunSetup, signal: AbortSignal): Promise<Found> {
  if (!setup.recipe)
    throw new TracefixError('usage', 'There is nothing to debug.', 'Give a command, an error or both.');
  const baseline = await verifier.onCopy({ ...setup, failure: null }, (_, found) => Promise.resolve(found), signal);
  if (!baseline) return emptyResult('no-fix', 'The command could not be run.');
  const { run } = baseline;
  const failure = run && primaryFailure(run.failures);
  if (failure) return { failure };
  if (baseline.check.needs) return { ...emptyResult('no-fix', baseline.check.detail), blocked: baseline.check.needs };
  if (run?.exchange) return foundInReply(run.exchange, run.exitCode !== 0, baseline.check.detail);
  if (!run || run.timedOut) return emptyResult('no-fix', baseline.check.detail);
  if (run.exitCode === 0) return emptyResult('no-failure', 'The command succeeded and printed no failure.');
  return { failure: failureFromExit(run.exitCode, run.output), origin: 'exit' };
}
