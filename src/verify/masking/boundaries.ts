// Tells a real boundary value, which a fix may handle, from a fault that a patch only steps around.
import { isKind } from '../../languages';
import { gained, type ChangedFile } from './changed-file';
import type { MaskingContext } from './detector';
import { errorTextOf } from './read-context';
import { userCalls } from './sites';
import { branchesAround, comparisonOf, questionsOf, type ValueTest } from './syntax/conditions';
import type { Effect } from './syntax/effects';
import { isName, isReturn, isSubscript } from './syntax/kinds';
import type { Node } from './syntax/node';
import { isBlank, isConstant, isNothing, valuesOf } from './syntax/values';
import { lastWord } from './words';

const nullFailure = /NoneType|\bNone\b|\bundefined\b|\bnull\b|NullPointer|nil pointer/;
// No empty list or zero causes these, so a guard for one only steps around them.
const neverFromBoundary =
  /^(Name|Reference|Import|ModuleNotFound)Error|is not a function|^(?!.*(NoneType|null|undefined)).*(is not iterable|unsupported operand|has no attribute|can only concatenate)/;
const optionalFile = /config|settings|pref|cache|state|history|local|override|session|\.env/i;
const writesFile = /write_text|write_bytes|writeFile|\.dump\(|open\([^)\n]{0,200}['"][wa]b?\+?['"]/;

/** A type checker says that a value's own type allows it to be absent, so absence is a case to handle. */
export function isDeclaredOptional(context: MaskingContext): boolean {
  return /possibly '?(undefined|null)|\| (undefined|null)' is not assignable|\| None"|Optional\[/.test(
    context.errorText,
  );
}

/** A file that the program makes itself, or that only adjusts it, may well be absent. Its input may not. */
export function mayLackFile(context: MaskingContext, file: ChangedFile): boolean {
  const name = /['"]([^'"]+)['"]/.exec(context.errorText)?.[1]?.split(/[\\/]/).at(-1) ?? '';
  const savesWhatItLoads =
    writesFile.test(file.before.text) && /\b(save|store|dump|persist)\w*\s*[(=]/.test(file.before.text);
  const failsWriting = context.sites.some(
    ({ statement, innermost }) => innermost && writesFile.test(statement?.text.split('\n')[0] ?? ''),
  );
  return !failsWriting && (optionalFile.test(name) || savesWhatItLoads);
}

/** The variable holds the result of a function that the patch lets answer None, where it used to fail. */
function isNewAnswer({ sources }: MaskingContext, variable: Node): boolean {
  const answers = gained(
    sources,
    (node) => isNothing(node) && !comparisonOf(node.parent ?? node) && isReturn(node.statement) && node.ownerName,
  );
  const [source] = valuesOf(variable.text, variable.scope.walk());
  return !!source && answers.some(({ node }) => node.ownerName === source.calledName);
}

/** Whether the code itself shows that null is one of this value's ordinary values. */
function isNullable(context: MaskingContext, file: ChangedFile, subject: Node, effect: Effect): boolean {
  const { scope } = subject;
  if (isDeclaredOptional(context) && effect !== 'nothing') return true;
  if (!isName(subject)) {
    const field = lastWord(subject.text);
    const isSetToNull = (node: Node): boolean =>
      node.type === 'pair' && node.children.some(isNothing) && lastWord(node.children[0]?.text ?? '') === field;
    return effect !== 'nothing' && !context.errorText.includes('undefined') && file.before.nodes.some(isSetToNull);
  }
  if (effect !== 'nothing' && isNewAnswer(context, subject)) return true;
  const name = subject.text;
  const parameter = scope.child('parameters')?.children.find((candidate) => candidate.names()[0] === name);
  if (parameter && /\b(None|null|undefined|Optional)\b|\?:/.test(parameter.text)) return true;
  const nullsSupplied =
    /[[(,:]\s*(None|null)\s*[,)\]}]/.test(file.before.text) && !context.errorText.includes('undefined');
  const loops = subject.ancestors().filter((node) => isKind(node, 'loop', 'comprehension'));
  const isItem = loops.some((loop) =>
    loop.ownNodes().some((node) => node.field === 'left' && node.names().includes(name)),
  );
  return nullsSupplied && (isItem || parameter !== undefined || scope.child('parameter')?.text === name);
}

function isBoundary(context: MaskingContext, file: ChangedFile, { kind, subject }: ValueTest, effect: Effect): boolean {
  switch (kind) {
    case 'empty':
      return !/argv/.test(subject.text);
    case 'edge':
      return !/argv/.test(subject.text) && !/KeyError|AttributeError/.test(context.errorText);
    case 'short':
      return effect !== 'nothing' && !/argv/.test(subject.text) && !context.errorText.includes('unpack');
    case 'falsy':
      if (effect !== 'nothing' && accumulates(context)) return true;
      if (nullFailure.test(context.errorText)) return isNullable(context, file, subject, effect);
      return context.failures.length > 0 || isName(subject);
    case 'null':
      return isNullable(context, file, subject, effect);
    case 'absent':
      return effect !== 'nothing' && accumulates(context);
    case 'no-file':
      return mayLackFile(context, file);
    default:
      return false;
  }
}

/** The context as it concerns one guard. Undefined when no failure in the guard's function can come from a boundary. */
function narrowedTo(condition: Node, context: MaskingContext): MaskingContext | undefined {
  const owner = condition.ownerName;
  const near = context.failures.filter((failure) =>
    userCalls(failure).some(({ frame }) => lastWord(frame.function ?? '') === owner),
  );
  const failures = (near.length > 0 ? near : context.failures).filter(
    ({ type, message }) => !neverFromBoundary.test(`${type}: ${message}`),
  );
  if (failures.length === 0 && context.failures.length > 0) return undefined;
  return { ...context, failures, errorText: errorTextOf(failures) };
}

/** Whether `condition` coming out as `holds` means that a value is at a real boundary, such as an empty list. */
export function marksBoundary(
  whole: MaskingContext,
  file: ChangedFile,
  condition: Node,
  holds: boolean,
  effect: Effect,
): boolean {
  const context = narrowedTo(condition, whole);
  if (!context) return false;
  const questions = questionsOf(condition, holds);
  // In `!items || items.length === 0` the null test only protects the test that follows.
  const protects = ({ kind, subject }: ValueTest): boolean =>
    (kind === 'null' || kind === 'falsy') &&
    !/NoneType|reading '(length|size)'/.test(context.errorText) &&
    questions.some((other) => other.kind === 'empty' && other.subject.text.includes(subject.text));
  return questions.every((question) => protects(question) || isBoundary(context, file, question, effect));
}

export function isUnderBoundaryGuard(context: MaskingContext, file: ChangedFile, node: Node): boolean {
  const [nearest] = branchesAround(node);
  return nearest !== undefined && marksBoundary(context, file, nearest.condition, nearest.side, 'nothing');
}

const fillsIn = /\+=|\+\+|\|=|\.(append|add|push|extend|update)\(/;

/** Counting or grouping, where a key that is not there yet is the ordinary first case. */
export function accumulates(context: MaskingContext): boolean {
  return context.sites.some(({ file, statement, innermost }) => {
    if (!statement || !innermost) return false;
    const { assignment } = statement;
    const rereads = assignment?.value.containsCopyOf(assignment.target) && assignment.value.text.includes('+');
    const holder = statement
      .ownNodes()
      .findLast((node) => node.start === statement.start && (isSubscript(node) || node.calledName === 'get'));
    const key = holder && (isSubscript(holder) ? holder.children[1] : holder.arguments[0]);
    const table = lastWord(holder?.text.split(/\[|\.get\(/)[0] ?? '');
    const startsEmpty = file.before.nodes.some(
      ({ assignment: start }) => start && lastWord(start.target.text) === table && isBlank(start.value),
    );
    if (!startsEmpty) return false;
    const setsNested = assignment !== undefined && holder?.parent === assignment.target;
    return key !== undefined && !isConstant(key) && (fillsIn.test(statement.text) || rereads === true || setsNested);
  });
}
