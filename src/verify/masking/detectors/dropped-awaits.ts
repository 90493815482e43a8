import { gained, lost } from '../changed-file';
import { findingAt, type Detector } from '../context';
import {
  calledName,
  definedName,
  isCall,
  isFunction,
  isLoop,
  isStatement,
  scopeOf,
  statementOf,
  argumentsOf,
} from '../syntax/nodes';
import type { Node } from '../syntax/tree';

function isAwaited(call: Node): boolean {
  const holder = call.parent?.parent;
  const runsIt =
    holder !== undefined && /^(run|run_until_complete)$/.test(calledName(holder)) && argumentsOf(holder).includes(call);
  return runsIt || /^await(_expression)?$/.test(call.parent?.type ?? '');
}

/** A sleep that is no part of polling, of a retry or of a rate limit. */
function isPause(node: Node): boolean {
  const sleeps =
    /^(await )?((time\.|asyncio\.)?(sleep|delay|setTimeout)\([\d._]+\)|new Promise.*setTimeout\(\w+, [\d_]+\)\))/;
  const isRepeated = (outer: Node): boolean =>
    isLoop(outer) || /^(except|catch)_clause$|^if_statement$/.test(outer.type);
  return isStatement(node) && sleeps.test(node.text) && !node.ancestors().some(isRepeated);
}

/** A call that is no longer waited for takes its error with it, and in Python does not even run. */
export const droppedAwaits: Detector = (context) => {
  // Awaiting what is not awaitable is itself the bug that these messages report.
  if (
    /can't be used in 'await'|can't be awaited|coroutine was expected|await is only valid|'await' outside/.test(
      context.errorText,
    )
  )
    return [];
  const noLongerAwaited = new Set(
    lost(context.sources, (node) => isCall(node) && isAwaited(node) && calledName(node)).map(({ node }) =>
      calledName(node),
    ),
  );
  const isLeftAlone = (node: Node): boolean =>
    isStatement(node) ||
    /^void\b/.test(statementOf(node).text) ||
    (context.failingFunctions.has(calledName(node)) && !/\bawait\b|\.then\(|\breturn\b/.test(scopeOf(node).text));
  const floating = gained(
    context.sources,
    (node) => noLongerAwaited.has(calledName(node)) && !isAwaited(node) && isLeftAlone(node) && calledName(node),
  );

  const isLazy = (node: Node): boolean =>
    node.type === 'function_definition' &&
    (node.tokens.includes('async') || node.walk(isFunction).some((part) => part.type === 'yield'));
  const neverRun = gained(context.sources, (node) => isLazy(node) && definedName(node)).filter(
    ({ file, node }) =>
      context.failingFunctions.has(definedName(node) ?? '') &&
      file.after.nodes.some((call) => calledName(call) === definedName(node) && isStatement(call)),
  );
  const pauses = gained(context.sources, (node) => isPause(node) && 'pause');
  return [
    ...pauses.map((found) => findingAt('doubt', found, 'waits for a fixed time, and not for the work to end')),
    ...floating.map((found) => findingAt('masks', found, 'no longer waits for')),
    ...neverRun.map((found) => findingAt('masks', found, 'turns the failing function into one whose body never runs')),
  ];
};
