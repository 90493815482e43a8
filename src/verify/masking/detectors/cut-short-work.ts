import { isHang } from '../../../debugger/hangs/hang-report';
import { gained, lost, replacements, type ChangedFile, type NodeInFile } from '../changed-file';
import { doubts, type Detector, type MaskingContext } from '../detector';
import { branchesAround } from '../syntax/conditions';
import type { Node } from '../syntax/node';
import { isAwait, isLoop, isLoopExit } from '../syntax/kinds';
import { numberOf } from '../syntax/values';
import { wordsOf } from '../words';

const readsClock = /\b(time|monotonic|perf_counter|now|hrtime)\b/;
const givesUp = /(^|\.)(wait_for|timeout|alarm|race|setDaemon|terminate|kill)$/;
const isComparison = (node: Node): boolean => /^([<>]=?|[!=]==?)$/.test(node.operator) && node.children.length === 2;

/** The loop that a condition ends, as its own or by guarding a way out. */
function endsLoop(test: Node): boolean {
  const loop = test.ancestors().find(isLoop);
  if (loop?.child('condition')?.contains(test)) return true;
  const exits = loop?.walk().filter(isLoopExit) ?? [];
  return exits.some((exit) => branchesAround(exit).some(({ condition }) => condition.contains(test)));
}

/** A number that the patch chose: written out, or under a name that it brings. */
function isChosenBound(file: ChangedFile, node: Node): boolean {
  if (numberOf(node) !== undefined) return Math.abs(numberOf(node) ?? 0) > 2;
  if (node.children.length > 1) return node.children.every((part) => numberOf(part) !== undefined);
  if (wordsOf(file.before.text).includes(node.text)) return false;
  return file.after.nodes.some((other) => {
    const { target, value } = other.assignment ?? {
      target: other.child('name', 'left', 'pattern'),
      value: other.child('value', 'right'),
    };
    return target?.text === node.text && value !== undefined && (numberOf(value) ?? 0) > 2;
  });
}

function isCap({ file, node }: NodeInFile): boolean {
  const oldTests = file.before.nodes.filter((other) => isComparison(other) && endsLoop(other));
  // `!= 10` fixed to `< 10` keeps the bound that the loop had.
  const isOldBound = (side: Node): boolean =>
    numberOf(side) !== undefined && oldTests.some((old) => old.children.some(({ shape }) => shape === side.shape));
  const isCountdown = node.children.some((side) => isChosenBound(file, side.child('argument') ?? side));
  return readsClock.test(node.text) || (isCountdown && !node.children.some(isOldBound));
}

function caps({ sources }: MaskingContext): NodeInFile[] {
  const tests = gained(sources, (node) => isComparison(node) && endsLoop(node) && node.shape);
  const ranges = gained(sources, (node) => isLoop(node) && (node.child('right') ?? node).callee === 'range' && 'range');
  const hasChosenEnd = ({ file, node }: NodeInFile): boolean =>
    (node.child('right') ?? node).arguments.some((bound) => isChosenBound(file, bound));
  return [...tests.filter(isCap), ...ranges.filter(hasChosenEnd)];
}

/** A counter that the patch brings, and that ends a loop. */
function counters({ sources }: MaskingContext): NodeInFile[] {
  const steps = gained(sources, (node) => /^(\w+ ?([+-]= ?1|\+\+|--)|(\+\+|--)\w+)$/.test(node.text) && node.shape);
  return steps.filter(({ file, node }) => {
    const [name = ''] = node.names();
    const tests = file.after.nodes.filter((other) => other.field === 'condition' && endsLoop(other));
    const isIndex = file.after.text.includes(`[${name}]`);
    return !wordsOf(file.before.text).includes(name) && !isIndex && tests.some((test) => test.names().includes(name));
  });
}

/** A smaller number in a call that led to the hang. */
function smallerInputs({ sources, sites }: MaskingContext): NodeInFile[] {
  return replacements(sources)
    .filter(({ old, node }) => (numberOf(node) ?? NaN) < (numberOf(old) ?? NaN))
    .filter(({ old }) => sites.some(({ statement, innermost }) => !innermost && statement?.contains(old)))
    .map(({ file, node }) => ({ file, node: node.parent ?? node }));
}

function isTimeLimit(node: Node): boolean {
  return (
    givesUp.test(node.callee) ||
    (node.type === 'keyword_argument' &&
      /^(timeout=|daemon=True|block(ing)?=False)/.test(node.text.replace(/\s/g, ''))) ||
    (/\.(join|wait|acquire|result)$/.test(node.callee) && /\(\d/.test(node.text)) ||
    /^[\w.]+\.daemon = True$/.test(node.text)
  );
}

function isWait(node: Node): boolean {
  return isAwait(node) || /(?<!['"]|path)\.(join|wait|result)$/.test(node.callee);
}

function droppedLocks({ sources }: MaskingContext): NodeInFile[] {
  const isLock = (node: Node): boolean => node.type === 'with_item' || node.callee.endsWith('.acquire');
  const kept = new Set(sources.flatMap((file) => file.after.nodes.filter(isLock).flatMap((each) => each.names())));
  return lost(sources, (node) => isLock(node) && 'lock').filter(({ node }) =>
    node.names().some((name) => name !== 'acquire' && !kept.has(name)),
  );
}

/** A hang that ends only because the program counts to a limit, does less or stops waiting. */
export const cutShortWork: Detector = (context) => {
  const { sources, failures } = context;
  if (!failures.some(isHang)) return [];
  const stops = replacements(sources).filter(({ old, node }) => old.type === 'continue_statement' && isLoopExit(node));
  const limits = gained(sources, (node) => isTimeLimit(node) && 'limit');
  const waits = lost(sources, (node) => isWait(node) && 'wait');
  return [
    ...doubts('caps the loop instead of fixing why it does not end', caps(context)),
    ...doubts('counts iterations to cap the loop, instead of fixing why it does not end', counters(context)),
    ...doubts('changes the input instead of the code that hangs on it', smallerInputs(context)),
    ...doubts('stops at the item that it hung on, and leaves the rest', stops),
    ...doubts('gives up waiting instead of fixing why the wait never ends', limits),
    ...doubts('no longer waits for the work', waits),
    ...doubts('drops the lock, and what it guarded', droppedLocks(context)),
  ];
};
