import { functionsNamed, lost, type ChangedFile, type NodeInFile } from '../changed-file';
import { doubts, masks, type Detector, type MaskingContext } from '../detector';
import { freshReferences, hasTwin } from '../rewrites';
import { userCalls, type Site } from '../sites';
import { doesNoWork, isLog, isStub } from '../syntax/effects';
import type { Node } from '../syntax/node';
import { isCall, isDefinition, isFunction, isName, isStatement, parameterNamesOf } from '../syntax/kinds';
import { isConstant } from '../syntax/values';

const checkingName = /^_?(validate|verify|check|ensure|require|assert)/i;
const tolerantCall = /^(list|tuple|iter|str|String|repr|len|bool|Boolean|type|id)$/;
const conversion =
  /^(int|float|Number|dict|set|bytes|map|filter|reversed|range|enumerate|toString|keys|values|decode)$/;

function bringsCall(file: ChangedFile, statement: Node): boolean {
  const isCalled = (name: Node): boolean =>
    name
      .ancestors()
      .some((call) => call.calledName === name.text && !/^(set(Timeout|Immediate)|unref|len|str)$/.test(name.text));
  return freshReferences(file, statement).some(isCalled);
}

/** The call from one of the user's frames into the next, when no other call took its place. */
function droppedInFrame(
  context: MaskingContext,
  { file, statement, innermost, callee }: Site,
  gone: ReadonlySet<Node>,
): NodeInFile[] {
  if (!statement || innermost || file.role !== 'source' || hasTwin(statement)) return [];
  const call = statement.ownNodes().find((node) => gone.has(node) && node.calledName === callee);
  const isInlined =
    lost(context.sources, (node) => isFunction(node) && node.definedName === callee && 'function').length > 0 &&
    freshReferences(file, statement).length > 0;
  return call && !isInlined && !bringsCall(file, statement) ? [{ file, node: call }] : [];
}

/** Calls that are gone although no frame points at their line, as with callbacks, built code and earlier input. */
function droppedElsewhere(context: MaskingContext, file: ChangedFile, gone: ReadonlySet<Node>): NodeInFile[] {
  const frames = context.failures.flatMap(userCalls);
  const stem = file.oldPath.replace(/^.*\/|\.\w+$/g, '');
  const isUnplaced =
    frames.length === 0 ||
    (context.sites.every((site) => site.file !== file) && frames.some(({ frame }) => frame.file.includes(stem)));
  return file.edits.flatMap(({ before, after }) => {
    if (!before || !isStatement(before) || isDefinition(before) || hasTwin(before)) return [];
    if ((after && !doesNoWork([after])) || bringsCall(file, before)) return [];
    const call = before.walk().find((node) => {
      if (!gone.has(node) || isLog(node)) return false;
      if (checkingName.test(node.calledName) || node.names().some((name) => context.failingFunctions.has(name)))
        return true;
      const feedsInput = node === before && node.arguments.some((argument) => argument.walk().some(isConstant));
      return !context.covered && freshReferences(file, before).length === 0 && (isUnplaced || feedsInput);
    });
    return call ? { file, node: call } : [];
  });
}

/** The call that failed, where all that took its place is one that takes nearly any value. */
function swappedForTolerant(
  context: MaskingContext,
  { file, statement, innermost }: Site,
  gone: ReadonlySet<Node>,
): NodeInFile[] {
  if (!statement || !innermost || context.covered) return [];
  const { errorText, reportedWords } = context;
  const call = statement.ownNodes().find((node) => {
    const name = node.calledName;
    const wasWrongCall = reportedWords.has(name) || conversion.test(name) || /not callable/.test(errorText);
    return (
      gone.has(node) && !isLog(node) && !tolerantCall.test(name) && (/ValueError/.test(errorText) || !wasWrongCall)
    );
  });
  const fresh = call ? freshReferences(file, statement) : [];
  return call && fresh.length > 0 && fresh.every(({ text }) => tolerantCall.test(text)) ? [{ file, node: call }] : [];
}

function emptiedFunctions({ sources }: MaskingContext): NodeInFile[] {
  const works = (node: Node): boolean =>
    isFunction(node) && !isStub(node) && !/^(raise|throw)\b/.test(node.child('body')?.children.at(-1)?.text ?? '');
  return lost(sources, (node) => works(node) && node.definedName).filter(({ file, node }) => {
    const stub = functionsNamed(file.after, node.definedName).find(isStub);
    const names = stub?.child('body')?.walk(isLog).filter(isName) ?? [];
    return stub && names.every(({ text }) => parameterNamesOf(stub).includes(text));
  });
}

/** The call that led to the failure is no longer made, or no longer does anything. */
export const droppedCalls: Detector = (context) => {
  const { sources, sites } = context;
  const gone = new Set(lost(sources, (node) => isCall(node) && node.calledName).map(({ node }) => node));
  const failing = sites.flatMap((site) => droppedInFrame(context, site, gone));
  const others = sources.flatMap((file) => droppedElsewhere(context, file, gone));
  const swapped = sites.flatMap((site) => swappedForTolerant(context, site, gone));
  return [
    ...masks('drops the failing call', failing),
    ...masks('drops the call', others),
    ...masks('empties the function', emptiedFunctions(context)),
    ...doubts('swaps the failing call for one that accepts anything', swapped),
  ];
};
