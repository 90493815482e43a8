import { isUnderBoundaryGuard } from '../boundaries';
import { gained, lost } from '../changed-file';
import { findingAt, findingAtLoss, type Detector } from '../review';
import { exitOf, leaves } from '../syntax/effects';
import {
  branchesAround,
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
export const earlyExits: Detector = (review) => {
  const { sources } = review;
  const successes = gained(sources, (node) => exitOf(node) === 'success' && 'exit').filter(
    ({ file, node }) =>
      !isUnderBoundaryGuard(review, file, statementOf(node)) &&
      !(
        /\b(exit|quit)\b/.test(review.errorText) && /NameError|AttributeError|is not a function/.test(review.errorText)
      ) &&
      !branchesAround(node).some(({ branch }) => /['"]-{1,2}(h|help|version)['"]/.test(branch.condition.text)),
  );
  const raisesInstead = gained(sources, (node) => /^(raise|throw)_statement$/.test(node.type) && 'raise').length > 0;
  const statuses = raisesInstead ? [] : lost(sources, (node) => signalsFailure(node) && 'status');
  const stops = gained(sources, (node) => (cutsOffCode(node) || endsLoopAtOnce(node)) && node.type);
  return [
    ...successes.map((found) => findingAt('masks', found, 'forces a successful exit')),
    ...stops.map((found) => findingAt('masks', found, 'leaves early, so the rest of the work never runs')),
    ...statuses.map((found) => findingAtLoss('masks', found, 'drops the status that reported the failure')),
  ];
};
