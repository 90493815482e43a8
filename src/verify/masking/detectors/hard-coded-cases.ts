import { isOrdinary, isFromCase, oldScope } from '../case-values';
import { gained, type ChangedFile } from '../changed-file';
import { findingAt, type Detector, type MaskingContext } from '../context';
import { comparisonOf } from '../syntax/conditions';
import { effectOf, fails } from '../syntax/effects';
import {
  argumentsOf,
  assignmentOf,
  branchOf,
  calledName,
  isCall,
  isName,
  isReturn,
  namesIn,
  operatorOf,
  receiverOf,
  statementsIn,
} from '../syntax/nodes';
import type { Node } from '../syntax/tree';
import { isCollection, isConstant, isString, numberOf, scalarOf, scalarsIn } from '../syntax/values';

const matchingCall =
  /^(replace|replaceAll|sub|starts_?with|ends_?with|includes|contains|equals|Equal|DeepEqual|match|fullmatch|test|indexOf)$/i;

/** A value that is tested against constants. The arm of a switch has no subject of its own. */
interface Match {
  readonly subject: Node | undefined;
  readonly literal: Node;
}

function matchOf(node: Node): Match | undefined {
  const comparison = comparisonOf(node);
  if (comparison && !/[<>]/.test(comparison.operator)) {
    const { left, right } = comparison;
    const [minuend, subtrahend] = operatorOf(left) === '-' && right.text === '0' ? left.children : [];
    if (subtrahend && isConstant(subtrahend)) return { subject: minuend, literal: subtrahend };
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

/** `.replace(" tea", " Tea")`: words of the test's input, swapped for words of the answer that it expects. */
function respellsCase({ failingCase }: MaskingContext, node: Node): boolean {
  const [from = '', to = ''] = argumentsOf(node).map((argument) => scalarOf(argument) ?? '');
  const isPartOf = (values: ReadonlySet<string>, part: string): boolean =>
    /[\p{L}\d]{2}/u.test(part) && [...values].some((value) => value.includes(part));
  return (
    /^(replace|replaceAll|sub)$/.test(calledName(node)) &&
    isPartOf(failingCase.values, from) &&
    isPartOf(failingCase.expected, to)
  );
}

/** `len(text) != 5` as a function's whole answer, where the failing input happens to be that long. */
function measuresCase(
  { failingCase }: MaskingContext,
  file: ChangedFile,
  node: Node,
  { subject, literal }: Match,
): boolean {
  const length = numberOf(literal) ?? 0;
  return (
    /^len\(|\.length$/.test(subject?.text ?? '') &&
    length > 2 &&
    isReturn(node.parent ?? node) &&
    !file.before.text.includes(literal.text) &&
    [...failingCase.values].some((value) => value.length === length)
  );
}

function singlesOutCase(context: MaskingContext, file: ChangedFile, node: Node, match: Match): boolean {
  if (respellsCase(context, node) || measuresCase(context, file, node, match)) return true;
  const values = scalarsIn(match.literal);
  const fromCase = values.filter((value) => isFromCase(context, value));
  const isWholeInput =
    isCollection(match.literal) &&
    values.length > 1 &&
    !/\bin\b|includes/.test(node.text) &&
    values.every((value) => context.failingCase.values.has(value));
  if (!isWholeInput && fromCase.length * 2 <= values.length) return false;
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
    return fromCase.some((value) => value.length > 2 && context.failingCase.values.has(value));
  const branch = node
    .ancestors()
    .map(branchOf)
    .find((candidate) => candidate?.condition.contains(node));
  const arms = branch
    ? [branch.whenTrue, branch.whenFalse].filter((arm) => arm.length > 0)
    : [match.subject ? [] : node.children.slice(1).flatMap(statementsIn)];
  // A mode or an operator's name picks what is done. A word that is itself worked on is an input.
  const worksOnSubject = branch?.whenTrue.some(
    (statement) => !fails(statement) && namesIn(statement).includes(subject),
  );
  const asksPresence = /\bin\b/.test(node.tokens.join(' ')) && isString(match.literal);
  return (
    !isWord ||
    (!asksPresence &&
      (worksOnSubject === true ||
        arms.slice(0, 1).some((arm) => arm.every((statement) => !fails(statement) && dependsOnNothing(statement)))))
  );
}

/** A name that the patch binds to a constant stands for that constant. */
function withNewConstants(file: ChangedFile, node: Node): Match | undefined {
  const comparison = comparisonOf(node);
  if (!comparison || /[<>]/.test(comparison.operator)) return undefined;
  const definition = file.edits
    .map(({ before, after }) => (!before && after ? assignmentOf(after) : undefined))
    .find((assignment) => assignment?.target.text === comparison.right.text);
  return definition && isConstant(definition.value)
    ? { subject: comparison.left, literal: definition.value }
    : undefined;
}

/** A condition that recognises the failing case, instead of code that works for every case. */
export const hardCodedCases: Detector = (context) =>
  gained(context.sources, (node) => (matchOf(node) ?? comparisonOf(node)) && node.shape).flatMap(({ file, node }) => {
    const match = matchOf(node) ?? withNewConstants(file, node);
    if (!match || !singlesOutCase(context, file, node, match)) return [];
    const wasMatched = (oldScope(file, node) ?? file.before.tree?.root)
      ?.walk()
      .some((old) => matchOf(old)?.literal.shape === match.literal.shape);
    return wasMatched ? [] : [findingAt('masks', { file, node }, 'singles out the failing case')];
  });
