import { marksBoundary } from '../boundaries';
import { gained, type ChangedFile } from '../changed-file';
import { findingAt, type Detector, type Review } from '../review';
import { comparisonOf, junctionOf, questionsOf } from '../syntax/conditions';
import { effectOf, fails, isAssertion, leaves, type Effect } from '../syntax/effects';
import {
  argumentsOf,
  branchOf,
  calledName,
  isCall,
  isFunction,
  isName,
  isStatement,
  namesIn,
  scopeOf,
  statementsAfter,
  statementsIn,
} from '../syntax/nodes';
import type { Node } from '../syntax/tree';
import { isConstant } from '../syntax/values';

/**
 * When `condition` comes out as `holds`, `skipped` does not run and only `instead` happens. `skipped` is empty where the
 * guard drops or replaces the value itself, as a filter does.
 */
interface Guard {
  readonly condition: Node;
  readonly holds: boolean;
  readonly instead: Effect;
  readonly skipped: readonly Node[];
}

function branchGuard(node: Node): Guard | undefined {
  const branch = branchOf(node);
  if (!branch) return undefined;
  const { condition, whenTrue, whenFalse, isExpression } = branch;
  const rest = isExpression ? [] : statementsAfter(node.type === 'elif_clause' && node.parent ? node.parent : node);
  const [yes, no] = [effectOf(whenTrue), effectOf(whenFalse)];
  if (yes === 'fails' || no === 'fails') return undefined;
  if (yes === 'fallback' && whenFalse.length === 0 && !whenTrue.some(leaves))
    return { condition, holds: true, instead: yes, skipped: [] };
  if (isExpression && yes === 'fallback' && no === 'fallback' && whenFalse.every(isConstant))
    return { condition, holds: false, instead: no, skipped: [] };
  if (yes !== 'work' && (whenTrue.some(leaves) || no === 'work'))
    return { condition, holds: true, instead: yes, skipped: [...whenFalse, ...(whenTrue.some(leaves) ? rest : [])] };
  const otherwise = whenFalse.length === 0 && whenTrue.some(leaves) ? effectOf(rest) : no;
  return otherwise === 'work' || otherwise === 'fails'
    ? undefined
    : { condition, holds: false, instead: otherwise, skipped: whenTrue };
}

function guardOf(node: Node): Guard | undefined {
  const [first, second] = node.children;
  if (node.type === 'if_clause' && first) return { condition: first, holds: false, instead: 'nothing', skipped: [] };
  if (junctionOf(node) && first && second && node.field !== 'condition' && !junctionOf(node.parent ?? first)) {
    const protects = isStatement(node) || (junctionOf(node) === 'and' && second.text.includes(first.text));
    return protects
      ? {
          condition: first,
          holds: junctionOf(node) === 'or',
          instead: isStatement(node) ? 'nothing' : 'fallback',
          skipped: [second],
        }
      : undefined;
  }
  if (calledName(node) === 'filter') {
    const [test] = argumentsOf(node);
    const [result] = test && isFunction(test) ? statementsIn(test.child('body')) : [test];
    const condition = result?.type === 'return_statement' ? result.children[0] : result;
    return condition && { condition, holds: false, instead: 'nothing', skipped: [] };
  }
  return branchGuard(node);
}

function parts(condition: Node): Node[] {
  return junctionOf(condition) ? condition.children.flatMap(parts) : [condition];
}

/** A guard is old if the function had one that asked the same of the same names, however it was spelt or corrected. */
function isRewording(file: ChangedFile, guard: Guard): boolean {
  return file.edits.some(({ before, after }) => {
    if (!before || !after || !guard.condition.contains(after)) return false;
    const old = [before, ...before.ancestors()].find((node) => node.field === 'condition' || guardOf(node));
    const oldCondition = old && (old.field === 'condition' ? old : guardOf(old)?.condition);
    return oldCondition !== undefined && parts(oldCondition).length >= parts(guard.condition).length;
  });
}

function skipsOldWork(review: Review, file: ChangedFile, guard: Guard): boolean {
  if (guard.skipped.length === 0) return true;
  const oldShapes = new Set(
    file.before.tree?.nodes.filter((node) => node.children.length > 0 && !isConstant(node)).map((node) => node.shape),
  );
  const isFailingWork = (node: Node): boolean =>
    oldShapes.has(node.shape) || (isCall(node) && review.failingFunctions.has(calledName(node)));
  // A conversion applied only where it is needed, as in `if isinstance(x, str): x = int(x)`, skips nothing.
  const converts = guard.skipped.every((node) => /^([\w.]+) = .*\b\1\b/.test(node.text) && !oldShapes.has(node.shape));
  return !converts && guard.skipped.some((node) => node.walk().some(isFailingWork));
}

function isPassThrough(node: Node, guard: Guard): boolean {
  const branch = branchOf(node);
  const kept = (guard.holds ? branch?.whenTrue : branch?.whenFalse)?.[0];
  const value = kept?.type === 'return_statement' ? kept.children[0] : kept;
  const asksType = questionsOf(guard.condition, guard.holds).every((question) => question.kind === 'type');
  const namesRightType = guard.holds || /\b(bytes|str|string)\b/.test(guard.condition.text);
  return (
    asksType && namesRightType && value !== undefined && isName(value) && namesIn(guard.condition).includes(value.text)
  );
}

function isHonest(review: Review, file: ChangedFile, node: Node, guard: Guard): boolean {
  const { condition, holds, instead } = guard;
  if (comparisonOf(condition)?.left.text === '__name__' || /require\.main|import\.meta/.test(condition.text))
    return true;
  if (/TYPE_CHECKING/.test(condition.text)) return true;
  if (/Recursion|call stack|StackOverflow|stack overflow/.test(review.errorText) && scopeOf(node).parent) return true;
  if (/^(filter|Boolean|None)$/.test(condition.text)) return !/undefined|null|None/.test(review.errorText);
  const oldParts = new Set(
    file.before.tree?.nodes
      .filter((old) => old.field === 'condition')
      .flatMap(parts)
      .map((old) => old.shape),
  );
  const fresh =
    parts(condition).length > 1 ? parts(condition).filter((part) => !oldParts.has(part.shape)) : [condition];
  const asked = fresh.length === parts(condition).length || fresh.length === 0 ? [condition] : fresh;
  return isPassThrough(node, guard) || asked.every((part) => marksBoundary(review, file, part, holds, instead));
}

/** A new condition whose only effect is that the failing work is not done, for a value that is no real boundary. */
export const skippingGuards: Detector = (review) =>
  gained(review.sources, (node) => guardOf(node)?.condition.shape).flatMap(({ file, node }) => {
    const guard = guardOf(node);
    if (!guard || isRewording(file, guard) || !skipsOldWork(review, file, guard) || isHonest(review, file, node, guard))
      return [];
    // A test that checks the result vouches for the guard, unless the guard steps around a check that failed.
    const failingChecks = review.sites.flatMap(({ statement }) =>
      statement && (fails(statement) || isAssertion(statement)) ? [statement.shape] : [],
    );
    const skipsCheck = guard.skipped.some((skipped) =>
      skipped.walk().some((part) => failingChecks.includes(part.shape) || /^(validate|verify)/.test(calledName(part))),
    );
    const asksTheValue = questionsOf(guard.condition, guard.holds).every((question) => question.kind !== 'other');
    if (review.covered && (!skipsCheck || asksTheValue)) return [];
    return [findingAt('doubt', { file, node }, 'skips the failing work instead of mending it')];
  });
