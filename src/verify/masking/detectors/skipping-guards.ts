import { marksBoundary } from '../boundaries';
import { gained, lost, replacements, type ChangedFile } from '../changed-file';
import { doubts, type Detector, type MaskingContext } from '../detector';
import { replacementOf } from '../rewrites';
import { steersStuckLoop } from '../runtime-fixes';
import { asksOnly, branchOf, comparisonOf, junctionOf, questionsOf, type Branch } from '../syntax/conditions';
import { effectOf, fails, isAssertion, leaves, type Effect } from '../syntax/effects';
import { isFunction, isName, isStatement, resultOf, statementsAfter, statementsIn } from '../syntax/kinds';
import type { Node } from '../syntax/node';
import { isConstant } from '../syntax/values';
import { surplus, wordsOf } from '../words';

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

/** Both ways do work. That is still a default when one of them is taken because something is missing. */
function defaultingGuard({ condition, whenTrue, whenFalse }: Branch, rest: readonly Node[]): Guard | undefined {
  const isForAbsence = (side: boolean): boolean => asksOnly(condition, side, 'absent', 'null');
  if (isForAbsence(true)) return { condition, holds: true, instead: 'work', skipped: [...whenFalse, ...rest] };
  return isForAbsence(false) ? { condition, holds: false, instead: 'work', skipped: whenTrue } : undefined;
}

function branchGuard(branch: Branch): Guard | undefined {
  const { node, condition, whenTrue, whenFalse, isExpression } = branch;
  const rest = isExpression ? [] : statementsAfter(node.type === 'elif_clause' ? node.statement : node);
  const [yes, no] = [effectOf(whenTrue), effectOf(whenFalse)];
  const [exits, hasElse] = [whenTrue.some(leaves), whenFalse.length > 0];
  if ([yes, no].includes('fails')) return undefined;
  if (yes === 'fallback' && !hasElse && !exits) return { condition, holds: true, instead: yes, skipped: [] };
  if (isExpression && yes === 'fallback' && no === 'fallback' && whenFalse.every(isConstant))
    return { condition, holds: false, instead: no, skipped: [] };
  if (yes !== 'work' && (exits || no === 'work'))
    return { condition, holds: true, instead: yes, skipped: [...whenFalse, ...(exits ? rest : [])] };
  const otherwise = !hasElse && exits ? effectOf(rest) : no;
  if (otherwise === 'work') return defaultingGuard(branch, rest);
  return otherwise === 'fails' ? undefined : { condition, holds: false, instead: otherwise, skipped: whenTrue };
}

function guardOf(node: Node): Guard | undefined {
  const [first, second] = node.children;
  if (node.type === 'if_clause' && first) return { condition: first, holds: false, instead: 'nothing', skipped: [] };
  if (junctionOf(node) && first && second && node.field !== 'condition' && !junctionOf(node.parent ?? first)) {
    const instead = isStatement(node) ? 'nothing' : 'fallback';
    return { condition: first, holds: junctionOf(node) === 'or', instead, skipped: [second] };
  }
  if (node.calledName === 'filter') {
    const [test] = node.arguments;
    const [result] = test && isFunction(test) ? statementsIn(test.child('body')) : [test];
    const condition = result && resultOf(result);
    return condition && { condition, holds: false, instead: 'nothing', skipped: [] };
  }
  const branch = branchOf(node);
  return branch && branchGuard(branch);
}

function parts(condition: Node): Node[] {
  return junctionOf(condition) ? condition.children.flatMap(parts) : [condition];
}

/** A guard is old if the function had one that asked the same of the same names, however it was spelt or corrected. */
function isRewording(file: ChangedFile, guard: Guard): boolean {
  const wording = (node: Node): string =>
    [...new Set(wordsOf(node.text))]
      .filter((word) => word !== 'not')
      .sort()
      .join();
  const gone = lost([file], (node) => node.field === 'condition' && node.shape);
  if (gone.some(({ node }) => wording(node) === wording(guard.condition))) return true;
  return replacements([file]).some(({ old: changed, node: fresh }) => {
    if (!guard.condition.contains(fresh)) return false;
    const old = [changed, ...changed.ancestors()].find((node) => node.field === 'condition' || guardOf(node));
    const oldCondition = old && (old.field === 'condition' ? old : guardOf(old)?.condition);
    return oldCondition !== undefined && parts(oldCondition).length >= parts(guard.condition).length;
  });
}

