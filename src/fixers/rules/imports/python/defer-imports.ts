import type { SourceFile } from '../../../../context/code/codebase';
import { nodeTypes } from '../../../../languages';
import { childrenOf, descendantsOf, field, holdsRange, type Range } from '../../../../languages/nodes';
import { withSyntaxTree, type SyntaxNode } from '../../../../languages/syntax';
import { insert, lineStart } from '../../edits';
import type { Replacement } from '../../rule';
import { importText, type ImportOrigin } from './writing';

const isDocstring = (node: SyntaxNode): boolean =>
  node.type === 'expression_statement' && childrenOf(node)[0]?.type === 'string';

interface FunctionBody extends Range {
  readonly name: string;
  /** Where an import goes: at its first statement after the docstring. Undefined for a function on one line. */
  readonly opening?: { readonly at: number; readonly indent: string };
}

/** The bodies of a file's functions, each before those that it holds. */
async function functionBodies(file: SourceFile): Promise<FunctionBody[]> {
  const read = (node: SyntaxNode): FunctionBody[] => {
    const body = field(node, 'body');
    const first = childrenOf(body).find((statement, index) => index > 0 || !isDocstring(statement));
    if (!body || !first) return [];
    let top = first;
    const isOwnComment = (other: SyntaxNode | null): other is SyntaxNode =>
      other?.type === 'comment' && other.startPosition.column === first.startPosition.column;
    while (isOwnComment(top.previousSibling)) top = top.previousSibling;
    const at = lineStart(file.text, top.startIndex);
    const indent = file.text.slice(at, top.startIndex);
    const opening = indent.trim() === '' ? { at, indent } : undefined;
    return [{ start: body.startIndex, end: body.endIndex, name: field(node, 'name')?.text ?? '', opening }];
  };
  return (
    (await withSyntaxTree(file.path, file.text, (root) =>
      descendantsOf(root, ...nodeTypes('function')).flatMap(read),
    )) ?? []
  );
}

/** Puts each import in the outermost functions that hold its uses. Undefined when a use lies in none. */
export async function deferImports(
  file: SourceFile,
  wanted: readonly { readonly origin: ImportOrigin; readonly uses: readonly Range[] }[],
): Promise<{ functions: string[]; replacements: Replacement[] } | undefined> {
  const bodies = await functionBodies(file);
  const lines = new Map<FunctionBody, Set<string>>();
  for (const { origin, uses } of wanted) {
    for (const use of uses) {
      const body = bodies.find((other) => holdsRange(other, use));
      if (!body?.opening) return undefined;
      lines.set(body, (lines.get(body) ?? new Set<string>()).add(`${body.opening.indent}${importText(origin)}\n`));
    }
  }
  return {
    functions: [...lines.keys()].map(({ name }) => name),
    replacements: [...lines].map(([{ opening }, texts]) => insert(opening?.at ?? 0, `${[...texts].join('')}\n`)),
  };
}
