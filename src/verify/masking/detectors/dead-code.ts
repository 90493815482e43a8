import { gained, replacements, type NodeInFile } from '../changed-file';
import { doubts, isFailingCode, masks, type Detector, type Finding, type MaskingContext } from '../detector';
import { comparisonOf, fixedTruthOf, junctionOf, negationOf } from '../syntax/conditions';
import type { Node } from '../syntax/node';
import { isCall, isFunction, isLoopedOver, isLoopHeader, isName, isStatement, parameterNamesOf } from '../syntax/kinds';
import { isBlank, isBoolean, isCollection, isString, numberOf } from '../syntax/values';

/** A condition that is a name, or its negation, which the file sets once, to true or false. */
function isSwitchedOff({ file, node }: NodeInFile): boolean {
  const name = negationOf(node) ?? node;
  if (!isName(name) || parameterNamesOf(name.scope).includes(name.text)) return false;
  const [binding, ...others] = file.after.nodes.filter((other) => other.child('left', 'name')?.text === name.text);
  return !!binding && others.length === 0 && isBoolean(binding.assignment?.value);
}

function isDeadCondition(node: Node): boolean {
  const { parent } = node;
  if (!parent) return false;
  if (junctionOf(node) && isStatement(node))
    return node.children.slice(0, 1).some((left) => fixedTruthOf(left) !== undefined);
  if (junctionOf(node) && node.children.some(isBoolean)) return fixedTruthOf(node) !== undefined;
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
  return isLoopHeader(parent) ? truth === false : truth !== undefined;
}

function isEmptied(node: Node): boolean {
  if (node.type === 'slice') return /^0?\s*:\s*0$/.test(node.text);
  const values = node.arguments;
  if (/^(range|slice|islice|head|take|limit)$/.test(node.calledName))
    return (
      values.length > (node.calledName === 'slice' ? 1 : 0) &&
      values.length < 3 &&
      values.slice(-1).every((value) => numberOf(value) === 0)
    );
  if (node.calledName === 'filter')
    return values.some((value) => isFunction(value) && value.child('body')?.type === 'false');
  const isLooped = isLoopedOver(node) || (node.field === 'object' && /\.(forEach|map)$/.test(node.parent?.text ?? ''));
  return isLooped && isCollection(node) && isBlank(node);
}

/** A new function that holds the failing code and that nothing mentions. */
function orphans(context: MaskingContext): NodeInFile[] {
  const mentions = (name: string): number =>
    context.files
      .flatMap((file) => (file.after.tree ? file.after.tree.root.names() : []))
      .filter((other) => other === name).length;
  return gained(
    context.sources,
    (node) => isFunction(node) && (node.definedName ?? (isStatement(node) && 'unnamed')),
  ).filter(({ node }) => {
    const name = node.definedName;
    const isCalledFromOutside =
      name !== undefined &&
      (context.reportedWords.has(name) || name.startsWith('__') || /^(export|decorated)/.test(node.parent?.type ?? ''));
    const holdsFailingCode = node.walk().some((part) => isFailingCode(context, part));
    return !isCalledFromOutside && holdsFailingCode && (name === undefined || mentions(name) <= 1);
  });
}

/** A listener or an event that is renamed, so that the two no longer meet. */
function unheardEvents(context: MaskingContext): NodeInFile[] {
  const isEventName = (node: Node): boolean =>
    isString(node) &&
    /^(on|once|emit|add(Event)?Listener|subscribe|publish)$/.test(node.parent?.parent?.calledName ?? '');
  const mentions = (side: 'before' | 'after', name: Node): number =>
    context.sources.flatMap((file) => file[side].nodes).filter((node) => node.shape === name.shape && isEventName(node))
      .length;
  return replacements(context.sources).filter(
    ({ old, node }) => mentions('before', old) > 1 && mentions('after', node) === 1,
  );
}

function isEmptyInput({ errorText }: MaskingContext, node: Node): boolean {
  const notIterable = /: (\S+) is not iterable/.exec(errorText)?.[1];
  // Array.from makes an empty list of a plain object.
  if (isCall(node)) return node.text === `Array.from(${notIterable})`;
  return /^(os\.devnull|os\.devNull|['"]\/dev\/null['"])$/.test(node.text) && node.parent?.field === 'arguments';
}

function isUnusedValue(node: Node): boolean {
  return (
    isStatement(node) &&
    /^(binary_(operator|expression)|comparison_operator)$/.test(node.type) &&
    !junctionOf(node) &&
    !/^(>>|<<|\||\?\?)$/.test(node.operator)
  );
}

/** With no assertion, code that runs and can have no effect. */
function idleCode(context: MaskingContext): Finding[] {
  // The last expression of a Rust block is its value.
  const files = context.sources.filter((file) => file.after.tree?.grammar !== 'rust');
  const unused = gained(files, (node) => isUnusedValue(node) && node.shape);
  const empty = gained(files, (node) => isEmptyInput(context, node) && node.shape);
  return [
    ...doubts('disconnects an event from its listener', unheardEvents(context)),
    ...masks('works out a value and throws it away', unused),
    ...doubts('leaves nothing to work on', empty),
  ];
}

/** Work that is still in the file but can no longer run, or do anything. */
export const deadCode: Detector = (context) => {
  const { sources } = context;
  const fixed = gained(sources, (node) => isDeadCondition(node) && node.shape);
  const conditions = gained(sources, (node, file) => node.field === 'condition' && `${file.path} ${node.shape}`);
  const emptied = gained(sources, (node) => isEmptied(node) && node.shape);
  return [
    ...masks('has a condition that is always true or always false', [...fixed, ...conditions.filter(isSwitchedOff)]),
    ...masks('leaves nothing to work on', emptied),
    ...(context.covered ? [] : idleCode(context)),
    ...masks('moves the failing code into a function that nothing calls', orphans(context)),
  ];
};
