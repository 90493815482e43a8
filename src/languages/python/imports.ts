import type { ImportedName, ImportStatement } from '../imports';
import { ancestorOf, childrenOf, descendantsOf, field, rangeOf, spanOf } from '../nodes';
import type { SyntaxNode } from '../syntax';

export function readPythonImports(root: SyntaxNode): ImportStatement[] {
  return descendantsOf(root, 'import_statement', 'import_from_statement').flatMap(readStatement);
}

function readStatement(node: SyntaxNode): ImportStatement[] {
  const isTopLevel = node.parent?.type === 'module';
  const place = { ...rangeOf(node), lines: spanOf(node), isTopLevel, isForTypes: isForTypes(node) };
  const sourceAt = (name: SyntaxNode): ImportStatement['source'] => ({ ...rangeOf(name), text: name.text });
  const from = field(node, 'module_name');
  const items = childrenOf(node).filter((item) => item.id !== from?.id && item.type !== 'line_continuation');
  if (from) return [{ ...place, kind: 'from', source: sourceAt(from), names: items.map(readName) }];
  return items.map((item) => ({
    ...place,
    kind: 'module',
    source: sourceAt(field(item, 'name') ?? item),
    names: [{ ...readName(item), imported: '*' }],
  }));
}

function readName(item: SyntaxNode): ImportedName {
  const imported = (field(item, 'name') ?? item).text;
  const alias = field(item, 'alias')?.text;
  return { ...rangeOf(item), imported, alias, local: alias ?? imported.split('.')[0] ?? imported };
}

function isForTypes(node: SyntaxNode): boolean {
  const block = ancestorOf(node, ['block']);
  if (!block) return false;
  return /^(?!not\b).*TYPE_CHECKING$/.test(field(block.parent, 'condition')?.text ?? '') || isForTypes(block);
}
