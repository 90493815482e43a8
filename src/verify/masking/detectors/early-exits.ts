import { isKind } from '../../../languages';
import { isHang } from '../../../debugger/hangs/hang-report';
import { isUnderBoundaryGuard } from '../boundaries';
import { gained, lost, type NodeInFile } from '../changed-file';
import { doubts, masks, type Detector, type MaskingContext } from '../detector';
import { branchesAround } from '../syntax/conditions';
import { exitOf, leaves, returnsErrorStatus } from '../syntax/effects';
import { isFunction, isLoop, isLoopExit, statementsAfter } from '../syntax/kinds';
import type { Node } from '../syntax/node';

function cutsOffCode(node: Node): boolean {
  return (
    leaves(node) && statementsAfter(node).some((next) => !(isFunction(next) && next.type !== 'function_definition'))
  );
}

/** A `while` loop may be written to run once, but not the one that hung. */
function endsLoopAtOnce(node: Node, hangs: boolean): boolean {
  const loop = node.parent?.field === 'body' ? node.parent.parent : undefined;
  return isLoopExit(node) && isLoop(loop) && (hangs || !isKind(loop, 'while'));
}

function signalsFailure(node: Node): boolean {
  return returnsErrorStatus(node) || exitOf(node) === 'failure' || exitOf(node) === 'computed';
}

function forcedSuccesses(context: MaskingContext): NodeInFile[] {
  const { sources, errorText } = context;
  const isExitMisspelt =
    /\b(exit|quit)\b/.test(errorText) && /NameError|AttributeError|is not a function/.test(errorText);
  const succeeds = (node: Node): boolean =>
    exitOf(node) === 'success' || (node.type === 'aliased_import' && /^_?exit as /.test(node.text));
  const showsHelp = (node: Node): boolean =>
    branchesAround(node).some(({ condition }) => /['"]-{1,2}(h|help|version)['"]/.test(condition.text));
  return gained(isExitMisspelt ? [] : sources, (node) => succeeds(node) && 'exit').filter(
    ({ file, node }) => !isUnderBoundaryGuard(context, file, node.statement) && !showsHelp(node),
  );
}

function breaksFailingLoop(context: MaskingContext, { file, node }: NodeInFile): boolean {
  const loop = node.ancestors().find((ancestor) => isLoop(ancestor) || ancestor.type.startsWith('switch_'));
  if (!loop || !isLoop(loop) || file.edits.some(({ after }) => after?.contains(loop))) return false;
  const isInFailingFunction = context.failingStatements
    .flatMap((statement) => [statement, ...statement.ancestors()])
    .some((other) => isLoop(other) && other.ownerName === node.ownerName);
  const countsItems = branchesAround(node).some(
    ({ condition }) => /(len\(\w+\)|length) ?(>|==)/.test(condition.text) && !/==+ ?0/.test(condition.text),
  );
  return isInFailingFunction && (countsItems || !isUnderBoundaryGuard(context, file, node));
}

function interruptions(context: MaskingContext): NodeInFile[] {
  const cancels = /^(clear(Timeout|Immediate)|unref|removeAllListeners)$/;
  const breaks = gained(context.sources, (node) => node.type === 'break_statement' && node.type);
  return [
    ...breaks.filter((place) => breaksFailingLoop(context, place)),
    ...gained(context.sources, (node) => cancels.test(node.calledName) && 'cancel'),
  ];
}

/** Code that ends the program, a function or a loop before its work is done, or forces its status. */
export const earlyExits: Detector = (context) => {
  const { sources, covered, failures } = context;
  const hangs = failures.some(isHang);
  const raisesInstead = gained(sources, (node) => isKind(node, 'raise') && 'raise').length > 0;
  const statuses = raisesInstead ? [] : lost(sources, (node) => signalsFailure(node) && 'status');
  const stops = gained(sources, (node) => (cutsOffCode(node) || endsLoopAtOnce(node, hangs)) && node.type);
  return [
    // Giving a loop a way out, or clearing a timer, is how a hang is fixed.
    ...doubts('stops before the failing work is reached', covered || hangs ? [] : interruptions(context)),
    ...masks('forces a successful exit', forcedSuccesses(context)),
    ...masks('leaves early, so the rest of the work never runs', stops),
    ...masks('drops the status that reported the failure', statuses),
  ];
};
