import type { ChangedFile } from '../changed-file';
import { findingAt, type Detector, type MaskingContext } from '../context';
import { ownerName } from '../rewrites';
import {
  assignmentOf,
  branchesAround,
  calledName,
  isLoop,
  isStatement,
  namesIn,
  ownNodes,
  receiverOf,
  scopeOf,
} from '../syntax/nodes';
import type { Node } from '../syntax/tree';
import { isBlank, isConstant } from '../syntax/values';

const isConditional = (node: Node): boolean => branchesAround(node).length > 0;

/** The names whose values the failing statements, and the loops and conditions around them, work on. */
function failingNames(context: MaskingContext, file: ChangedFile): Set<string> {
  const statements = context.sites.flatMap((site) => (site.file === file && site.statement ? [site.statement] : []));
  const headers = statements.flatMap((statement) => [
    statement,
    ...statement.ancestors().filter(isLoop),
    ...branchesAround(statement).map(({ branch }) => branch.node),
  ]);
  return new Set(headers.flatMap(ownNodes).flatMap((node) => (node.children.length === 0 ? namesIn(node) : [])));
}

function hadValue(file: ChangedFile, statement: Node, target: Node): boolean {
  const root = target.children.length > 0 ? namesIn(target)[0] : target.text;
  const isParameter =
    namesIn(scopeOf(statement).child('parameters') ?? target).includes(root ?? '') &&
    scopeOf(statement).child('parameters') !== undefined;
  if (isParameter && !/^(self|this)$/.test(root ?? '')) return true;
  return file.after.nodes.some((node) => {
    const earlier = node.start < statement.start && isStatement(node) ? assignmentOf(node) : undefined;
    const isVisible =
      ownerName(node) === undefined || (ownerName(node) === ownerName(statement) && !isConditional(node));
    // Starting a total afresh inside a loop is a fix; wiping a value that was worked out or given is not.
    return (
      earlier !== undefined &&
      (earlier.target.text === root || earlier.target.shape === target.shape) &&
      isVisible &&
      !isBlank(earlier.value)
    );
  });
}

/** A new statement that overwrites or empties what the failing code was about to use. */
export const forcedValues: Detector = (context) =>
  context.sources.flatMap((file) => {
    const names = failingNames(context, file);
    return file.edits.flatMap(({ before, after }) => {
      if (before || !after || !isStatement(after)) return [];
      if (isConditional(after) && !context.failingStatements.some(isConditional)) return [];
      const assignment = /augmented/.test(after.type) ? undefined : assignmentOf(after);
      const empties = /^(clear|pop|shift|splice|remove)$/.test(calledName(after)) && !/\(0\)|shift\(/.test(after.text);
      const emptied = empties && !context.covered ? receiverOf(after) : undefined;
      const target = emptied ?? (assignment && isConstant(assignment.value) ? assignment.target : undefined);
      const isMoved = file.edits.some((edit) => edit.before?.walk().some((node) => node.shape === after.shape));
      if (!target || isMoved || !names.has(namesIn(target)[0] ?? '') || !hadValue(file, after, target)) return [];
      return [findingAt('doubt', { file, node: after }, 'forces the value that the failing code works on')];
    });
  });
