import type { SyntaxNode } from './syntax';

/** Lines from 1, both ends included. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Offsets into a file's text. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

export function rangeOf(node: SyntaxNode): Range {
  return { start: node.startIndex, end: node.endIndex };
}

export function holdsRange(outer: Range, inner: Range): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

export function spanOf(node: SyntaxNode): Span {
  const { row, column } = node.endPosition;
  const start = node.startPosition.row + 1;
  return { start, end: Math.max(start, column === 0 ? row : row + 1) };
}

export function holdsLine(span: Span, line: number): boolean {
  return span.start <= line && line <= span.end;
}

/** Java and Rust have `line_comment` and `block_comment`. */
export const isCommentNode = ({ type }: { readonly type: string }): boolean => type.endsWith('comment');

export function childrenOf(node: SyntaxNode | null | undefined): SyntaxNode[] {
  return (node?.namedChildren ?? []).filter((child) => child !== null).filter((child) => !isCommentNode(child));
}

export function descendantsOf(node: SyntaxNode | null | undefined, ...types: string[]): SyntaxNode[] {
  return (node?.descendantsOfType(types) ?? []).filter((child) => child !== null);
}

export function field(node: SyntaxNode | null | undefined, name: string): SyntaxNode | undefined {
  return node?.childForFieldName(name) ?? undefined;
}

/** Whether `node` is its parent's field of that name. */
export function isField(node: SyntaxNode, name: string): boolean {
  return field(node.parent, name)?.id === node.id;
}

/** The nearest node above `node` of one of the types. */
export function ancestorOf(node: SyntaxNode, types: readonly string[]): SyntaxNode | undefined {
  let above = node.parent;
  while (above && !types.includes(above.type)) above = above.parent;
  return above ?? undefined;
}

/** What stands between a string's quotes, as written. */
export function unquote(node: { readonly text: string } | undefined): string {
  const text = node?.text ?? '';
  const [opening = '', quote = ''] = /^[a-zA-Z]{0,2}("""|'''|["'`])/.exec(text) ?? [];
  return text.slice(opening.length, text.length - quote.length);
}
