import { callTypes, classTypes, functionTypes } from '../../../languages';
import { ancestorOf, childrenOf, descendantsOf, field, holdsLine, spanOf, type Span } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import type { Code } from './trees';

export { callTypes, classTypes, functionTypes };
export const identifierPattern = /^[\p{L}_$][\p{L}\p{N}_$]*$/u;

export const functionAround = (node: SyntaxNode): SyntaxNode | undefined => ancestorOf(node, functionTypes);

export const hasKeyword = (node: SyntaxNode, word: string): boolean =>
  node.children.some((child) => child?.type === word);

export const isAsync = (node: SyntaxNode): boolean => hasKeyword(node, 'async');

export function holds(outer: SyntaxNode | null | undefined, inner: SyntaxNode): boolean {
  return outer?.tree === inner.tree && outer.startIndex <= inner.startIndex && inner.endIndex <= outer.endIndex;
}

/** The nodes of a function's own body, without those of the functions inside it. */
export function ownNodes(holder: SyntaxNode, ...types: string[]): SyntaxNode[] {
  return descendantsOf(holder, ...types).filter((node) => node.isNamed && functionAround(node)?.id === holder.id);
}

export const isGenerator = (definition: SyntaxNode): boolean =>
  ownNodes(definition, 'yield', 'yield_expression').length > 0;

/** The class of which a function is a method. */
export function classOfMethod(method: SyntaxNode): SyntaxNode | undefined {
  const isWrapped = /^(?:decorated_definition|(?:public_)?field_definition)$/.test(method.parent?.type ?? '');
  const holder = (isWrapped ? method.parent : method)?.parent?.parent;
  return holder && classTypes.includes(holder.type) ? holder : undefined;
}

/** Without the `@` and any arguments. */
export function decoratorsOf(definition: SyntaxNode): string[] {
  const siblings = definition.parent?.type === 'decorated_definition' ? childrenOf(definition.parent) : [];
  return siblings.filter(({ type }) => type === 'decorator').map(({ text }) => /[\w.]+/.exec(text)?.[0] ?? '');
}

/** The name of a function or class, or of what it is assigned to. */
export function definedName(node: SyntaxNode): string | undefined {
  const { parent } = node;
  const holder = ['name', 'key', 'property', 'left'].map((name) => field(parent, name)).find(Boolean);
  const name = field(node, 'name') ?? holder;
  return name && lastName(name);
}

/** `total` in `cart.total`. */
export function lastName(node: SyntaxNode | undefined): string {
  return (field(node, 'attribute') ?? field(node, 'property') ?? node)?.text ?? '';
}

/** The text of a string literal that has no escape and no substitution. */
export function plainText(node: SyntaxNode | undefined): string | undefined {
  if (node?.type !== 'string' && node?.type !== 'template_string') return undefined;
  const parts = childrenOf(node).filter(({ type }) => type !== 'string_start' && type !== 'string_end');
  const isPlain = parts.every(({ type }) => type === 'string_content' || type === 'string_fragment');
  return isPlain ? parts.map(({ text }) => text).join('') : undefined;
}

/** The node that holds a name's letters: a string's content, or the name itself. */
export function lettersOf(node: SyntaxNode): SyntaxNode {
  return descendantsOf(node, 'string_content', 'string_fragment')[0] ?? node;
}

export function statementOf(node: SyntaxNode): SyntaxNode {
  let statement = node;
  while (statement.parent && !/^(?:module|program|block|statement_block|class_body)$/.test(statement.parent.type))
    statement = statement.parent;
  return statement;
}

/** The statement, or the part of one that runs by itself: an `elif`, or a statement under a `case` or an `else` with no braces. */
function stepOf(node: SyntaxNode): SyntaxNode {
  const statement = statementOf(node);
  let step = node;
  while (
    step.parent &&
    step.id !== statement.id &&
    !/_statement$|^(?:lexical_declaration|elif_clause)$/.test(step.type)
  )
    step = step.parent;
  return step;
}

/** Its lines, up to the start of its body. */
function headOf(step: SyntaxNode): Span {
  const body = field(step, 'body') ?? field(step, 'consequence');
  return { start: spanOf(step).start, end: body ? spanOf(body).start : spanOf(step).end };
}

/** The nodes that a frame on `line` may mean, those on that very line first. A statement may be reported at any of its lines. */
export function nodesAtLine(code: Code | undefined, line: number, ...types: string[]): SyntaxNode[] {
  const reach = 30;
  const from = { row: Math.max(0, line - reach), column: 0 };
  const near = code?.root.descendantsOfType(types, from, { row: line + reach, column: 0 }) ?? [];
  const distance = (node: SyntaxNode): number => Number(!holdsLine(spanOf(node), line));
  return near
    .filter((node) => node !== null)
    .filter((node) => node.isNamed && (spanOf(node).start === line || holdsLine(headOf(stepOf(node)), line)))
    .sort((a, b) => distance(a) - distance(b));
}

/** Whether an operator's expression may stand where `node` does, with no parentheses. */
export function standsAlone(node: SyntaxNode): boolean {
  return !/^(?:attribute|member_expression|subscript(?:_expression)?|call(?:_expression)?|(?:binary|comparison|unary)_operator|(?:binary|unary)_expression|await)$/.test(
    node.parent?.type ?? '',
  );
}

/** The result of a call is often named and then left unread on purpose. */
export const mayDiscard = (assignment: SyntaxNode): boolean =>
  /^(?:call|await)$/.test(field(assignment, 'right')?.type ?? '');
