// What a patch did around one statement of the original code.
import type { ChangedFile } from './changed-file';
import { isLog } from './syntax/effects';
import { assignmentOf, definedName, isFunction, isName, isStatement, isSubscript } from './syntax/nodes';
import type { Node } from './syntax/tree';
import { isConstant, isString, keyText } from './syntax/values';
import { surplus } from './words';

/** The name of the nearest named function around a node. */
export function ownerName(node: Node): string | undefined {
  return node.ancestors().filter(isFunction).map(definedName).find(Boolean);
}

/** A name, or a string that is used as a key. */
export function isReference(node: Node): boolean {
  return isName(node) || (isString(node) && node.parent !== undefined && isSubscript(node.parent));
}

/** The statements on the patched lines of the hunks that touch `statement`. */
export function replacementOf(file: ChangedFile, statement: Node): Node[] {
  const hunks = file.hunks.filter((hunk) => hunk.from < statement.endLine && hunk.to >= statement.line);
  const overlaps = (node: Node): boolean =>
    hunks.some((hunk) => node.endLine > hunk.afterFrom && node.line <= hunk.afterTo);
  const isSimple = (node: Node): boolean =>
    !node.child('body', 'consequence') || file.after.changedLines.has(node.line);
  return (file.after.tree?.nodes ?? []).filter((node) => isStatement(node) && overlaps(node) && isSimple(node));
}

/** The names and keys that the patch brings into the statement's function, leaving out logging and mere constants. */
export function freshReferences(file: ChangedFile, statement: Node): Node[] {
  const edits = file.edits.filter(
    ({ before, after }) => ownerName(before ?? after ?? statement) === ownerName(statement),
  );
  const fresh = edits.flatMap(({ after }) => after ?? []);
  const constants = fresh.flatMap((node) => {
    const assignment = assignmentOf(node);
    return assignment && isName(assignment.target) && isConstant(assignment.value) ? [assignment.target.text] : [];
  });
  const isIdle = (node: Node): boolean => (isConstant(node) ? !isReference(node) : isLog(node) && !isLog(statement));
  const references = (nodes: Node[]): Node[] =>
    nodes.flatMap((node) => (isIdle(node) ? [] : node.walk(isIdle))).filter(isReference);
  const old = references(edits.flatMap(({ before }) => before ?? []));
  return surplus(references(fresh), old, keyText).filter((node) => !constants.includes(node.text));
}

/** A statement that is written twice: dropping one of the two may be the mend. */
export function hasTwin(statement: Node): boolean {
  return statement.parent?.children.some((other) => other !== statement && other.shape === statement.shape) ?? false;
}
