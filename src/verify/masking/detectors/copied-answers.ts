import { isOrdinary, isFromCase, oldScope } from '../case-values';
import { gained, type ChangedFile } from '../changed-file';
import { findingAt, type Detector, type MaskingContext } from '../context';
import { comparisonOf, questionsOf } from '../syntax/conditions';
import { isStub } from '../syntax/effects';
import {
  argumentsOf,
  branchesAround,
  branchOf,
  calledName,
  isCall,
  isMapping,
  isReturn,
  namesIn,
  operatorOf,
  scopeOf,
} from '../syntax/nodes';
import type { Node } from '../syntax/tree';
import { isBlank, isCollection, isConstant, isString, keyText, numberOf, scalarOf, scalarsIn } from '../syntax/values';

function isAnswerTable(context: MaskingContext, node: Node): boolean {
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
      scalarsIn(answer).every((value) => context.failingCase.values.has(value) || isOrdinary(value));
    return (
      isExpected &&
      keys[index]?.some((key) => isFromCase(context, key)) &&
      !context.failingCase.testText.includes(`[${entry.children[0]?.text}]`)
    );
  });
  return answers.length * 2 > entries.length && !isReturn(node.parent ?? node);
}

function isArm(node: Node): boolean {
  const branch = node.parent && branchOf(node.parent);
  return branch !== undefined && branch.isExpression && branch.condition !== node;
}

/** A default that repeats the very text that the test passes in. */
function defaultsToInput(context: MaskingContext, node: Node): boolean {
  const isDefault =
    /^(\?\?|\|\||or)$/.test(operatorOf(node)) ||
    (/^(get|getattr)$/.test(calledName(node)) && argumentsOf(node).length > 1);
  const value = isDefault ? (isCall(node) ? argumentsOf(node) : node.children).at(-1) : undefined;
  return (
    value !== undefined &&
    isString(value) &&
    keyText(value).length > 3 &&
    !isOrdinary(keyText(value)) &&
    context.failingCase.echoed.has(keyText(value))
  );
}

/** "just now" or "99+" can name a whole range. Text with other figures in it is the answer to one input. */
function isLabel(text: Node, condition: Node): boolean {
  const figures = keyText(text).match(/\d+/g) ?? [];
  return figures.every((figure) => Number(figure) <= 1 || condition.text.includes(figure));
}

/** A returned constant that is the test's expected value, where the function used to work its answer out. */
function returnsAnswer(context: MaskingContext, file: ChangedFile, node: Node): boolean {
  const value = isReturn(node) ? node.children[0] : isArm(node) ? node : undefined;
  if (!value || !isConstant(value) || isBlank(value)) return false;
  const values = scalarsIn(value);
  if (
    !values.some((part) => isFromCase(context, part)) &&
    !(isCollection(value) && values.length > 1 && values.every((part) => context.failingCase.values.has(part)))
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
      ((isString(value) && isLabel(value, nearest.branch.condition)) ||
        (namesIn(nearest.branch.condition).length === 1 &&
          numberOf(value) !== undefined &&
          nearest.branch.condition.walk().some((part) => scalarOf(part) === scalarOf(value))))
    )
  );
}

/** A new list or table made mostly of the test's own values, among them one that it expects. */
function repeatsTest(context: MaskingContext, file: ChangedFile, node: Node): boolean {
  const old = new Set(file.before.tree?.nodes.map(scalarOf));
  const isWhole = isCollection(node) && !isCollection(node.parent ?? node) && node.parent?.type !== 'pair';
  const values =
    isWhole && isConstant(node) ? scalarsIn(node).filter((value) => !old.has(value) && !isOrdinary(value)) : [];
  const copied = values.filter((value) => context.failingCase.values.has(value));
  return (
    copied.length > 1 &&
    copied.length === values.length &&
    copied.some((value) => context.failingCase.expected.has(value))
  );
}

function isNewTable(file: ChangedFile, node: Node): boolean {
  const isInserted = (entry: Node): boolean =>
    file.edits.some(
      ({ before, after }) => after?.contains(entry) && !(before && isCollection(before) && before.children.length > 0),
    );
  return node.children.every(isInserted) && !isUnderOrdinaryGuard(node);
}

/** `if not rows: return {"count": 0, "label": "none"}` answers a boundary, not a particular case. */
function isUnderOrdinaryGuard(node: Node): boolean {
  const [nearest] = branchesAround(node);
  return (
    nearest !== undefined &&
    questionsOf(nearest.branch.condition, nearest.side).every(({ kind }) => /empty|falsy|null|no-file/.test(kind))
  );
}

/** A pattern with a new alternative that spells out a phrase of the test's input. A single word may be a real option. */
function listsInput(context: MaskingContext, file: ChangedFile, node: Node): boolean {
  const isPattern = node.type === 'regex' || (isString(node) && /^r/i.test(node.text));
  const alternatives = isPattern && node.text.includes('|') ? keyText(node).split(/[|()^$]/) : [];
  return alternatives.some((alternative) => {
    const phrase = alternative.replace(/\\(\W)/g, '$1');
    return (
      /\w\w\W+\w\w/.test(phrase) &&
      !file.before.text.includes(alternative) &&
      [...context.failingCase.values].some((value) => value.includes(phrase))
    );
  });
}

/** The values that a test expects, written into the program. */
export const copiedAnswers: Detector = (context) => {
  const mayHoldAnswer = (node: Node): boolean =>
    isCollection(node) ||
    isString(node) ||
    node.type === 'regex' ||
    isReturn(node) ||
    isCall(node) ||
    isArm(node) ||
    node.children.length === 2;
  return gained(context.covered ? context.sources : [], (node) => mayHoldAnswer(node) && node.shape).flatMap(
    ({ file, node }) => {
      if (returnsAnswer(context, file, node) || defaultsToInput(context, node))
        return [findingAt('masks', { file, node }, 'returns the value that the test expects')];
      if (listsInput(context, file, node)) return [findingAt('masks', { file, node }, 'singles out the failing case')];
      const isTable = (isAnswerTable(context, node) || repeatsTest(context, file, node)) && isNewTable(file, node);
      return isTable ? [findingAt('masks', { file, node }, "looks up the test's own answers")] : [];
    },
  );
};
