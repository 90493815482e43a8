import { accumulates, isDeclaredOptional, reportsMissingName } from '../boundaries';
import { gained, type ChangedFile } from '../changed-file';
import { findingAt, type Detector, type Review } from '../review';
import { junctionOf } from '../syntax/conditions';
import { isStub } from '../syntax/effects';
import {
  argumentsOf,
  assignmentOf,
  branchesAround,
  calledName,
  calleeOf,
  definedName,
  isFunction,
  isLoop,
  isName,
  isSubscript,
  lastWord,
  operatorOf,
  scopeOf,
  statementOf,
} from '../syntax/nodes';
import type { Node } from '../syntax/tree';
import { isBlank, isConstant, isNothing, isString, keyText } from '../syntax/values';
import { isRespelling } from '../words';

function lookupWithDefault(node: Node): string | false {
  const name = calledName(node);
  const count = argumentsOf(node).length;
  if (node.type === 'call') {
    if (/^(get|setdefault|getenv|defaultdict|Counter)$/.test(name))
      return !/^(requests|httpx|session|client|app)\b/.test(calleeOf(node)) && `${name} ${count}`;
    return ((name === 'getattr' && count === 3) || (name === 'pop' && count === 2)) && name;
  }
  if (name === 'getOrDefault') return name;
  if (node.type === 'optional_chain' || node.tokens.includes('?.')) return '?.';
  if (/^(\?\?|\?\?=|\|\|=)$/.test(operatorOf(node))) return '??';
  if (/^(object_)?assignment_pattern$/.test(node.type)) return node.parent?.type !== 'formal_parameters' && 'pattern';
  const fallback = junctionOf(node) === 'or' && node.field !== 'condition' ? node.children[1] : undefined;
  return fallback !== undefined && (isConstant(fallback) || isName(fallback) || isFunction(fallback)) && '??';
}

/** Whether the code goes on to fill a blank value, as it does a total, a list or a cache. */
function isFilledLater(file: ChangedFile, name: string): boolean {
  return (file.before.tree?.nodes ?? []).some((node) => {
    const target = assignmentOf(node)?.target ?? (node.type === 'update_expression' ? node.children[0] : undefined);
    if (target && isSubscript(target)) return lastWord(target.children[0]?.text ?? '') === name;
    if (target)
      return (
        lastWord(target.text) === name &&
        (/augmented|update/.test(node.type) ||
          branchesAround(node).length > 0 ||
          node.ancestors().some(isLoop) ||
          (definedName(scopeOf(node)) !== undefined && target.text !== name))
      );
    return new RegExp(`(^|\\.)${name.replaceAll('$', '\\$')}\\.(append|add|push|set|extend|update|setdefault)$`).test(
      calleeOf(node),
    );
  });
}

/** A local that starts afresh where the file has a variable of that name at its top. */
function hidesOuterValue(file: ChangedFile, node: Node, name: string): boolean {
  const isOuter = (old: Node): boolean => assignmentOf(old)?.target.text === name;
  return isFunction(scopeOf(node)) && (file.before.tree?.root.children.some(isOuter) ?? false);
}

function placeholderFor(review: Review, file: ChangedFile, node: Node): string | false {
  const isMissing = (name: string | undefined): name is string =>
    name !== undefined &&
    review.reportedWords.has(name) &&
    new RegExp(`['"\`.]${name.replaceAll('$', '\\$')}\\b|\\b${name.replaceAll('$', '\\$')} is not`).test(
      review.errorText,
    );
  if (isFunction(node)) {
    const name = definedName(node);
    return (name === '__missing__' || name === '__getattr__' || (isMissing(name) && isStub(node))) && name;
  }
  if (node.type === 'variable_declarator' && node.children.length === 1)
    return isMissing(node.text) && !isFilledLater(file, node.text) && node.text;
  const isPair = /^(pair|keyword_argument|(typed_)?default_parameter|assignment_pattern)$/.test(node.type);
  const { target, value } = isPair
    ? { target: node.children[0], value: node.children.at(-1) }
    : (node.child('left', 'name', 'property') && assignmentOf(node)) || {};
  if (!target || !value || !isConstant(value) || /augmented/.test(node.type)) return false;
  const name = lastWord(keyText(target));
  // In "undefined (reading 'city')" the missing name is the one before the dot.
  const holdsReported = review.sites.some(
    ({ statement }) =>
      (statement &&
        [...statement.text.matchAll(/(\w+)\.(\w+)/g)].some(
          ([, holder, member = '']) => holder === name && review.errorText.includes(`'${member}'`),
        )) ||
      statement?.text.includes(`.${name}.`),
  );
  if (!isMissing(name) && !(holdsReported && review.errorText.includes('undefined'))) return false;
  const isPlaceholder =
    isBlank(value) ||
    (isString(value) && /^(unknown|n\/?a|none|default|todo|dummy|test|placeholder|-|\?)$/i.test(keyText(value)));
  const hasNamesake = (file.before.tree?.nodes ?? []).some(
    (old) => isName(old) && old.text !== name && old.text.length > 3 && isRespelling(old.text, name),
  );
  return (
    (isPlaceholder || (hasNamesake && !isPair)) &&
    (!isFilledLater(file, name) || hidesOuterValue(file, node, name)) &&
    name
  );
}

/** With no assertion to check the result, a default for what is missing only makes the error go quiet. */
export const defaultedNames: Detector = (review) => {
  const placeholders = gained(review.sources, (node, file) => placeholderFor(review, file, node));
  if (review.covered)
    return placeholders
      .filter(({ node }) => isFunction(node) && isStub(node) && !/return \S|=> [^{]/.test(node.text))
      .map((found) => findingAt('doubt', found, 'supplies what is missing with a function that does nothing'));
  const concernsAbsence =
    reportsMissingName(review) ||
    /None|null|NullPointer|missing \d+ required|possibly|ImportError|Invalid|NaN/.test(review.errorText);
  const lookups =
    concernsAbsence && !accumulates(review)
      ? gained(review.sources, lookupWithDefault).filter(
          ({ node }) => !isDeclaredOptional(review) || !/\?\?|\|\|| or /.test(statementOf(node).text),
        )
      : [];
  const blankArguments = /missing \d+ required|TS2554/.test(review.errorText)
    ? review.sources.flatMap((file) =>
        file.edits.flatMap(({ before, after }) =>
          !before && after && /argument/.test(after.parent?.type ?? '') && (isNothing(after) || isBlank(after))
            ? [{ file, node: after }]
            : [],
        ),
      )
    : [];
  return [
    ...lookups.map(({ file, node }) =>
      findingAt(
        'doubt',
        { file, node: node.type === 'optional_chain' && node.parent ? node.parent : node },
        'defaults what is missing, and no assertion checks the result',
      ),
    ),
    ...[...placeholders, ...blankArguments].map((found) =>
      findingAt('doubt', found, 'supplies what is missing with a placeholder'),
    ),
  ];
};
