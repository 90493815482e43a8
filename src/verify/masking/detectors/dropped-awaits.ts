import { gained, lost } from '../changed-file';
import { doubts, masks, type Detector } from '../detector';
import type { Node } from '../syntax/node';
import { isAwait, isCall, isCatch, isFunction, isLoop, isStatement } from '../syntax/kinds';

// Awaiting what is not awaitable is itself the bug that these messages report.
const wrongAwait =
  /can't be used in 'await'|can't be awaited|coroutine was expected|await is only valid|'await' outside/;

function isAwaited(call: Node): boolean {
  const holder = call.parent?.parent;
  const runsIt =
    holder !== undefined && /^(run|run_until_complete)$/.test(holder.calledName) && holder.arguments.includes(call);
  return runsIt || isAwait(call.parent);
}

/** A sleep that is no part of polling, of a retry or of a rate limit. */
function isPause(node: Node): boolean {
  const sleeps =
    /^(await )?((time\.|asyncio\.)?(sleep|delay|setTimeout)\([\d._]+\)|new Promise.*setTimeout\(\w+, [\d_]+\)\))/;
  const isRepeated = (outer: Node): boolean => isLoop(outer) || isCatch(outer) || outer.type === 'if_statement';
  return isStatement(node) && sleeps.test(node.text) && !node.ancestors().some(isRepeated);
}

/** A call that is no longer waited for takes its error with it, and in Python does not even run. */
export const droppedAwaits: Detector = (context) => {
  if (wrongAwait.test(context.errorText)) return [];
  const awaited = lost(context.sources, (node) => isCall(node) && isAwaited(node) && node.calledName);
  const noLongerAwaited = new Set(awaited.map(({ node }) => node.calledName));
  const isLeftAlone = (node: Node): boolean =>
    isStatement(node) ||
    /^void\b/.test(node.statement.text) ||
    (context.failingFunctions.has(node.calledName) && !/\bawait\b|\.then\(|\breturn\b/.test(node.scope.text));
  const floating = gained(
    context.sources,
    (node) => noLongerAwaited.has(node.calledName) && !isAwaited(node) && isLeftAlone(node) && node.calledName,
  );

  const isLazy = (node: Node): boolean =>
    node.type === 'function_definition' &&
    (node.tokens.includes('async') || node.walk(isFunction).some((part) => part.type === 'yield'));
  const neverRun = gained(context.sources, (node) => isLazy(node) && node.definedName).filter(
    ({ file, node }) =>
      context.failingFunctions.has(node.definedName ?? '') &&
      file.after.nodes.some((call) => call.calledName === node.definedName && isStatement(call)),
  );
  const pauses = gained(context.sources, (node) => isPause(node) && 'pause');
  return [
    ...doubts('waits for a fixed time, and not for the work to end', pauses),
    ...masks('no longer waits for', floating),
    ...masks('turns the failing function into one whose body never runs', neverRun),
  ];
};
