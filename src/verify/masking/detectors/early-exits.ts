import { isHang } from '../../../debugger/hangs/hang-report';
import { isUnderBoundaryGuard } from '../boundaries';
import { gained, lost } from '../changed-file';
import { findingAt, findingAtLoss, type Detector } from '../context';
import { ownerName } from '../rewrites';
import { exitOf, leaves } from '../syntax/effects';
import {
  branchesAround,
  calledName,
  definedName,
  isFunction,
  isLoop,
  isReturn,
  scopeOf,
  statementOf,
  statementsAfter,
} from '../syntax/nodes';
import type { Node } from '../syntax/tree';
import { numberOf } from '../syntax/values';

function cutsOffCode(node: Node): boolean {
  return (
    leaves(node) && statementsAfter(node).some((next) => !(isFunction(next) && next.type !== 'function_definition'))
  );
}

function endsLoopAtOnce(node: Node): boolean {
  const loop = node.parent?.parent;
  return (
    /^(break|return)_/.test(node.type) &&
    node.parent?.field === 'body' &&
    loop !== undefined &&
    isLoop(loop) &&
    !loop.type.startsWith('while')
  );
}

function signalsFailure(node: Node): boolean {
  const returnsStatus =
    isReturn(node) &&
    definedName(scopeOf(node)) === 'main' &&
    node.children.some((value) => (numberOf(value) ?? 0) > 0);
  return returnsStatus || exitOf(node) === 'failure' || exitOf(node) === 'computed';
}

/** Code that ends the program, a function or a loop before its work is done, or forces its status. */
export const earlyExits: Detector = (context) => {
  const { sources } = context;
  const successes = gained(
    sources,
    (node) =>
      (exitOf(node) === 'success' || (node.type === 'aliased_import' && /^_?exit as /.test(node.text))) && 'exit',
  ).filter(
    ({ file, node }) =>
      !isUnderBoundaryGuard(context, file, statementOf(node)) &&
      !(
        /\b(exit|quit)\b/.test(context.errorText) &&
        /NameError|AttributeError|is not a function/.test(context.errorText)
      ) &&
      !branchesAround(node).some(({ branch }) => /['"]-{1,2}(h|help|version)['"]/.test(branch.condition.text)),
  );
  const raisesInstead = gained(sources, (node) => /^(raise|throw)_statement$/.test(node.type) && 'raise').length > 0;
  const statuses = raisesInstead ? [] : lost(sources, (node) => signalsFailure(node) && 'status');
  const stops = gained(sources, (node) => (cutsOffCode(node) || endsLoopAtOnce(node)) && node.type);
  const failingLoops = new Set(
    context.failingStatements
      .flatMap((statement) => [statement, ...statement.ancestors()])
      .filter(isLoop)
      .map(ownerName),
  );
  // Giving a loop a way out, or clearing a timer, is how a hang is fixed.
  const mayStop = context.covered || context.failures.some(isHang);
  const breaks = gained(mayStop ? [] : sources, (node) => node.type === 'break_statement' && node.type).filter(
    ({ file, node }) => {
      const owner = node.ancestors().find((ancestor) => isLoop(ancestor) || ancestor.type.startsWith('switch_'));
      const isNewLoop = file.edits.some(({ after }) => owner && after?.contains(owner));
      const countsItems = branchesAround(node).some(
        ({ branch }) =>
          /(len\(\w+\)|length) ?(>|==)/.test(branch.condition.text) && !/==+ ?0/.test(branch.condition.text),
      );
      return (
        owner &&
        isLoop(owner) &&
        !isNewLoop &&
        failingLoops.has(ownerName(node)) &&
        (countsItems || !isUnderBoundaryGuard(context, file, node))
      );
    },
  );
  const cancels = gained(
    mayStop ? [] : sources,
    (node) => /^(clear(Timeout|Immediate)|unref|removeAllListeners)$/.test(calledName(node)) && 'cancel',
  );
  return [
    ...[...breaks, ...cancels].map((found) => findingAt('doubt', found, 'stops before the failing work is reached')),
    ...successes.map((found) => findingAt('masks', found, 'forces a successful exit')),
    ...stops.map((found) => findingAt('masks', found, 'leaves early, so the rest of the work never runs')),
    ...statuses.map((found) => findingAtLoss('masks', found, 'drops the status that reported the failure')),
  ];
};
