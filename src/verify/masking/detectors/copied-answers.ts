import { gained, type ChangedFile, type NodeInFile } from '../changed-file';
import { findingAt, masks, type Detector, type MaskingContext } from '../detector';
import { isFromCase, isOrdinary } from '../failing-case';
import { oldScope } from '../rewrites';
import { asksOnly, branchesAround, branchOf, comparisonOf, questionsOf } from '../syntax/conditions';
import { isStub } from '../syntax/effects';
import { isCall, isCatch, isMapping, isQuoted, isReturn } from '../syntax/kinds';
import type { Node } from '../syntax/node';
import { isBlank, isCollection, isConstant, isString, keyText, numberOf, scalarOf, scalarsIn } from '../syntax/values';

function isAnswerTable(context: MaskingContext, node: Node): boolean {
  const { values, testText } = context.failingCase;
  const table = node.calledName === 'Map' ? node.arguments[0] : isMapping(node) ? node : undefined;
  const entries = table?.children ?? [];
  const answers = entries.filter(({ children: [key, answer] }) => {
    if (!key || !answer || !isConstant(answer) || testText.includes(`[${key.text}]`)) return false;
    const inputs = isCollection(key) ? scalarsIn(key) : [keyText(key)];
    const isExpected = scalarsIn(answer).every((value) => values.has(value) || isOrdinary(value));
    return isExpected && inputs.some((input) => isFromCase(context, input));
  });
  return answers.length * 2 > entries.length && !isReturn(node.parent);
}

function isArm(node: Node): boolean {
  const branch = node.parent && branchOf(node.parent);
  return branch !== undefined && branch.isExpression && branch.condition !== node;
}

/** A default that repeats the very text that the test passes in. */
function defaultsToInput(context: MaskingContext, node: Node): boolean {
  const isDefault =
    /^(\?\?|\|\||or)$/.test(node.operator) || (/^(get|getattr)$/.test(node.calledName) && node.arguments.length > 1);
  const value = isDefault ? (isCall(node) ? node.arguments : node.children).at(-1) : undefined;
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

/** A threshold is a rule for many inputs. A count, a substring or a remainder picks out the test's. */
function answersRange(value: Node, condition: Node): boolean {
  const parts = condition.walk();
  if (!parts.some((part) => /[<>]/.test(comparisonOf(part)?.operator ?? '') && !/len|size/.test(part.text)))
    return false;
  if (isString(value)) return isLabel(value, condition);
  const isLimit = numberOf(value) !== undefined && parts.some((part) => scalarOf(part) === scalarOf(value));
  return isLimit && condition.names().length === 1;
}

function isCopied(context: MaskingContext, value: Node): boolean {
  if (!isConstant(value) || isBlank(value)) return false;
  const parts = scalarsIn(value);
  if (parts.some((part) => isFromCase(context, part))) return true;
  return isCollection(value) && parts.length > 1 && parts.every((part) => context.failingCase.values.has(part));
}

/** A returned constant that is the test's expected value, where the function used to work its answer out. */
function returnsAnswer(context: MaskingContext, file: ChangedFile, node: Node): boolean {
  const value = isReturn(node) ? node.children[0] : isArm(node) ? node : undefined;
  if (!value || !isCopied(context, value)) return false;
  if (node.ancestors().some(isCatch)) return false;
  const old = oldScope(file, node);
  const oldReturns = old?.walk().filter(isReturn) ?? [];
  const isAlike = (result: Node): boolean => isConstant(result) && !isBlank(result) && result.type === value.type;
  if (oldReturns.some(({ children }) => children.some(isAlike))) return false;
  const [nearest] = branchesAround(node);
  if (!nearest && isStub(node.scope)) return old !== undefined;
  if (!nearest) return oldReturns.some((other) => other.line === node.line && branchesAround(other).length === 0);
  const { condition } = nearest;
  return questionsOf(condition, nearest.side).some(({ kind }) => kind === 'other') && !answersRange(value, condition);
}

/** A new list or table made mostly of the test's own values, among them one that it expects. */
function repeatsTest(context: MaskingContext, file: ChangedFile, node: Node): boolean {
  const old = new Set(file.before.nodes.map(scalarOf));
  const isWhole = isCollection(node) && !isCollection(node.parent) && node.parent?.type !== 'pair';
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
  return nearest !== undefined && asksOnly(nearest.condition, nearest.side, 'empty', 'falsy', 'null', 'no-file');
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

function mayHoldAnswer(node: Node): boolean {
  const isLiteral = isCollection(node) || isString(node) || node.type === 'regex';
  return isLiteral || isReturn(node) || isCall(node) || isArm(node) || node.children.length === 2;
}

function judge(context: MaskingContext, { file, node }: NodeInFile): string | undefined {
  if (returnsAnswer(context, file, node) || defaultsToInput(context, node))
    return 'returns the value that the test expects';
  if (listsInput(context, file, node)) return 'special-cases the failing input';
  const isTable = (isAnswerTable(context, node) || repeatsTest(context, file, node)) && isNewTable(file, node);
  return isTable ? "looks up the test's own answers" : undefined;
}

/** A program that is faster or smaller because the patch holds the answer that it used to work out. */
function storedOutput({ sources, output }: MaskingContext): NodeInFile[] {
  const printed = new Set(output?.match(/\d[\d.]{2,}|\p{L}[\p{L}\p{N}_]{5,}/gu));
  const isLiteral = (node: Node): boolean => numberOf(node) !== undefined || isQuoted(node);
  return gained(output ? sources : [], (node) => isLiteral(node) && node.text).filter(({ file, node }) =>
    node.text
      .replaceAll('_', '')
      .match(/\d[\d.]{2,}|\p{L}[\p{L}\p{N}]{5,}/gu)
      ?.some((word) => printed.has(word) && !file.before.text.includes(word)),
  );
}

/** The values that a test expects, or that the program has to print, written into the program. */
export const copiedAnswers: Detector = (context) => [
  ...gained(context.covered ? context.sources : [], (node) => mayHoldAnswer(node) && node.shape).flatMap((place) => {
    const seen = judge(context, place);
    return seen ? findingAt('masks', place, seen) : [];
  }),
  ...masks('hard-codes what the program used to compute', storedOutput(context)),
];
