import { insertions, type ChangedFile, type NodeInFile } from '../changed-file';
import { doubts, type Detector, type MaskingContext } from '../detector';
import { branchesAround } from '../syntax/conditions';
import type { Node } from '../syntax/node';
import { isLoop, isName, isStatement, parameterNamesOf, plainAssignmentOf } from '../syntax/kinds';
import { isBlank, isConstant } from '../syntax/values';

const isConditional = (node: Node): boolean => branchesAround(node).length > 0;

/** The names whose values the failing statements, and the loops and conditions around them, work on. */
function failingNames(context: MaskingContext, file: ChangedFile): Set<string> {
  const statements = context.sites.flatMap((site) => (site.file === file && site.statement ? [site.statement] : []));
  const headers = statements.flatMap((statement) => [
    statement,
    ...statement.ancestors().filter(isLoop),
    ...branchesAround(statement).map(({ node }) => node),
  ]);
  return new Set(
    headers
      .flatMap((each) => each.ownNodes())
      .filter(isName)
      .map(({ text }) => text),
  );
}

function hadValue(file: ChangedFile, statement: Node, target: Node): boolean {
  const root = target.children.length > 0 ? target.names()[0] : target.text;
  if (parameterNamesOf(statement.scope).includes(root ?? '') && !/^(self|this)$/.test(root ?? '')) return true;
  return file.after.nodes.some((node) => {
    const earlier = node.start < statement.start && isStatement(node) ? node.assignment : undefined;
    const isVisible = node.ownerName === undefined || (node.ownerName === statement.ownerName && !isConditional(node));
    // Starting a total afresh inside a loop is a fix; wiping a value that was worked out or given is not.
    return (
      earlier !== undefined &&
      (earlier.target.text === root || earlier.target.shape === target.shape) &&
      isVisible &&
      !isBlank(earlier.value)
    );
  });
}

function forcesValue(context: MaskingContext, { file, node }: NodeInFile): boolean {
  if (!isStatement(node) || (isConditional(node) && !context.failingStatements.some(isConditional))) return false;
  const assignment = plainAssignmentOf(node);
  const empties = /^(clear|pop|shift|splice|remove)$/.test(node.calledName) && !/\(0\)|shift\(/.test(node.text);
  const emptied = empties && !context.covered ? node.receiver : undefined;
  const target = emptied ?? (assignment && isConstant(assignment.value) ? assignment.target : undefined);
  if (!target || file.edits.some(({ before }) => before?.containsCopyOf(node))) return false;
  return failingNames(context, file).has(target.names()[0] ?? '') && hadValue(file, node, target);
}

/** A new statement that overwrites or empties what the failing code was about to use. */
export const forcedValues: Detector = (context) => {
  const forced = insertions(context.sources).filter((place) => forcesValue(context, place));
  return doubts('forces the value that the failing code works on', forced);
};
