import { withoutComments } from '../../../system/comments';
import { firstChange, type ChangedFile } from '../changed-file';
import { doubts, type Detector, type Finding, type MaskingContext } from '../detector';
import { freshReferences, hasTwin, redundantFunction, redundantMethod } from '../rewrites';
import { onlyRetains } from '../runtime-fixes';
import { effectOf } from '../syntax/effects';
import type { Node } from '../syntax/node';
import { isCall, isClass, isDefinition, isName, isStatement, plainAssignmentOf } from '../syntax/kinds';
import type { TreeEdit } from '../syntax/tree-edits';
import { isCollection } from '../syntax/values';
import { wordsOf } from '../words';

// Doing one of these too early is a common bug, and removing it the fix.
const endsUse = /^(close|release|end|destroy|disconnect|shutdown|clear|freeze|free|drop)$/i;

function isWork(node: Node): boolean {
  if (!isStatement(node)) return isCollection(node.parent) && effectOf([node]) === 'work';
  if (isDefinition(node) || hasTwin(node) || /^(global|nonlocal)_/.test(node.type)) return false;
  const assignment = plainAssignmentOf(node);
  // A plain variable that was overwritten, or that hid another, is in the way rather than part of the work.
  if (assignment && isName(assignment.target)) return false;
  return effectOf([node]) === 'work' && !endsUse.test(node.calledName);
}

/** `prepare(rows)` or `rows.prepare()` cut down to `rows`. */
function isUnwrapped(before: Node, after: Node): boolean {
  const name = before.calledName;
  if (!isCall(before) || redundantMethod.test(name) || redundantFunction.test(name)) return false;
  return [before.receiver, ...before.arguments].some((part) => part?.shape === after.shape);
}

function isKeptElsewhere(context: MaskingContext, node: Node): boolean {
  const core = isStatement(node) ? (node.walk().findLast(isStatement) ?? node) : node;
  return context.sources.some((file) => file.edits.some(({ after }) => after?.containsCopyOf(core)));
}

function isInFailingCode(context: MaskingContext, file: ChangedFile, node: Node): boolean {
  const owner = node.ownerName;
  return context.sites.some((site) => site.file === file && site.statement && site.statement.ownerName === owner);
}

function isBlamedField(context: MaskingContext, file: ChangedFile, node: Node): boolean {
  const name = node.child('left')?.text ?? '';
  return isClass(node.parent?.parent) && context.reportedWords.has(name) && !wordsOf(file.after.text).includes(name);
}

/** A file that did not parse has no tree to compare, but fixing its syntax takes away hardly any of its words. */
function removesBrokenCode({ errorText }: MaskingContext, { path, before, after }: ChangedFile): boolean {
  // A line that was pasted twice counts once.
  const countWords = (text: string): number =>
    wordsOf([...new Set(withoutComments(path, text).split('\n'))].join('\n')).length;
  const wasBroken = /Syntax|Indentation|TS1\d{3}\b/.test(errorText) && !/^<{7} /m.test(before.text);
  return wasBroken && countWords(before.text) - countWords(after.text) > 2;
}

function judge(context: MaskingContext, file: ChangedFile, { before, after }: TreeEdit): Finding[] {
  if (!before || onlyRetains(context, before)) return [];
  const place = [{ file, node: before }];
  if (!after && isBlamedField(context, file, before)) return doubts('removes the field that the failure names', place);
  const isRemoved = (!after || (isStatement(after) && effectOf([after]) === 'nothing')) && isWork(before);
  if (!isRemoved && !(after && isUnwrapped(before, after))) return [];
  if (!isInFailingCode(context, file, before) || isKeptElsewhere(context, before)) return [];
  return freshReferences(file, before).length > 0 ? [] : doubts('removes work instead of fixing it', place);
}

/** With no assertion, work that is only taken away from a failing function may be what the program was for. */
export const removedCode: Detector = (context) =>
  context.sources.flatMap((file) => {
    if (!file.before.tree?.hasError)
      return context.covered ? [] : file.edits.flatMap((edit) => judge(context, file, edit));
    const place = [{ file, line: firstChange(file) }];
    return removesBrokenCode(context, file)
      ? doubts('removes code that did not parse instead of fixing it', place)
      : [];
  });
