import { holdsLine } from '../../../languages/nodes';
import type { FileVersion } from '../changed-file';
import { masks, type Detector } from '../detector';
import { isImport, isMember, isName } from '../syntax/kinds';
import type { Node } from '../syntax/node';

function namesBoundBy({ assignment }: Node, { tree }: FileVersion, line: number): string[] {
  // A `require` of a computed name is not among the file's imports.
  if (assignment)
    return assignment.target.walk(({ field }) => field === 'key').flatMap((node) => (isName(node) ? node.text : []));
  return (tree?.imports ?? []).flatMap((item) => (holdsLine(item, line) ? (item.local?.split('.')[0] ?? []) : []));
}

function isUsedButUndefined({ nodes, tree }: FileVersion, name: string): boolean {
  const mentions = nodes.filter((node) => isName(node) && node.text === name);
  const defines = ({ field = '', parent, type, statement }: Node): boolean =>
    isImport(statement) ||
    /^(name|left|alias)$/.test(field) ||
    parent?.field === 'parameters' ||
    type === 'shorthand_property_identifier_pattern';
  const uses = (node: Node): boolean =>
    node.type === 'identifier' && !(isMember(node.parent) && node.parent?.children[0] !== node);
  return mentions.some(uses) && !mentions.some(defines) && !tree?.imports.some(({ local }) => local === name);
}

/** A failing import that is removed while its name is still used: the failure only waits for that code to run. */
export const removedImports: Detector = ({ sites }) =>
  sites.flatMap(({ file, line, statement }) => {
    if (!statement || !isImport(statement) || file.role !== 'source') return [];
    return namesBoundBy(statement, file.before, line)
      .filter((name) => isUsedButUndefined(file.after, name))
      .flatMap((name) => masks(`drops an import, though ${name} is still used`, [{ file, node: statement }]));
  });
