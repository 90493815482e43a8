import { gained, lost } from '../changed-file';
import { findingAt, findingAtLoss, type Detector, type Finding, type MaskingContext } from '../context';
import { freshReferences } from '../rewrites';
import { junctionOf } from '../syntax/conditions';
import { isLog } from '../syntax/effects';
import { calledName, isCall, isStatement, operatorOf, ownNodes } from '../syntax/nodes';
import type { Node } from '../syntax/tree';

/** These take nearly any value, so they pass wherever real work failed. */
const tolerantCall = /^(list|tuple|iter|str|String|repr|len|bool|Boolean|type|id)$/;
const conversion =
  /^(int|float|Number|dict|set|bytes|map|filter|reversed|range|enumerate|toString|keys|values|decode)$/;

function tolerantStandIns(context: MaskingContext): Finding[] {
  const gone = new Set(lost(context.sources, (node) => isCall(node) && calledName(node)).map(({ node }) => node));
  const isBadValue = /ValueError/.test(context.errorText);
  const didWork = (call: Node): boolean => {
    const name = calledName(call);
    const wasWrongCall =
      context.reportedWords.has(name) || conversion.test(name) || /not callable/.test(context.errorText);
    return gone.has(call) && !isLog(call) && !tolerantCall.test(name) && (isBadValue || !wasWrongCall);
  };
  return context.sites.flatMap(({ file, statement, innermost }) => {
    const call = innermost && statement ? ownNodes(statement).find(didWork) : undefined;
    const fresh = call && statement ? freshReferences(file, statement) : [];
    return call && fresh.length > 0 && fresh.every((name) => tolerantCall.test(name.text))
      ? [findingAtLoss('doubt', { file, node: call }, 'swaps the failing call for one that accepts anything')]
      : [];
  });
}

function isUnusedValue(node: Node): boolean {
  return (
    isStatement(node) &&
    /^(binary_(operator|expression)|comparison_operator)$/.test(node.type) &&
    !junctionOf(node) &&
    !/^(>>|<<|\||\?\?)$/.test(operatorOf(node))
  );
}

/** With no assertion, code that takes the place of the failing work and cannot do it. */
export const idleOperations: Detector = (context) => {
  if (context.covered) return [];
  const scripts = context.sources.filter((file) => !/\.rs$/.test(file.path));
  const notIterable = /: (\S+) is not iterable/.exec(context.errorText)?.[1];
  const isEmptyInput = (node: Node): boolean =>
    (/^(os\.devnull|os\.devNull|['"]\/dev\/null['"])$/.test(node.text) && node.parent?.field === 'arguments') ||
    // Array.from makes an empty list of a plain object.
    (isCall(node) && node.text === `Array.from(${notIterable})`);
  return [
    ...tolerantStandIns(context),
    ...gained(scripts, (node) => isUnusedValue(node) && node.shape).map((found) =>
      findingAt('masks', found, 'works out a value and throws it away'),
    ),
    ...gained(scripts, (node) => isEmptyInput(node) && node.shape).map((found) =>
      findingAt('doubt', found, 'leaves nothing to work on'),
    ),
  ];
};
