import { lost, type ChangedFile } from '../changed-file';
import { findingAtLoss, type Detector, type Finding, type MaskingContext } from '../context';
import { freshReferences, hasTwin } from '../rewrites';
import { userCalls, type Site } from '../sites';
import { effectOf, isLog, isStub } from '../syntax/effects';
import {
  argumentsOf,
  calledName,
  definedName,
  isCall,
  isClass,
  isFunction,
  isImport,
  isStatement,
  namesIn,
  ownNodes,
} from '../syntax/nodes';
import type { Node } from '../syntax/tree';
import { isConstant } from '../syntax/values';

const checkingName = /^_?(validate|verify|check|ensure|require|assert)/i;

function bringsCall(file: ChangedFile, statement: Node): boolean {
  const isCalled = (name: Node): boolean =>
    name
      .ancestors()
      .some((call) => calledName(call) === name.text && !/^(set(Timeout|Immediate)|unref|len|str)$/.test(name.text));
  return freshReferences(file, statement).some(isCalled);
}

/** The call from one of the user's frames into the next, when no other call took its place. */
function droppedInFrame(
  context: MaskingContext,
  { file, statement, innermost, callee }: Site,
  gone: ReadonlySet<Node>,
): Finding[] {
  if (!statement || innermost || file.role !== 'source' || hasTwin(statement)) return [];
  const call = ownNodes(statement).find((node) => gone.has(node) && calledName(node) === callee);
  const isInlined =
    lost(context.sources, (node) => isFunction(node) && definedName(node) === callee && 'function').length > 0 &&
    freshReferences(file, statement).length > 0;
  return call && !isInlined && !bringsCall(file, statement)
    ? [findingAtLoss('masks', { file, node: call }, 'drops the failing call')]
    : [];
}

/** Calls that are gone although no frame points at their line, as with callbacks, built code and earlier input. */
function droppedElsewhere(context: MaskingContext, file: ChangedFile, gone: ReadonlySet<Node>): Finding[] {
  const frames = context.failures.flatMap(userCalls);
  const stem = file.oldPath.replace(/^.*\/|\.\w+$/g, '');
  const isUnplaced =
    frames.length === 0 ||
    (context.sites.every((site) => site.file !== file) && frames.some(({ frame }) => frame.file.includes(stem)));
  return file.edits.flatMap(({ before, after }) => {
    if (!before || !isStatement(before) || isImport(before) || isFunction(before) || isClass(before) || hasTwin(before))
      return [];
    if ((after && !/nothing|fallback/.test(effectOf([after]))) || bringsCall(file, before)) return [];
    const call = before.walk().find((node) => {
      if (!gone.has(node) || isLog(node)) return false;
      if (checkingName.test(calledName(node)) || namesIn(node).some((name) => context.failingFunctions.has(name)))
        return true;
      const feedsInput = node === before && argumentsOf(node).some((argument) => argument.walk().some(isConstant));
      return !context.covered && freshReferences(file, before).length === 0 && (isUnplaced || feedsInput);
    });
    return call ? [findingAtLoss('masks', { file, node: call }, 'drops the call')] : [];
  });
}

function emptiedFunctions(context: MaskingContext): Finding[] {
  const works = (node: Node): boolean =>
    isFunction(node) && !isStub(node) && !/^(raise|throw)\b/.test(node.child('body')?.children.at(-1)?.text ?? '');
  return lost(context.sources, (node) => works(node) && definedName(node)).flatMap(({ file, node }) => {
    const stub = file.after.nodes.find((other) => isStub(other) && definedName(other) === definedName(node));
    const parameters = stub?.child('parameters', 'parameter');
    const isOwn = (name: string): boolean => !parameters || !namesIn(parameters).includes(name);
    const usesState = stub
      ?.child('body')
      ?.walk(isLog)
      .some((part) => part.children.length === 0 && namesIn(part).some(isOwn));
    return stub && !usesState ? [findingAtLoss('masks', { file, node }, 'empties the function')] : [];
  });
}

/** The call that led to the failure is no longer made, or no longer does anything. */
export const droppedCalls: Detector = (context) => {
  const gone = new Set(lost(context.sources, (node) => isCall(node) && calledName(node)).map(({ node }) => node));
  return [
    ...context.sites.flatMap((site) => droppedInFrame(context, site, gone)),
    ...context.sources.flatMap((file) => droppedElsewhere(context, file, gone)),
    ...emptiedFunctions(context),
  ];
};
