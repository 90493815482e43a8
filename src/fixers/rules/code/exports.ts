import { isKind } from '../../../languages';
import { childrenOf, descendantsOf, field } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { oncePer } from '../../../system/remember';
import { hasKeyword, readAssignment, readEntry } from './syntax';

/** A name that a script exports, or a key of an object. One that the code computes has no name. */
export interface Exported {
  readonly name?: string;
  readonly value?: SyntaxNode;
  /** It is passed on from another module. */
  readonly isPassedOn?: boolean;
}

/** What a script exports by `export` or by assignment. A `module.exports` that is no object literal has no name. */
export const exportsIn = oncePer((root: SyntaxNode): Exported[] => [
  ...statedExports(root),
  ...descendantsOf(root, 'assignment_expression').flatMap(assignedExports),
]);

export const statedExports = (root: SyntaxNode): Exported[] =>
  descendantsOf(root, 'export_statement').flatMap(readStatement);

function readStatement(statement: SyntaxNode): Exported[] {
  const declaration = field(statement, 'declaration');
  if (hasKeyword(statement, 'default')) return [{ name: 'default', value: declaration ?? field(statement, 'value') }];
  if (!declaration)
    return descendantsOf(statement, 'export_specifier').map((item) => ({
      name: (field(item, 'alias') ?? field(item, 'name'))?.text,
      value: field(item, 'name'),
      isPassedOn: field(statement, 'source') !== undefined,
    }));
  return (isKind(declaration, 'declaration') ? childrenOf(declaration) : [declaration])
    .flatMap((item) =>
      descendantsOf(field(item, 'name'), 'identifier', 'type_identifier', 'shorthand_property_identifier_pattern'),
    )
    .map((value) => ({ name: value.text, value }));
}

function assignedExports(assignment: SyntaxNode): Exported[] {
  const { target, value } = readAssignment(assignment);
  if (target?.text === 'module.exports') return value?.type === 'object' ? keysOfObject(value) : [{ value }];
  const name = /^(?:module\.)?exports\.([\p{L}\p{N}_$]+)$/u.exec(target?.text ?? '')?.[1];
  return name === undefined ? [] : [{ name, value }];
}

export function keysOfObject(object: SyntaxNode): Exported[] {
  return childrenOf(object)
    .map(readEntry)
    .map(({ key, name, value }) => {
      const isComputed = key.type === 'spread_element' || key.type === 'computed_property_name';
      return { name: isComputed ? undefined : (name ?? key.text), value: value ?? key };
    });
}

/** What is last assigned to `module.exports`. */
export function wholeExport(root: SyntaxNode): SyntaxNode | undefined {
  const assignments = descendantsOf(root, 'assignment_expression');
  const last = assignments.findLast((node) => field(node, 'left')?.text === 'module.exports');
  return field(last, 'right');
}
