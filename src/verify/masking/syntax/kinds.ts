// Questions about syntax that have one answer in all our grammars.
import { isKind, nodeTypes } from '../../../languages';
import type { NodeKind } from '../../../languages/support';
import type { Assignment, Node } from './node';

function kindTest(...kinds: NodeKind[]): (node: Node | undefined) => boolean {
  const types = new Set(nodeTypes(...kinds));
  return (node) => types.has(node?.type ?? '');
}

export const isFunction = kindTest('function', 'lambda');
export const isClass = kindTest('class');
export const isType = kindTest('class', 'type');
export const isBlock = kindTest('block');
export const isCall = kindTest('call');
export const isLoop = kindTest('loop');
export const isReturn = kindTest('return');
export const isJump = kindTest('return', 'jump');
export const isName = kindTest('name');
export const isMember = kindTest('member');
export const isSubscript = kindTest('subscript');
export const isSequence = kindTest('sequence');
export const isMapping = kindTest('mapping');
export const isAssignment = kindTest('assignment');
export const isDeclaration = kindTest('declaration');
export const isQuoted = kindTest('string');
export const isCatch = kindTest('catch');
export const isAwait = kindTest('await');

/** A loop, or the `for` part of a comprehension or of a loop in Go. */
export const isLoopHeader = kindTest('loop', 'loopClause');
export const isLoopExit = (node: Node): boolean => isJump(node) && !node.type.startsWith('continue');

export function isStatement(node: Node): boolean {
  const { parent } = node;
  if (!parent || isBlock(node)) return false;
  if (isBlock(parent)) return true;
  if (parent.type === 'else_clause') return true;
  const holdsStatements = parent.type === 'if_statement' || isLoop(parent) || parent.type.startsWith('switch_');
  return holdsStatements && (node.field === 'consequence' || node.field === 'body');
}

/** The statements of a body, with or without braces. */
export function statementsIn(body: Node | undefined): readonly Node[] {
  if (!body) return [];
  if (body.type === 'else_clause') return body.children.flatMap(statementsIn);
  return isBlock(body) ? body.children : [body];
}

export function statementsAfter(statement: Node): Node[] {
  const siblings = statement.parent && isBlock(statement.parent) ? statement.parent.children : [];
  return siblings.slice(siblings.indexOf(statement) + 1);
}

/** What a `return` gives, or any other node itself. */
export function resultOf(node: Node): Node | undefined {
  return isReturn(node) ? node.children[0] : node;
}

/** An assignment that does not build on the old value, as `+=` does. */
export function plainAssignmentOf(node: Node): Assignment | undefined {
  return node.type.startsWith('augmented') ? undefined : node.assignment;
}

/** That, or a value that is given a name as an entry, a keyword argument or a parameter's default. */
export function namedValueOf(node: Node): Assignment | undefined {
  if (!/^(pair|keyword_argument|(typed_)?default_parameter|assignment_pattern)$/.test(node.type))
    return plainAssignmentOf(node);
  const [target, value] = [node.children[0], node.children.at(-1)];
  return target && value && { target, value };
}

/** All the names in a function's list of parameters. */
export function parameterNamesOf(definition: Node): string[] {
  const list = definition.child('parameters', 'parameter');
  return list ? list.names() : [];
}

/** An import statement, or a declaration that only requires a module. */
export function isImport(node: Node): boolean {
  if (isKind(node, 'import')) return true;
  let value = isDeclaration(node) ? node.assignment?.value : undefined;
  while (value && (isMember(value) || isAwait(value))) value = value.children[0];
  return value !== undefined && /^(require|import)$/.test(value.callee);
}

export const isDefinition = (node: Node): boolean => isImport(node) || isFunction(node) || isClass(node);

/** What a `for` loop goes through. */
export function isLoopedOver(node: Node): boolean {
  return node.field === 'right' && isLoopHeader(node.parent);
}

/** Whether `node` is, or lies in, the `i` of `a[i]`. */
export function isInIndex(node: Node): boolean {
  return [node, ...node.ancestors()].some(({ field }) => field === 'subscript' || field === 'index');
}
