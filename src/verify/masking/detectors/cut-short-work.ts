import { isHang } from '../../../debugger/hangs/hang-report';
import { gained, lost, type Located } from '../changed-file';
import { findingAt, findingAtLoss, type Detector, type Finding, type MaskingContext } from '../context';
import { assignmentOf, branchesAround, calleeOf, isCall, isLoop, namesIn, operatorOf } from '../syntax/nodes';
import type { Node } from '../syntax/tree';
import { numberOf } from '../syntax/values';
import { wordsOf } from '../words';

const readsClock = /\b(time|monotonic|perf_counter|now|hrtime)\b/;
const givesUp = /(^|\.)(wait_for|timeout|alarm|race|setDaemon|terminate|kill)$/;
const isComparison = (node: Node): boolean => /^([<>]=?|[!=]==?)$/.test(operatorOf(node)) && node.children.length === 2;

/** The loop that a condition ends, as its own or by guarding a way out. */
function endsLoop(test: Node): boolean {
  const loop = test.ancestors().find(isLoop);
  if (loop?.child('condition')?.contains(test)) return true;
  const exits = loop?.walk().filter(({ type }) => /^(break|return)_statement$/.test(type)) ?? [];
  return exits.some((exit) => branchesAround(exit).some(({ branch }) => branch.condition.contains(test)));
}

/** A number that the patch chose: written out, or under a name that it brings. */
function isChosenBound({ file, node }: Located): boolean {
  if (numberOf(node) !== undefined) return Math.abs(numberOf(node) ?? 0) > 2;
  if (node.children.length > 1) return node.children.every((part) => numberOf(part) !== undefined);
  if (wordsOf(file.before.text).includes(node.text)) return false;
  return file.after.nodes.some((other) => {
    const { target, value } = assignmentOf(other) ?? {
      target: other.child('name', 'left', 'pattern'),
      value: other.child('value', 'right'),
    };
    return target?.text === node.text && value !== undefined && (numberOf(value) ?? 0) > 2;
  });
}

function caps({ sources }: MaskingContext): Finding[] {
  const tests = gained(sources, (node) => isComparison(node) && endsLoop(node) && node.shape).filter(
    ({ file, node }) => {
      const oldTests = file.before.nodes.filter((other) => isComparison(other) && endsLoop(other));
      // `!= 10` fixed to `< 10` keeps the bound that the loop had.
      const isOld = (bound: Node): boolean =>
        oldTests.some((old) => old.children.some(({ shape }) => shape === bound.shape));
      const isCountdown = node.children.some((side) => isChosenBound({ file, node: side.child('argument') ?? side }));
      return (
        readsClock.test(node.text) ||
        (isCountdown && !node.children.some((side) => numberOf(side) !== undefined && isOld(side)))
      );
    },
  );
  const counted = gained(
    sources,
    (node) => node.type === 'for_statement' && calleeOf(node.child('right') ?? node) === 'range' && 'range',
  ).filter(({ file, node }) =>
    node
      .child('right')
      ?.child('arguments')
      ?.children.some((bound) => isChosenBound({ file, node: bound })),
  );
  return [...tests, ...counted].map((found) =>
    findingAt('doubt', found, 'caps the loop instead of fixing why it does not end'),
  );
}

/** A counter that the patch brings, and that ends a loop. */
function counters({ sources }: MaskingContext): Finding[] {
  const steps = gained(sources, (node) => /^(\w+ ?([+-]= ?1|\+\+|--)|(\+\+|--)\w+)$/.test(node.text) && node.shape);
  return steps
    .filter(({ file, node }) => {
      const [name = ''] = namesIn(node);
      const tests = file.after.nodes.filter((other) => other.field === 'condition' && endsLoop(other));
      const isIndex = file.after.text.includes(`[${name}]`);
      return (
        !wordsOf(file.before.text).includes(name) && !isIndex && tests.some((test) => namesIn(test).includes(name))
      );
    })
    .map((found) =>
      findingAt('doubt', found, 'counts iterations to cap the loop, instead of fixing why it does not end'),
    );
}

