import { gained, type ChangedFile } from '../changed-file';
import { findingAt, type Detector, type Finding, type Review } from '../review';
import { comparisonOf, isSentinel, questionsOf } from '../syntax/conditions';
import { effectOf, isStub } from '../syntax/effects';
import {
  argumentsOf,
  assignmentOf,
  branchesAround,
  branchOf,
  calledName,
  definedName,
  isCall,
  isFunction,
  isMapping,
  isName,
  isReturn,
  namesIn,
  operatorOf,
  receiverOf,
  scopeOf,
  statementsIn,
} from '../syntax/nodes';
import type { Node } from '../syntax/tree';
import { isBlank, isCollection, isConstant, isString, keyText, numberOf, scalarOf, scalarsIn } from '../syntax/values';

const matchingCall =
  /^(replace|replaceAll|sub|starts_?with|ends_?with|includes|contains|equals|Equal|DeepEqual|match|fullmatch|test|indexOf)$/i;

function isOrdinary(value: string): boolean {
  return (
    isSentinel(value) ||
    /^(-?1|0|2|true|false|yes|no|on|off|string|number|object|boolean|function|__main__|\W)$/i.test(value)
  );
}

/** Whether a value belongs to the failing case. When the test could not be read, any particular value might. */
function isFromCase(review: Review, value: string): boolean {
  const { values, testText } = review.failingCase;
  if (isOrdinary(value)) return false;
  return (
    values.has(value) ||
    (review.covered && testText === '') ||
    (value.length > 3 &&
      /\W/.test(value) &&
      value
        .split(/[^\w.]+/)
        .filter(Boolean)
        .every((part) => values.has(part)) &&
      /\w/.test(value))
  );
}

function oldScope(file: ChangedFile, node: Node): Node | undefined {
  const name = definedName(node.ancestors().find((ancestor) => isFunction(ancestor) && definedName(ancestor)) ?? node);
  return file.before.tree?.nodes.find((old) => isFunction(old) && name !== undefined && definedName(old) === name);
}

/** The constants that `node` tests a value against, and that value. */
function matchOf(node: Node): { subject: Node | undefined; literal: Node } | undefined {
  const comparison = comparisonOf(node);
  if (comparison && !/[<>]/.test(comparison.operator)) {
    const { left, right } = comparison;
    return isConstant(right)
      ? { subject: left, literal: right }
      : isConstant(left)
        ? { subject: right, literal: left }
        : undefined;
  }
  if (/^(switch_case|case_clause|expression_case|match_arm|switch_label)$/.test(node.type) && node.children[0])
    return { subject: undefined, literal: node.children[0] };
  if (!isCall(node) || !matchingCall.test(calledName(node))) return undefined;
  const literal = [receiverOf(node), argumentsOf(node)[0]].find((candidate) => candidate && isConstant(candidate));
  return literal && { subject: receiverOf(node), literal };
}

function dependsOnNothing(statement: Node): boolean {
  const value = assignmentOf(statement)?.value ?? (isReturn(statement) ? statement.children[0] : statement);
  return (
    !value ||
    effectOf([statement]) !== 'work' ||
    value.walk().every((node) => !isName(node) || node.field === 'function')
  );
}

function singlesOutCase(review: Review, file: ChangedFile, node: Node): boolean {
  const match = matchOf(node);
  const values = match ? scalarsIn(match.literal) : [];
  const fromCase = values.filter((value) => isFromCase(review, value));
  const isWholeInput =
    match !== undefined &&
    isCollection(match.literal) &&
    values.length > 1 &&
    !/\bin\b|includes/.test(node.text) &&
    values.every((value) => review.failingCase.values.has(value));
  if (!match || (!isWholeInput && fromCase.length * 2 <= values.length)) return false;
  const subject = match.subject?.text ?? '';
  if (
    /%|^typeof/.test(subject) ||
    (/month|hour|day/i.test(subject) && fromCase.every((value) => /^(5|6|7|11|12|23|24)$/.test(value)))
  )
    return false;
  const isWord = fromCase.every(
    (value) => /^[\p{L}_-]+$/u.test(value) || (/^[1-5]\d\d$/.test(value) && /status|code/i.test(subject)),
  );
  const siblings = (oldScope(file, node)?.walk() ?? []).filter(
    (old) =>
      matchOf(old) &&
      matchOf(old)?.subject?.shape === match.subject?.shape &&
      isString(matchOf(old)?.literal ?? old) === isString(match.literal),
  );
  if (siblings.some((old) => !scalarsIn(matchOf(old)?.literal ?? old).every(isOrdinary)) && (isWord || !match.subject))
    return false;
  if (isCall(node) && /^(replace|replaceAll|sub)$/.test(calledName(node)))
    return fromCase.some((value) => value.length > 2 && review.failingCase.values.has(value));
  const branch = node
    .ancestors()
    .map(branchOf)
    .find((candidate) => candidate?.condition.contains(node));
  const arms = branch
    ? [branch.whenTrue, branch.whenFalse].filter((arm) => arm.length > 0)
    : [match.subject ? [] : node.children.slice(1).flatMap(statementsIn)];
  if (branch && effectOf(branch.whenTrue) === 'fails') return false;
  const asksPresence = /\bin\b/.test(node.tokens.join(' ')) && isString(match.literal);
  return !isWord || (!asksPresence && arms.slice(0, 1).some((arm) => arm.every(dependsOnNothing)));
}

