import { languageOf } from '../../../languages';
import { importsIn, type Import } from '../../../languages/imports';
import { isCommentNode, unquote } from '../../../languages/nodes';
import { withSyntaxTree, type Grammar, type SyntaxNode } from '../../../languages/syntax';
import { remember } from '../../../system/remember';
import { isQuoted } from './kinds';
import { Node } from './node';

/** Gives equal code equal numbers. Trees can be compared only if they were read with the same table. */
export type ShapeTable = Map<string, number>;

export interface Tree {
  readonly grammar: Grammar;
  readonly root: Node;
  /** Every named node, in source order. */
  readonly nodes: readonly Node[];
  readonly imports: readonly Import[];
  readonly hasError: boolean;
}

// Deeper code is left to the text checks, so that every walk may recurse.
const maxDepth = 500;
const wrappers = new Set(['parenthesized_expression', 'expression_statement', 'expression_list', 'literal_element']);
const quoteParts = /^(string_start|string_end|escape_sequence|escape_interpolation|string_fragment|\w*_content)$/;

/** Undefined for a file with no grammar, or one too large or too deeply nested. */
export function readTree(path: string, text: string, shapes: ShapeTable): Promise<Tree | undefined> {
  return withSyntaxTree(path, text, (original, grammar) => {
    const [root, language] = [copyNodes(original, text, shapes), languageOf(path)];
    const imports =
      language?.importsOf?.(original) ?? language?.importStatementsOf?.(original).flatMap(importsIn) ?? [];
    return root && { grammar, root, nodes: root.walk(), imports, hasError: original.hasError };
  });
}

function copyNodes(original: SyntaxNode, source: string, shapes: ShapeTable): Node | undefined {
  const cursor = original.walk();
  const tokenLists = new Map<string, readonly string[]>();
  let tooDeep = false;

  function copy(depth: number): Node {
    const { nodeType, currentFieldName, startIndex, endIndex, startPosition, endPosition } = cursor;
    const field = currentFieldName ?? undefined;
    const node = new Node(nodeType, field, source, startIndex, endIndex, startPosition.row + 1, endPosition.row + 1);
    tooDeep ||= depth > maxDepth;
    if (!tooDeep && cursor.gotoFirstChild()) {
      const children: Node[] = [];
      const tokens: string[] = [];
      do {
        if (cursor.nodeIsNamed) adopt(node, copy(depth + 1), children);
        else if (!/^[,;\s]*$/.test(cursor.nodeType)) tokens.push(cursor.nodeType);
      } while (cursor.gotoNextSibling());
      cursor.gotoParent();
      node.children = children.slice();
      node.tokens = remember(tokenLists, tokens.join('\n'), () => tokens);
    }
    let content = node.tokens.join(' ');
    if (isQuoted(node)) content = unquote(node);
    else if (node.children.length === 0 && node.tokens.length === 0) content = node.text;
    const key = `${node.type} ${node.children.map((child) => child.shape).join()} ${content}`;
    node.shape = remember(shapes, key, () => shapes.size);
    return node;
  }

  function adopt(parent: Node, child: Node, children: Node[]): void {
    if (isCommentNode(child) || quoteParts.test(child.type) || child.type === 'line_continuation') return;
    const hoisted = child.type === 'statement_list' || (wrappers.has(child.type) && child.children.length === 1);
    for (const node of hoisted ? child.children : [child]) {
      if (hoisted) node.field = child.field;
      node.parent = parent;
      children.push(node);
    }
  }

  try {
    const root = copy(0);
    return tooDeep ? undefined : root;
  } finally {
    cursor.delete();
  }
}
