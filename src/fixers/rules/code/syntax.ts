import { classTypes, functionTypes, isKind, nodeTypes } from '../../../languages';
import { ancestorOf, childrenOf, descendantsOf, field, holdsLine, spanOf, type Span } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { codeOf, type Code } from './trees';

export const identifierPattern = /^[\p{L}_$][\p{L}\p{N}_$]*$/u;

export const functionAround = (node: SyntaxNode): SyntaxNode | undefined => ancestorOf(node, functionTypes);

export const hasKeyword = (node: SyntaxNode, word: string): boolean =>
  node.children.some((child) => child?.type === word);

export const isAsync = (node: SyntaxNode): boolean => hasKeyword(node, 'async');

/** Whether `await` may stand at a node: in an async function, or at the top of an ES module. */
export function canAwait(node: SyntaxNode): boolean {
  const holder = functionAround(node);
  if (holder) return isAsync(holder);
  const { isPython, file, root } = codeOf(node);
  const isImportOrExport = (each: SyntaxNode): boolean => isKind(each, 'import') || each.type === 'export_statement';
  return !isPython && (/\.m[jt]s$/.test(file.path) || childrenOf(root).some(isImportOrExport));
}

export function holds(outer: SyntaxNode | null | undefined, inner: SyntaxNode): boolean {
  return outer?.tree === inner.tree && outer.startIndex <= inner.startIndex && inner.endIndex <= outer.endIndex;
}

/** The nodes of a function's own body, without those of the functions inside it. */
export function ownNodes(holder: SyntaxNode, ...types: string[]): SyntaxNode[] {
  return descendantsOf(holder, ...types).filter((node) => node.isNamed && functionAround(node)?.id === holder.id);
}

export const isGenerator = (definition: SyntaxNode): boolean => ownNodes(definition, ...nodeTypes('yield')).length > 0;

/** The class of which a function is a method. */
export function classOfMethod(method: SyntaxNode): SyntaxNode | undefined {
  const isWrapped = /^(?:decorated_definition|(?:public_)?field_definition)$/.test(method.parent?.type ?? '');
  const holder = (isWrapped ? method.parent : method)?.parent?.parent;
  return holder && classTypes.includes(holder.type) ? holder : undefined;
}

/** The method whose `self` or `this` a node sees. */
export function methodAround(node: SyntaxNode): SyntaxNode | undefined {
  let method = functionAround(node);
  while (method && !classOfMethod(method) && (codeOf(node).isPython || method.type === 'arrow_function'))
    method = functionAround(method);
  return method && classOfMethod(method) && holds(field(method, 'body'), node) ? method : undefined;
}

/** Whether Python passes a function its object or its class. */
export const takesSelf = (definition: SyntaxNode): boolean =>
  codeOf(definition).isPython && !!classOfMethod(definition) && !decoratorsOf(definition).includes('staticmethod');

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

/** The name by which a function is called: a constructor goes by that of its class. */
export function calledName(definition: SyntaxNode): string {
  const own = definedName(definition) ?? '';
  const owner = /^(?:__init__|constructor)$/.test(own) ? classOfMethod(definition) : undefined;
  return owner ? (definedName(owner) ?? '') : own;
}

/** `total` in `cart.total`. */
export function lastName(node: SyntaxNode | undefined): string {
  return (field(node, 'attribute') ?? field(node, 'property') ?? node)?.text ?? '';
}

/** The text of a string literal that has no escape and no substitution. */
export function plainText(node: SyntaxNode | undefined): string | undefined {
  if (!isKind(node, 'string')) return undefined;
  const parts = childrenOf(node).filter(({ type }) => type !== 'string_start' && type !== 'string_end');
  const isPlain = parts.every(({ type }) => type === 'string_content' || type === 'string_fragment');
  return isPlain ? parts.map(({ text }) => text).join('') : undefined;
}

/** The node that holds a name's letters: a string's content, or the name itself. */
export function lettersOf(node: SyntaxNode): SyntaxNode {
  return descendantsOf(node, 'string_content', 'string_fragment')[0] ?? node;
}

/** An entry of a dictionary or an object. A computed key has no `name`, and a getter no `value`. */
export function readEntry(entry: SyntaxNode): { key: SyntaxNode; name?: string; value?: SyntaxNode } {
  const key = field(entry, 'key') ?? field(entry, 'name') ?? entry;
  const name = key.type.endsWith('property_identifier') ? key.text : plainText(key);
  const isGetter = entry.type === 'method_definition' && /^[gs]et\s/.test(entry.text);
  return { key, name, value: isGetter ? undefined : (field(entry, 'value') ?? entry) };
}

/** The sides of `a = b` or `const a = b`. Other nodes have none, and neither has `a += b`. */
export function readAssignment(node: SyntaxNode | null | undefined): { target?: SyntaxNode; value?: SyntaxNode } {
  if (!isKind(node, 'assignment') || !isKind(node, 'variable')) return {};
  return { target: field(node, 'left') ?? field(node, 'name'), value: field(node, 'right') ?? field(node, 'value') };
}

export const isAssigned = (node: SyntaxNode): boolean => readAssignment(node.parent).target?.id === node.id;

export function statementOf(node: SyntaxNode): SyntaxNode {
  let statement = node;
  while (statement.parent && !isKind(statement.parent, 'block')) statement = statement.parent;
  return statement;
}

/** Whether the result of an expression is not used. */
export const isWholeStatement = (node: SyntaxNode | undefined): boolean =>
  node?.parent?.type === 'expression_statement';

/** The statement, or the part of one that runs by itself: an `elif`, or a statement under a `case` or an `else` with no braces. */
function stepOf(node: SyntaxNode): SyntaxNode {
  const statement = statementOf(node);
  let step = node;
  const runsAlone = (part: SyntaxNode): boolean =>
    isKind(part, 'declaration') || /_statement$|^elif_clause$/.test(part.type);
  while (step.parent && step.id !== statement.id && !runsAlone(step)) step = step.parent;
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
export function standsAlone({ parent }: SyntaxNode): boolean {
  const isOperation = /^(?:(?:binary|comparison|unary)_(?:operator|expression)|await)$/.test(parent?.type ?? '');
  return !isOperation && !isKind(parent, 'member', 'subscript', 'call');
}

/** The result of a call is often named and then left unread on purpose. */
export const mayDiscard = (assignment: SyntaxNode): boolean => isKind(field(assignment, 'right'), 'call', 'await');