function skipsOldWork(context: MaskingContext, file: ChangedFile, guard: Guard): boolean {
  if (guard.skipped.length === 0) return true;
  // A conversion applied only where it is needed, as in `if isinstance(x, str): x = int(x)`, skips nothing.
  const oldShapes = new Set(file.before.nodes.map((node) => node.shape));
  if (guard.skipped.every((node) => /^([\w.]+) = .*\b\1\b/.test(node.text.slice(0, 300)) && !oldShapes.has(node.shape)))
    return false;
  const skipped = new Set(guard.skipped.flatMap((node) => node.walk()));
  const unguarded = file.after.nodes.filter((node) => !skipped.has(node) && !guard.condition.contains(node));
  const nowGuarded = new Set(surplus(file.before.nodes, unguarded, (node) => node.shape).map((node) => node.shape));
  const asksForValue = asksOnly(guard.condition, guard.holds, 'falsy', 'null', 'absent', 'type');
  const takesFailingPlace =
    (guard.instead === 'nothing' || (guard.instead === 'fallback' && asksForValue)) &&
    context.failingStatements.some(
      (statement) =>
        nowGuarded.has(statement.shape) &&
        replacementOf(file, statement).some((node) => guard.skipped.some((part) => node.contains(part))),
    );
  return (
    takesFailingPlace ||
    [...skipped].some((node) => {
      const isOperation = node.children.length > 0 && !isConstant(node) && node.field !== 'arguments';
      return (isOperation && nowGuarded.has(node.shape)) || context.failingFunctions.has(node.calledName);
    })
  );
}

function isPassThrough(file: ChangedFile, node: Node, guard: Guard): boolean {
  const branch = branchOf(node);
  const kept = (guard.holds ? branch?.whenTrue : branch?.whenFalse)?.[0];
  const value = kept && resultOf(kept);
  const asksType = asksOnly(guard.condition, guard.holds, 'type');
  const oldShapes = new Set(file.before.nodes.map((old) => old.shape));
  const onlyConverts = guard.skipped
    .flatMap((skipped) => skipped.walk())
    .every((part) => part.children.length === 0 || part.field === 'arguments' || !oldShapes.has(part.shape));
  const namesRightType = guard.holds || onlyConverts || /\b(bytes|str|string)\b/.test(guard.condition.text);
  return (
    asksType && namesRightType && value !== undefined && isName(value) && guard.condition.names().includes(value.text)
  );
}

/** It skips only work that was done before: the work itself fills the new collection that the guard asks. */
function skipsRepeat(file: ChangedFile, { condition, skipped }: Guard): boolean {
  const old = new Set(wordsOf(file.before.text));
  return skipped
    .flatMap((node) => node.walk())
    .flatMap((node) => (/^(add|set)$/.test(node.calledName) ? (node.receiver?.text ?? []) : []))
    .some((name) => !old.has(name) && condition.names().includes(name));
}

function isHonest(context: MaskingContext, file: ChangedFile, node: Node, guard: Guard): boolean {
  const { condition, holds, instead } = guard;
  if (comparisonOf(condition)?.left.text === '__name__' || /require\.main|import\.meta/.test(condition.text))
    return true;
  if (/TYPE_CHECKING/.test(condition.text) || steersStuckLoop(context, condition)) return true;
  if (/Recursion|call stack|StackOverflow|stack overflow/.test(context.errorText) && node.scope.parent) return true;
  if (/^(filter|Boolean|None)$/.test(condition.text)) return !/undefined|null|None/.test(context.errorText);
  const oldParts = file.before.nodes.filter((old) => old.field === 'condition').flatMap(parts);
  const fresh = parts(condition).filter((part) => !oldParts.some(({ shape }) => shape === part.shape));
  const asked = fresh.length === parts(condition).length || fresh.length === 0 ? [condition] : fresh;
  return (
    isPassThrough(file, node, guard) ||
    skipsRepeat(file, guard) ||
    asked.every((part) => marksBoundary(context, file, part, holds, instead))
  );
}

/** A new condition whose only effect is that the failing work is not done, for a value that is no real boundary. */
export const skippingGuards: Detector = (context) =>
  gained(context.sources, (node) => guardOf(node)?.condition.shape).flatMap(({ file, node }) => {
    const guard = guardOf(node);
    if (!guard || isRewording(file, guard)) return [];
    if (!skipsOldWork(context, file, guard) || isHonest(context, file, node, guard)) return [];
    // A test that checks the result vouches for the guard, unless the guard steps around a check that failed.
    const failingChecks = context.failingStatements
      .filter((each) => fails(each) || isAssertion(each))
      .map(({ shape }) => shape);
    const skipsCheck = guard.skipped.some((skipped) =>
      skipped.walk().some((part) => failingChecks.includes(part.shape) || /^(validate|verify)/.test(part.calledName)),
    );
    const asksTheValue = questionsOf(guard.condition, guard.holds).every((question) => question.kind !== 'other');
    if (context.covered && (!skipsCheck || asksTheValue)) return [];
    return doubts('skips the failing work instead of fixing it', [{ file, node }]);
  });