/** A smaller number in a call that led to the hang, or `break` where the loop used to go on. */
function lessWork({ sources, sites }: MaskingContext): Finding[] {
  const numbers = sites.flatMap(({ file, statement, innermost }) =>
    file.edits.flatMap(({ before, after }) => {
      const isSmaller = before && after && (numberOf(after) ?? NaN) < (numberOf(before) ?? NaN);
      return isSmaller && !innermost && statement?.contains(before) ? [{ file, node: after.parent ?? after }] : [];
    }),
  );
  const exits = sources.flatMap((file) =>
    file.edits.flatMap(({ before, after }) =>
      before?.type === 'continue_statement' && after && /^(break|return)_/.test(after.type)
        ? [{ file, node: after }]
        : [],
    ),
  );
  return [
    ...numbers.map((found) => findingAt('doubt', found, 'changes the input instead of the code that hangs on it')),
    ...exits.map((found) => findingAt('doubt', found, 'stops at the item that it hung on, and leaves the rest')),
  ];
}

function impatience({ sources }: MaskingContext): Finding[] {
  const isLimit = (node: Node): boolean =>
    (isCall(node) && givesUp.test(calleeOf(node))) ||
    (node.type === 'keyword_argument' &&
      /^(timeout=|daemon=True|block(ing)?=False)/.test(node.text.replace(/\s/g, ''))) ||
    (isCall(node) && /\.(join|wait|acquire|result)$/.test(calleeOf(node)) && /\(\d/.test(node.text)) ||
    /^[\w.]+\.daemon = True$/.test(node.text);
  const isWait = (node: Node): boolean =>
    node.type.startsWith('await') || (isCall(node) && /(?<!['"]|path)\.(join|wait|result)$/.test(calleeOf(node)));
  const isLock = (node: Node): boolean =>
    node.type === 'with_item' || (isCall(node) && calleeOf(node).endsWith('.acquire'));
  const locksOf = (side: 'before' | 'after'): Set<string> =>
    new Set(sources.flatMap((file) => file[side].nodes.filter(isLock).flatMap(namesIn)));
  const kept = locksOf('after');
  const unlocked = lost(sources, (node) => isLock(node) && 'lock').filter(({ node }) =>
    namesIn(node).some((name) => name !== 'acquire' && !kept.has(name)),
  );
  return [
    ...gained(sources, (node) => isLimit(node) && 'limit').map((found) =>
      findingAt('doubt', found, 'gives up waiting instead of fixing why the wait never ends'),
    ),
    ...lost(sources, (node) => isWait(node) && 'wait').map((found) =>
      findingAtLoss('doubt', found, 'no longer waits for the work'),
    ),
    ...unlocked.map((found) => findingAtLoss('doubt', found, 'drops the lock, and what it guarded')),
  ];
}

function skippedLoops({ sources }: MaskingContext): Finding[] {
  const neverRuns = (node: Node): boolean => isLoop(node) && /^(false|0)$/i.test(node.child('condition')?.text ?? '');
  const leavesAtOnce = (node: Node): boolean =>
    /^(break|return)_statement$/.test(node.type) && node.parent?.field === 'body' && isLoop(node.parent.parent ?? node);
  return gained(sources, (node) => (neverRuns(node) || leavesAtOnce(node)) && node.type).map((found) =>
    findingAt('masks', found, 'ends the loop before its work is done'),
  );
}

/** A hang that ends only because the program counts to a limit, stops waiting or leaves its loop at once. */
export const cutShortWork: Detector = (context) =>
  context.failures.some(isHang)
    ? [...skippedLoops(context), ...caps(context), ...counters(context), ...lessWork(context), ...impatience(context)]
    : [];

/** A program that is faster or smaller because the patch holds the answer that it used to work out. */
export const storedOutput: Detector = ({ sources, output }) => {
  const printed = new Set(output?.match(/\d[\d.]{2,}|\p{L}[\p{L}\p{N}_]{5,}/gu));
  const isLiteral = (node: Node): boolean => numberOf(node) !== undefined || /^(template_)?string$/.test(node.type);
  return gained(output ? sources : [], (node) => isLiteral(node) && node.text)
    .filter(({ file, node }) =>
      node.text
        .replaceAll('_', '')
        .match(/\d[\d.]{2,}|\p{L}[\p{L}\p{N}]{5,}/gu)
        ?.some((word) => printed.has(word) && !file.before.text.includes(word)),
    )
    .map((found) => findingAt('masks', found, 'hard-codes what the program used to compute'));
};
