// What the reply to a replayed request adds to the second and fourth checks.
import type { CopyRun } from '../../run/copy-run';
import { describeReply, isError, unknownPathOf, type Exchange } from '../../run/server/exchange';
import { describeRequest } from '../../system/http-request';
import { findCheck, hasPassed } from '../verdict';
import { found, runUnpatched, type CheckStep, type Comparison } from './candidate';
import { result, type Passes } from './comparison';
import { findRepeat } from './failure-order';
import { count, describeFailure, list } from './wording';

/** A server that turns down bad input, where it used to crash, may be right. Only the user knows. */
const turnedDown = [400, 409, 422];

/** For a patched run that prints no failure. */
export function judgeReply({ reproduction, after, lines }: Comparison, exchange: Exchange): Passes {
  const status = exchange.reply?.status;
  const answer = `With the fix, the server ${describeReply(exchange)}`;
  if (status && turnedDown.includes(status))
    return result('doubt', `${answer}. That is a fix only if the request is at fault.`);
  if (isError(status)) return result('failed', `${answer}, so the request still fails.`);
  const { failures } = reproduction.symptoms;
  const hidden = findRepeat(failures, after.replayed?.raised ?? [], lines);
  if (hidden) {
    const raises = `${answer}, but it still raises ${describeFailure(hidden)}`;
    return lines.involves('try') || lines.involves('.catch(')
      ? result('doubt', `${raises}. Check that catching it gives the right reply.`)
      : result('failed', `${raises}. An error handler only hides that.`);
  }
  if (exchange.isPage)
    return result('passed', `The page now loads ${after.failures.length > 0 ? 'without that' : 'with no'} error.`);
  const gone = failures.length > 0 ? 'failure is gone and the ' : '';
  return result('passed', `The ${gone}server ${describeReply(exchange)}.`);
}

/** A request that no longer reaches its handler may get a 200 from a route that takes any path. */
export const checkNotFallback: CheckStep = async (candidate, soFar) => {
  const { runner, reproduction, after } = candidate;
  const { replay } = runner.recipe;
  if (!replay || !after.replayed?.isFallback || !hasPassed(soFar, 'passes')) return undefined;
  const spec = { ...reproduction.spec, replay: { request: unknownPathOf(replay) } };
  const before = await runUnpatched(candidate, spec);
  // One handler serves every path, and it is the one that failed.
  if ((before.exchange?.reply?.status ?? 500) >= 500) return undefined;
  const detail = `With the fix, ${describeRequest(replay.request)} gets the same reply as a path that does not exist, so a catch-all answers it.`;
  return found('passes', 'failed', detail);
};

/** Sends the requests that were seen to succeed. One counts against the patch only if it succeeds on the unpatched copy. */
export const checkOtherRequests: CheckStep = async (candidate, soFar) => {
  const { runner, reproduction, patch, signal } = candidate;
  const [first, ...others] = runner.recipe.replay?.others ?? [];
  const tests = findCheck(soFar, 'nothing-else-broke');
  if (!first || tests?.status !== 'passed' || runner.isRunSparingly) return undefined;
  candidate.report('Sending the requests that worked before');
  const all = [first, ...others];
  const spec = { ...reproduction.spec, replay: { request: first }, followUps: { others } };
  const statusesOf = (run: CopyRun): (number | null)[] => [
    run.exchange?.reply?.status ?? null,
    ...(run.replayed?.others ?? []),
  ];
  const after = statusesOf(await runner.run({ ...spec, patch }, signal));
  const working = all.filter((_, index) => !isError(after[index])).length;
  if (working < all.length) {
    const before = statusesOf(await runUnpatched(candidate, spec));
    const broken = all.flatMap((request, index) =>
      isError(after[index]) && !isError(before[index])
        ? `${describeRequest(request)} (${before[index]} before, ${after[index] ?? 'no reply'} after)`
        : [],
    );
    if (broken.length > 0) return found(tests.name, 'failed', `The patch breaks ${list(broken)}.`);
  }
  if (working === 0) return undefined;
  return found(tests.name, 'passed', `${tests.detail} ${count(working, 'other request')} still succeeded.`);
};
