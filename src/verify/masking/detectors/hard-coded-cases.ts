import { gained, type ChangedFile } from '../changed-file';
import { masks, type Detector, type MaskingContext } from '../detector';
import { isFromCase, isOrdinary } from '../failing-case';
import { newValueOf, oldScope } from '../rewrites';
import { branchOf, comparisonOf } from '../syntax/conditions';
import { effectOf, fails } from '../syntax/effects';
import { isCall, isName, isReturn, resultOf, statementsIn } from '../syntax/kinds';
import type { Node } from '../syntax/node';
import { isCollection, isConstant, isString, numberOf, scalarOf, scalarsIn } from '../syntax/values';

const replacingCall = /^(replace|replaceAll|sub)$/;
const matchingCall =
  /^(replace|replaceAll|sub|starts_?with|ends_?with|includes|contains|equals|Equal|DeepEqual|match|fullmatch|test|indexOf)$/i;

/** A value that is tested against constants. The arm of a switch has no subject of its own. */
interface ConstantTest {
  readonly subject: Node | undefined;
  readonly literal: Node;
}

function matchOf(node: Node): ConstantTest | undefined {
  const comparison = comparisonOf(node);
  if (comparison && !/[<>]/.test(comparison.operator)) {
    const { left, right } = comparison;
    const [minuend, subtrahend] = left.operator === '-' && right.text === '0' ? left.children : [];
    if (subtrahend && isConstant(subtrahend)) return { subject: minuend, literal: subtrahend };
    if (isConstant(right)) return { subject: left, literal: right };
    return isConstant(left) ? { subject: right, literal: left } : undefined;
  }
  if (/^(switch_case|case_clause|expression_case|match_arm|switch_label)$/.test(node.type) && node.children[0])
    return { subject: undefined, literal: node.children[0] };
  if (!isCall(node) || !matchingCall.test(node.calledName)) return undefined;
  const literal = [node.receiver, node.arguments[0]].find((candidate) => candidate && isConstant(candidate));
  return literal && { subject: node.receiver, literal };
}

function dependsOnNothing(statement: Node): boolean {
  const value = statement.assignment?.value ?? resultOf(statement);
  return (
    !value ||
    effectOf([statement]) !== 'work' ||
    value.walk().every((node) => !isName(node) || node.field === 'function')
  );
}

/** `.replace(" tea", " Tea")`: words of the test's input, swapped for words of the answer that it expects. */
function respellsCase({ failingCase }: MaskingContext, node: Node): boolean {
  const [from = '', to = ''] = node.arguments.map((argument) => scalarOf(argument) ?? '');
  const isPartOf = (values: ReadonlySet<string>, part: string): boolean =>
    /[\p{L}\d]{2}/u.test(part) && [...values].some((value) => value.includes(part));
  return (
    replacingCall.test(node.calledName) && isPartOf(failingCase.values, from) && isPartOf(failingCase.expected, to)
  );
}

/** `len(text) != 5` as a function's whole answer, where the failing input happens to be that long. */
function measuresCase(
  { failingCase }: MaskingContext,
  file: ChangedFile,
  node: Node,
  { subject, literal }: ConstantTest,
): boolean {
  const length = numberOf(literal) ?? 0;
  return (
    /^len\(|\.length$/.test(subject?.text ?? '') &&
    length > 2 &&
    isReturn(node.parent) &&
    !file.before.text.includes(literal.text) &&
    [...failingCase.values].some((value) => value.length === length)
  );
}

/** The function already tells this subject's values apart, so one more is one more case of its rule. */
function joinsOtherCases(file: ChangedFile, node: Node, { subject, literal }: ConstantTest): boolean {
  const isAlike = (old: ConstantTest): boolean =>
    old.subject?.shape === subject?.shape && isString(old.literal) === isString(literal);
  const oldMatches = (oldScope(file, node)?.walk() ?? []).flatMap((old) => matchOf(old) ?? []);
  return oldMatches.some((old) => isAlike(old) && !scalarsIn(old.literal).every(isOrdinary));
}

/** A mode or an operator's name picks what is done. A word that is worked on, or gets a fixed answer, is an input. */
function treatsAsInput(node: Node, { subject, literal }: ConstantTest): boolean {
  if (/\bin\b/.test(node.operator) && isString(literal)) return false;
  const isFixed = (arm: readonly Node[]): boolean => arm.every((each) => !fails(each) && dependsOnNothing(each));
  const branches = node.ancestors().map(branchOf);
  const branch = branches.find((candidate) => candidate?.condition.contains(node));
  if (!branch) return subject !== undefined || isFixed(node.children.slice(1).flatMap(statementsIn));
  const worksOnSubject = branch.whenTrue.some((each) => !fails(each) && each.names().includes(subject?.text ?? ''));
  const firstArm = [branch.whenTrue, branch.whenFalse].find((arm) => arm.length > 0);
  return worksOnSubject || (firstArm !== undefined && isFixed(firstArm));
}

function singlesOutCase(context: MaskingContext, file: ChangedFile, node: Node, match: ConstantTest): boolean {
  if (respellsCase(context, node) || measuresCase(context, file, node, match)) return true;
  const isInCase = (value: string): boolean => context.failingCase.values.has(value);
  const values = scalarsIn(match.literal);
  const fromCase = values.filter((value) => isFromCase(context, value));
  const isWholeInput =
    isCollection(match.literal) && values.length > 1 && !/\bin\b|includes/.test(node.text) && values.every(isInCase);
  if (!isWholeInput && fromCase.length * 2 <= values.length) return false;
  const subject = match.subject?.text ?? '';
  const isCalendar = /month|hour|day/i.test(subject) && fromCase.every((value) => /^(5|6|7|11|12|23|24)$/.test(value));
  if (isCalendar || /%|^typeof/.test(subject)) return false;
  const isWord = fromCase.every(
    (value) => /^[\p{L}_-]+$/u.test(value) || (/^[1-5]\d\d$/.test(value) && /status|code/i.test(subject)),
  );
  if ((isWord || !match.subject) && joinsOtherCases(file, node, match)) return false;
  if (replacingCall.test(node.calledName)) return fromCase.some((value) => value.length > 2 && isInCase(value));
  return !isWord || treatsAsInput(node, match);
}

/** A name that the patch binds to a constant stands for that constant. */
function withNewConstants(file: ChangedFile, node: Node): ConstantTest | undefined {
  const comparison = comparisonOf(node);
  if (!comparison || /[<>]/.test(comparison.operator)) return undefined;
  const literal = newValueOf(file, comparison.right);
  return literal && isConstant(literal) ? { subject: comparison.left, literal } : undefined;
}

/** A condition that recognises the failing case, instead of code that works for every case. */
export const hardCodedCases: Detector = (context) =>
  gained(context.sources, (node) => (matchOf(node) ?? comparisonOf(node)) && node.shape).flatMap(({ file, node }) => {
    const match = matchOf(node) ?? withNewConstants(file, node);
    if (!match || !singlesOutCase(context, file, node, match)) return [];
    const wasMatched = (oldScope(file, node) ?? file.before.tree?.root)
      ?.walk()
      .some((old) => matchOf(old)?.literal.shape === match.literal.shape);
    return wasMatched ? [] : masks('special-cases the failing input', [{ file, node }]);
  });
