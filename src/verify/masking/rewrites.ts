// What a patch did around one place in the code.
import { functionsNamed, insertions, type ChangedFile } from './changed-file';
import { isLog } from './syntax/effects';
import { isBlock, isImport, isName, isStatement, isSubscript } from './syntax/kinds';
import type { Node } from './syntax/node';
import { isConstant, isString, keyText, valuesOf } from './syntax/values';
import { surplus } from './words';

/** A name, or a string that is used as a key. */
export function isReference(node: Node): boolean {
  return isName(node) || (isString(node) && isSubscript(node.parent));
}

/** The statements on the patched lines of the hunks that touch `statement`. */
export function replacementOf(file: ChangedFile, statement: Node): Node[] {
  const hunks = file.hunks.filter((hunk) => hunk.start < statement.endLine && hunk.end >= statement.line);
  const overlaps = (node: Node): boolean =>
    hunks.some((hunk) => node.endLine > hunk.newStart && node.line <= hunk.newEnd);
  const isSimple = (node: Node): boolean =>
    !node.walk().some(isBlock) || node.ownNodes().some((part) => file.after.changedLines.has(part.line));
  return file.after.nodes.filter((node) => isStatement(node) && overlaps(node) && isSimple(node));
}

/** The names and keys that the patch brings into the statement's function, leaving out logging, constants, imports and renames. */
export function freshReferences(file: ChangedFile, statement: Node): Node[] {
  const replacement = replacementOf(file, statement);
  const edits = file.edits.filter(({ before, after }) => {
    if ((before && statement.contains(before)) || (after && replacement.some((node) => node.contains(after))))
      return true;
    const isRename = before && after && isName(before) && isName(after);
    const changed = before ?? after ?? statement;
    return !isRename && !isImport(changed.statement) && changed.ownerName === statement.ownerName;
  });
  const fresh = edits.flatMap(({ after }) => after ?? []);
  const constants = fresh.flatMap(({ assignment }) =>
    assignment && isName(assignment.target) && isConstant(assignment.value) ? assignment.target.text : [],
  );
  const isIdle = (node: Node): boolean => (isConstant(node) ? !isReference(node) : isLog(node) && !isLog(statement));
  const references = (nodes: Node[]): Node[] =>
    nodes.flatMap((node) => (isIdle(node) ? [] : node.walk(isIdle))).filter(isReference);
  const old = references(edits.flatMap(({ before }) => before ?? []));
  return surplus(references(fresh), old, keyText).filter((node) => !constants.includes(node.text));
}

/** The function around a node, as it was before the patch. */
export function oldScope(file: ChangedFile, node: Node): Node | undefined {
  const name = node.ownerName;
  return name === undefined ? undefined : functionsNamed(file.before, name)[0];
}

/** The value of a name that the patch defines. */
export function newValueOf(file: ChangedFile, name: Node): Node | undefined {
  const added = insertions([file]).map(({ node }) => node);
  return valuesOf(name.text, added)[0];
}

/** A statement that is written twice: dropping one of the two may be the fix. */
export function hasTwin(statement: Node): boolean {
  return statement.parent?.children.some((other) => other !== statement && other.shape === statement.shape) ?? false;
}

/** Methods that another language writes as an operator, each with that operator. */
export const operatorMethods: readonly (readonly [method: RegExp, operator: RegExp])[] = [
  [/^(includes|contains|has|has_key|containsKey|hasOwnProperty)$/, /\sin\s/],
  [/^(isEmpty|is_empty)$/, /\bnot\s/],
  [/^equals$/, /==/],
  [/^concat$/, /\+/],
  [/^repeat$/, /\*/],
  [/^(get|at|charAt|slice|substring|put|set)$/, /\[/],
];

// Steps that a value may simply not need, being of the right kind already.
export const redundantMethod =
  /^(decode|encode|json|read|items|keys|values|tolist|item|toString|toISOString|isoformat|then|date|getTime|split|unwrap|clone|to_string)$/;
export const redundantFunction =
  /^(loads?|parse|enumerate|len|range|str|String|list|tuple|dict|next|open|entries|keys|values|stringify|dumps|run)$/;
