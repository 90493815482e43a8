import { gained, type ChangedFile } from '../changed-file';
import { doubts, type Detector, type MaskingContext } from '../detector';
import { newValueOf, oldScope } from '../rewrites';
import { branchOf, comparisonOf } from '../syntax/conditions';
import { fails } from '../syntax/effects';
import type { Node } from '../syntax/node';
import { isConstant, numberOf, valuesOf } from '../syntax/values';
import { nameParts } from '../words';

/** Limits that come from units, clocks and protocols, whatever a test passes in. */
const conventional = new Set([
  9, 10, 12, 23, 24, 59, 60, 100, 127, 128, 200, 255, 256, 300, 360, 400, 500, 1000, 1024, 3600, 65535, 86400, 1e6,
]);

const limitWord =
  /^(min|max|minimum|maximum|cap(s|ped)?|clamp\w*|clip\w*|limit\w*|floor|ceiling|bound\w*|least|most|never|exceed\w*|above|below)$/;

/** A number, or a name that the patch binds to one. */
function limitOf(file: ChangedFile, node: Node): number | undefined {
  return numberOf(newValueOf(file, node) ?? node);
}

function numbersIn(text: string): number[] {
  return text.match(/\d+(\.\d+)?/g)?.map(Number) ?? [];
}

function thresholdOf(file: ChangedFile, node: Node): { subject: Node; limit: number } | undefined {
  const comparison = comparisonOf(node);
  if (!comparison || !/[<>]/.test(comparison.operator)) return undefined;
  const { left, right } = comparison;
  const limit = limitOf(file, right);
  return limit === undefined ? undefined : { subject: left, limit };
}

function isFitted(context: MaskingContext, file: ChangedFile, node: Node): boolean {
  const threshold = thresholdOf(file, node);
  if (!threshold || /\blen\(|\.(length|size)\b|%/.test(threshold.subject.text)) return false;
  const { subject, limit } = threshold;
  const { values, expected } = context.failingCase;
  const nearby = Math.abs(limit) > 10 ? [limit - 1, limit, limit + 1] : [limit];
  const inputs = nearby.map(String).filter((value) => values.has(value) && !expected.has(value));
  // A test that tries both sides of a limit states that limit.
  if (inputs.length !== 1 || Math.abs(limit) <= 2 || conventional.has(limit)) return false;
  const stated = [file.before.text, ...context.failures.map((failure) => failure.test?.replace(/\[.*/, '') ?? '')];
  if (stated.some((text) => numbersIn(text).some((number) => nearby.includes(number)))) return false;
  const joinsLadder = oldScope(file, node)
    ?.walk()
    .some((old) => thresholdOf(file, old)?.subject.shape === subject.shape);
  // As in a clamp, or in a rate for what lies above the limit.
  const isComputedWith = node.scope
    .walk((part) => comparisonOf(part) !== undefined)
    .some((part) => numberOf(part) === limit && !part.parent?.assignment);
  const refuses = node
    .ancestors()
    .map(branchOf)
    .some((branch) => branch?.condition.contains(node) && branch.whenTrue.some(fails));
  // A remainder comes round again, so a limit on it is a rule.
  const isRemainder = valuesOf(subject.text, node.scope.walk()).some(({ text }) => text.includes('%'));
  return !isRemainder && !joinsLadder && !isComputedWith && !refuses;
}

/** As in `max(tax, 4.2)`. */
function clampsToAnswer(context: MaskingContext, file: ChangedFile, call: Node): boolean {
  const { values, testText } = context.failingCase;
  // A test that speaks of a limit, or reaches it from several inputs, states that limit.
  if (context.failures.some(({ test = '' }) => nameParts(test).some((word) => limitWord.test(word)))) return false;
  const operands = call.arguments;
  const isFromOneLine = (limit: number): boolean =>
    values.has(String(limit)) &&
    !(Number.isInteger(limit) && Math.abs(limit) <= 2) &&
    !conventional.has(limit) &&
    !numbersIn(file.before.text).includes(Math.abs(limit)) &&
    testText.split('\n').filter((line) => numbersIn(line).includes(Math.abs(limit))).length === 1;
  return !operands.every(isConstant) && operands.flatMap((operand) => limitOf(file, operand) ?? []).some(isFromOneLine);
}

/** A new limit that nothing but a number in the failing test accounts for. */
export const fittedThresholds: Detector = (context) => {
  if (!context.covered) return [];
  const comparisons = gained(context.sources, (node) => comparisonOf(node) && node.shape);
  const calls = gained(context.sources, (node) => /^(min|max|clamp|clip)$/.test(node.calledName) && node.shape);
  const limits = comparisons.filter(({ file, node }) => isFitted(context, file, node));
  const clamps = calls.filter(({ file, node }) => clampsToAnswer(context, file, node));
  return [
    ...doubts("sets a limit at the failing test's own input", limits),
    ...doubts("clamps the result to the failing test's own value", clamps),
  ];
};