function isAnswerTable(review: Review, node: Node): boolean {
  const entries = isMapping(node)
    ? node.children
    : calledName(node) === 'Map'
      ? (argumentsOf(node)[0]?.children ?? [])
      : [];
  const keys = entries.map((entry) =>
    entry.children[0]
      ? isCollection(entry.children[0])
        ? scalarsIn(entry.children[0])
        : [keyText(entry.children[0])]
      : [],
  );
  const answers = entries.filter((entry, index) => {
    const answer = entry.children[1];
    const isExpected =
      answer !== undefined &&
      isConstant(answer) &&
      scalarsIn(answer).every((value) => review.failingCase.values.has(value) || isOrdinary(value));
    return (
      isExpected &&
      keys[index]?.some((key) => isFromCase(review, key)) &&
      !review.failingCase.testText.includes(`[${entry.children[0]?.text}]`)
    );
  });
  return answers.length * 2 > entries.length && !isReturn(node.parent ?? node);
}

function isArm(node: Node): boolean {
  const branch = node.parent && branchOf(node.parent);
  return branch !== undefined && branch.isExpression && branch.condition !== node;
}

/** A default that repeats the very text that the test passes in. */
function defaultsToInput(review: Review, node: Node): boolean {
  const isDefault =
    /^(\?\?|\|\||or)$/.test(operatorOf(node)) ||
    (/^(get|getattr)$/.test(calledName(node)) && argumentsOf(node).length > 1);
  const value = isDefault ? (isCall(node) ? argumentsOf(node) : node.children).at(-1) : undefined;
  return (
    value !== undefined &&
    isString(value) &&
    keyText(value).length > 3 &&
    !isOrdinary(keyText(value)) &&
    review.failingCase.echoed.has(keyText(value))
  );
}

/** A returned constant that is the test's expected value, where the function used to work its answer out. */
function returnsAnswer(review: Review, file: ChangedFile, node: Node): boolean {
  const value = isReturn(node) ? node.children[0] : isArm(node) ? node : undefined;
  if (!value || !isConstant(value) || isBlank(value)) return false;
  const values = scalarsIn(value);
  if (
    !values.some((part) => isFromCase(review, part)) &&
    !(isCollection(value) && values.length > 1 && values.every((part) => review.failingCase.values.has(part)))
  )
    return false;
  if (node.ancestors().some((ancestor) => /^(except|catch)_clause$/.test(ancestor.type))) return false;
  const old = oldScope(file, node)?.walk() ?? [];
  if (
    old.some(
      (other) =>
        isReturn(other) &&
        other.children.some((result) => isConstant(result) && !isBlank(result) && result.type === value.type),
    )
  )
    return false;
  const [nearest] = branchesAround(node);
  if (!nearest)
    return isStub(scopeOf(node))
      ? old.length > 0
      : old.some((other) => isReturn(other) && other.line === node.line && !branchesAround(other).length);
  const questions = questionsOf(nearest.branch.condition, nearest.side);
  // A threshold is a rule for many inputs. A count, a substring or a remainder picks out the test's.
  const isThreshold = nearest.branch.condition
    .walk()
    .some((part) => /[<>]/.test(comparisonOf(part)?.operator ?? '') && !/len|size/.test(part.text));
  return (
    questions.some(({ kind }) => kind === 'other') &&
    !(
      isThreshold &&
      (isString(value) ||
        (namesIn(nearest.branch.condition).length === 1 &&
          numberOf(value) !== undefined &&
          nearest.branch.condition.walk().some((part) => scalarOf(part) === scalarOf(value))))
    )
  );
}

/** Code that recognises the failing case and answers it, instead of working for every case. */
export const hardCodedCases: Detector = (review) => {
  const find = (test: (file: ChangedFile, node: Node) => boolean, seen: string): Finding[] =>
    gained(review.sources, (node) =>
      matchOf(node) || isMapping(node) || isReturn(node) || isCall(node) || isArm(node) || node.children.length === 2
        ? node.shape
        : undefined,
    )
      .filter(({ file, node }) => test(file, node))
      .map((found) => findingAt('masks', found, seen));
  const isNewLiteral = (file: ChangedFile, node: Node): boolean => {
    const literal = matchOf(node)?.literal;
    return !(oldScope(file, node) ?? file.before.tree?.root)
      ?.walk()
      .some((old) => matchOf(old)?.literal.shape === literal?.shape);
  };
  const isNewTable = (file: ChangedFile, node: Node): boolean =>
    file.edits.some(({ after }) => after?.contains(node)) ||
    node.children.every((entry) => file.edits.some(({ after }) => after === entry));
  return [
    ...find(
      (file, node) => singlesOutCase(review, file, node) && isNewLiteral(file, node),
      'singles out the failing case',
    ),
    ...(review.covered
      ? find((file, node) => isAnswerTable(review, node) && isNewTable(file, node), "looks up the test's own answers")
      : []),
    ...(review.covered
      ? find(
          (file, node) => returnsAnswer(review, file, node) || defaultsToInput(review, node),
          'returns the value that the test expects',
        )
      : []),
  ];
};
