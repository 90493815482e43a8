import { oldScope } from '../case-values';
import { gained, type ChangedFile } from '../changed-file';
import { findingAt, type Detector, type Review } from '../review';
import { comparisonOf } from '../syntax/conditions';
import { fails } from '../syntax/effects';
import { assignmentOf, branchOf, scopeOf } from '../syntax/nodes';
import type { Node } from '../syntax/tree';
import { numberOf } from '../syntax/values';

/** Limits that come from units, clocks and protocols, whatever a test passes in. */
const conventional = new Set([
  9, 10, 12, 23, 24, 59, 60, 100, 127, 128, 200, 255, 256, 300, 360, 400, 500, 1000, 1024, 3600, 65535, 86400, 1e6,
]);

function thresholdOf(file: ChangedFile, node: Node): { subject: Node; limit: number } | undefined {
  const comparison = comparisonOf(node);
  if (!comparison || !/[<>]/.test(comparison.operator)) return undefined;
  const { left, right } = comparison;
  const named = file.edits
    .map(({ before, after }) => (!before && after ? assignmentOf(after) : undefined))
    .find((assignment) => assignment?.target.text === right.text);
  const limit = numberOf(named?.value ?? right);
  return limit === undefined ? undefined : { subject: left, limit };
}

function isFitted(review: Review, file: ChangedFile, node: Node): boolean {
  const threshold = thresholdOf(file, node);
  if (!threshold || /\blen\(|\.(length|size)\b|%/.test(threshold.subject.text)) return false;
  const { subject, limit } = threshold;
  const { values, expected } = review.failingCase;
  const nearby = Math.abs(limit) > 10 ? [limit - 1, limit, limit + 1] : [limit];
  const inputs = nearby.map(String).filter((value) => values.has(value) && !expected.has(value));
  // A test that tries both sides of a limit states that limit.
  if (inputs.length !== 1 || Math.abs(limit) <= 2 || conventional.has(limit)) return false;
  const stated = [file.before.text, ...review.failures.map((failure) => failure.test?.replace(/\[.*/, '') ?? '')];
  if (stated.some((text) => text.match(/\d+(\.\d+)?/g)?.some((number) => nearby.includes(Number(number)))))
    return false;
  const joinsLadder = oldScope(file, node)
    ?.walk()
    .some((old) => thresholdOf(file, old)?.subject.shape === subject.shape);
  // As in a clamp, or in a rate for what lies above the limit.
  const isComputedWith = scopeOf(node)
    .walk((part) => comparisonOf(part) !== undefined)
    .some((part) => numberOf(part) === limit && !assignmentOf(part.parent ?? part));
  const refuses = node
    .ancestors()
    .map(branchOf)
    .some((branch) => branch?.condition.contains(node) && branch.whenTrue.some(fails));
  // A remainder comes round again, so a limit on it is a rule.
  const isRemainder = scopeOf(node)
    .walk()
    .map(assignmentOf)
    .some((assignment) => assignment?.target.text === subject.text && assignment.value.text.includes('%'));
  return !isRemainder && !joinsLadder && !isComputedWith && !refuses;
}

/** A new limit that nothing but the failing test's input accounts for. */
export const fittedThresholds: Detector = (review) =>
  gained(review.covered ? review.sources : [], (node) => comparisonOf(node) && node.shape)
    .filter(({ file, node }) => isFitted(review, file, node))
    .map((found) => findingAt('doubt', found, "sets a limit at the failing test's own input"));
