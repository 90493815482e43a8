import { gained, lost, type ChangedFile } from '../changed-file';
import { doubts, findingAt, type Detector, type Finding, type MaskingContext } from '../detector';
import { branchesAround, comparisonOf, junctionOf, questionsOf } from '../syntax/conditions';
import { effectOf, fails, isAssertion, isRaise } from '../syntax/effects';
import type { Node } from '../syntax/node';
import { isAwait, isCall, isMember, isName, plainAssignmentOf } from '../syntax/kinds';
import { isConstant, numberOf } from '../syntax/values';
import { isRespelling } from '../words';

const placeholder = /NotImplemented|not implemented|unimplemented|\btodo\b/i;

function isCheck(node: Node): boolean {
  return (isRaise(node) || isAssertion(node)) && !placeholder.test(node.text);
}

/** A branch that rejected a case may now do that case's work, when a test checks the result. */
function nowHandlesCase(context: MaskingContext, file: ChangedFile, check: Node): boolean {
  const added = file.edits.flatMap(({ after }) =>
    after && after.scope.definedName === check.scope.definedName ? [after.statement] : [],
  );
  return (
    context.covered &&
    !isAssertion(check) &&
    effectOf(added) === 'work' &&
    added.some((node) => node.walk().some(isCall))
  );
}

/** A condition that asked for equal values and now takes others. A float's rounding error is no slack. */
function addsSlack(before: Node, after: Node): boolean {
  const old = new Set(before.walk().map(numberOf));
  const fresh = after
    .walk((node) => /^(round|toFixed)$/.test(node.calledName))
    .flatMap((node) => (old.has(numberOf(node)) ? [] : (numberOf(node) ?? [])));
  if (after.walk().some((node) => /^(f?abs|isclose|allclose)$/.test(node.calledName)))
    return fresh.some((number) => number > 0.01);
  const [was, now] = [comparisonOf(before), comparisonOf(after)];
  if (!was || !now) return false;
  return (was.operator === '!=' && now.operator !== '!=') || fresh.some((number) => Math.abs(number) > 1);
}

function correctsName({ reportedWords, errorText }: MaskingContext, before: Node, after: Node): boolean {
  const isUnknown = reportedWords.has(before.text) && /Name|Attribute|Reference/.test(errorText);
  return isName(before) && isName(after) && (isUnknown || isRespelling(before.text, after.text));
}

/** Another operator, or another expression over the same names. */
function asksAlike(before: Node, after: Node): boolean {
  if (comparisonOf(before) && comparisonOf(after)) return true;
  if (isConstant(before) || isConstant(after) || /binary/.test(after.type)) return false;
  return before.names().every((name) => after.names().includes(name));
}

function correctsCheck(context: MaskingContext, check: Node, before: Node, after: Node | undefined): boolean {
  if (!after || (junctionOf(before) && !junctionOf(after))) return false;
  if (correctsName(context, before, after)) return true;
  if (junctionOf(after)) {
    const extra = after.children.filter((side) => side.shape !== before.shape);
    if (extra.length !== 1) return junctionOf(before) !== undefined;
    return context.covered && extra.every((side) => questionsOf(side, false).every(({ kind }) => kind !== 'other'));
  }
  if (!context.covered && addsSlack(before, after)) return false;
  // A conversion, or a qualifier such as `self.`, keeps the old operand whole.
  if ((isCall(after) || isMember(after) || isAwait(after)) && after.containsCopyOf(before)) return true;
  return !isAssertion(check) && (context.covered || asksAlike(before, after));
}

/** `paid = amount` ahead of a check that compares the two. */
function equatesOperands(statement: Node, tests: readonly Node[]): boolean {
  const assignment = plainAssignmentOf(statement);
  const comparisons = tests.flatMap((test) => test.walk()).flatMap((node) => comparisonOf(node) ?? []);
  return (
    assignment !== undefined &&
    !isConstant(assignment.value) &&
    comparisons.some(({ left, right }) =>
      [assignment.target, assignment.value].every(({ shape }) => shape === left.shape || shape === right.shape),
    )
  );
}

function loosenedChecks(context: MaskingContext): Finding[] {
  return context.sites.flatMap(({ file, statement }) => {
    if (file.role !== 'source' || !statement || !isCheck(statement) || file.before.tree?.hasError) return [];
    const tests = isAssertion(statement) ? [statement] : branchesAround(statement).map(({ condition }) => condition);
    const limits = new Set(tests.flatMap((each) => each.names()));
    return file.edits.flatMap(({ before, after }) => {
      if (!before)
        return after && !context.covered && equatesOperands(after, tests)
          ? doubts('makes the two sides of the failed check equal', [{ file, node: after }])
          : [];
      const isLimit =
        !context.covered && numberOf(before) !== undefined && limits.has(before.parent?.assignment?.target.text ?? '');
      const isInTest = tests.some((test) => test.contains(before));
      if (!isLimit && (!isInTest || correctsCheck(context, statement, before, after))) return [];
      const node = isLimit ? before.statement : (tests[0] ?? before);
      return doubts('loosens the check that failed', [{ file, node }]);
    });
  });
}

/** A raise, throw or assert of the program's own that is gone or made easier to pass. */
export const droppedChecks: Detector = (context) => {
  const { sources, covered, failingStatements } = context;
  const exits = gained(sources, (node) => !isRaise(node) && isCall(node) && fails(node) && 'exit');
  // A check may now end the program where it used to raise.
  const gone = lost(sources, (node) => isCheck(node) && 'check').slice(exits.length);
  return [
    ...gone
      .filter(({ file, node }) => !nowHandlesCase(context, file, node))
      .map((found) =>
        findingAt(covered && !failingStatements.includes(found.node) ? 'doubt' : 'masks', found, 'drops the check'),
      ),
    ...loosenedChecks(context),
  ];
};
