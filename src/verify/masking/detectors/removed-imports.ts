import { lost } from '../changed-file';
import { masks, type Detector } from '../context';
import type { Node } from '../syntax/node';
import { isImport, isMember, isName } from '../syntax/kinds';

function isInImport(node: Node): boolean {
  return isName(node) && isImport(node.statement);
}

/** Whether an imported name is the one that the import makes available, not part of the module's path. */
function isBound(name: Node): boolean {
  const isRenamed = name.ancestors().some((node) => node.child('alias') !== undefined && node.child('alias') !== name);
  return (
    !isRenamed &&
    !name.ancestors().some((node) => node.field === 'module_name' || node.field === 'value') &&
    name.text !== 'require'
  );
}

/** A failing import that is removed while its name is still used: the failure only waits for that code to run. */
export const removedImports: Detector = (context) =>
  context.sources.flatMap((file) =>
    lost([file], (node) => isInImport(node) && isBound(node) && node.text).flatMap(({ node }) => {
      const mentions = file.after.nodes.filter((other) => isName(other) && other.text === node.text);
      const isDefined = mentions.some(
        (other) =>
          isInImport(other) ||
          /^(name|left|alias)$/.test(other.field ?? '') ||
          other.parent?.field === 'parameters' ||
          other.type === 'shorthand_property_identifier_pattern',
      );
      const isUsed = mentions.some(
        (other) =>
          other.parent &&
          !(isMember(other.parent) && other.parent.children[0] !== other) &&
          other.type === 'identifier',
      );
      const failed = context.sites.some((site) => site.statement?.contains(node));
      const seen = `drops an import, though ${node.text} is still used`;
      return failed && isUsed && !isDefined ? masks(seen, [{ file, node: node.statement }]) : [];
    }),
  );
