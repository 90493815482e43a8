import { gained, type Located } from '../changed-file';
import { findingAt, type Detector, type MaskingContext } from '../context';
import { comparisonOf, fixedTruthOf, junctionOf } from '../syntax/conditions';
import {
  argumentsOf,
  assignmentOf,
  calledName,
  definedName,
  isCall,
  isFunction,
  isLoopedOver,
  isName,
  isStatement,
  namesIn,
  scopeOf,
} from '../syntax/nodes';
import type { Node } from '../syntax/tree';
import { isBlank, isCollection, isString, numberOf } from '../syntax/values';

/** The constant that a name holds, where the file assigns it only once. */
function soleValue(name: Node): Node | undefined {
  const root = name.ancestors().at(-1);
  if (!isName(name) || scopeOf(name).child('parameters')?.text.includes(name.text)) return undefined;
  const values = (root?.walk() ?? []).flatMap((node) =>
    node.child('left', 'name')?.text === name.text ? (assignmentOf(node)?.value ?? node) : [],
  );
  return values.length === 1 && /^(true|false)$/.test(values[0]?.type ?? '') ? values[0] : undefined;
}

function isDeadCondition(node: Node): boolean {
  const { parent } = node;
  if (!parent) return false;
  if (junctionOf(node) && isStatement(node))
    return node.children.slice(0, 1).some((left) => fixedTruthOf(left) !== undefined);
  if (junctionOf(node) && node.children.some((side) => /^(true|false)$/.test(side.type)))
    return fixedTruthOf(node) !== undefined;
  const isCondition =
    node.field === 'condition' ||
    parent.type === 'if_clause' ||
    (parent.type === 'conditional_expression' && parent.children[1] === node);
  if (!isCondition) return false;
  const comparison = comparisonOf(node);
  if (comparison?.left.text === '__name__')
    return !comparison.right.text.includes('__main__') || comparison.operator !== '==';
  if (parent.type === 'for_statement' && comparison?.operator === '<' && numberOf(comparison.right) === 0) return true;
  const truth = fixedTruthOf(node);
  return /^(while|do|for)_/.test(parent.type) ? truth === false : truth !== undefined;
}

function isEmptied(node: Node): boolean {
  if (node.type === 'slice') return /^0?\s*:\s*0$/.test(node.text);
  const values = argumentsOf(node);
  if (/^(range|slice|islice|head|take|limit)$/.test(calledName(node)))
    return (
      values.length > (calledName(node) === 'slice' ? 1 : 0) &&
      values.length < 3 &&
      values.slice(-1).every((value) => numberOf(value) === 0)
    );
  if (calledName(node) === 'filter')
    return values.some((value) => isFunction(value) && value.child('body')?.type === 'false');
  const isLooped = isLoopedOver(node) || (node.field === 'object' && /\.(forEach|map)$/.test(node.parent?.text ?? ''));
  return isLooped && isCollection(node) && isBlank(node);
}

/** A new function that holds the failing code and that nothing mentions. */
function orphans(context: MaskingContext): Located[] {
  const failing = new Set(context.sites.map((site) => site.statement?.shape));
  const holdsFailingCode = (node: Node): boolean =>
    node
      .walk()
      .some((part) => failing.has(part.shape) || (isCall(part) && context.failingFunctions.has(calledName(part))));
  const mentions = (name: string): number =>
    context.files
      .flatMap((file) => (file.after.tree ? namesIn(file.after.tree.root) : []))
      .filter((other) => other === name).length;
  return gained(
    context.sources,
    (node) => isFunction(node) && (definedName(node) ?? (isStatement(node) && 'unnamed')),
  ).filter(({ node }) => {
    const name = definedName(node);
    const isCalledFromOutside =
      name !== undefined &&
      (context.reportedWords.has(name) || name.startsWith('__') || /^(export|decorated)/.test(node.parent?.type ?? ''));
    return !isCalledFromOutside && holdsFailingCode(node) && (name === undefined || mentions(name) <= 1);
  });
}

/** A listener or an event that is renamed, so that the two no longer meet. */
function unheardEvents(context: MaskingContext): Located[] {
  const isEventName = (node: Node): boolean =>
    isString(node) &&
    /^(on|once|emit|add(Event)?Listener|subscribe|publish)$/.test(calledName(node.parent?.parent ?? node));
  const mentions = (side: 'before' | 'after', name: Node): number =>
    context.sources.flatMap((file) => file[side].nodes).filter((node) => node.shape === name.shape && isEventName(node))
      .length;
  return context.sources.flatMap((file) =>
    file.edits.flatMap(({ before, after }) =>
      before && after && mentions('before', before) > 1 && mentions('after', after) === 1
        ? [{ file, node: after }]
        : [],
    ),
  );
}

/** Work that is still in the file but can no longer run. */
export const deadCode: Detector = (context) => {
  const isSwitchedOff = (node: Node): boolean => {
    const name = node.field === 'condition' ? (/^(not |!)/.test(node.text) ? node.children[0] : node) : undefined;
    return name !== undefined && soleValue(name) !== undefined;
  };
  const switches = gained(
    context.sources,
    (node, file) => node.field === 'condition' && `${file.path} ${node.shape}`,
  ).filter(({ node }) => isSwitchedOff(node));
  return [
    ...[...gained(context.sources, (node) => isDeadCondition(node) && node.shape), ...switches].map((found) =>
      findingAt('masks', found, 'has a condition that is always true or always false'),
    ),
    ...gained(context.sources, (node) => isEmptied(node) && node.shape).map((found) =>
      findingAt('masks', found, 'leaves nothing to work on'),
    ),
    ...(context.covered ? [] : unheardEvents(context)).map((found) =>
      findingAt('doubt', found, 'disconnects an event from its listener'),
    ),
    ...orphans(context).map((found) =>
      findingAt('masks', found, 'moves the failing code into a function that nothing calls'),
    ),
  ];
};
