// Questions about syntax that have one answer in all our grammars.
import { nodeTypes } from '../../../languages';
import type { NodeKind } from '../../../languages/support';
import type { Node } from './tree';

function ofKind(...kinds: NodeKind[]): (node: Node) => boolean {
  const types = new Set(nodeTypes(...kinds));
  return (node) => types.has(node.type);
}

export const isFunction = ofKind('function', 'lambda');
export const isClass = ofKind('class');
export const isBlock = ofKind('block');
export const isCall = ofKind('call');
export const isLoop = ofKind('loop');
export const isReturn = ofKind('return');
export const isJump = ofKind('return', 'jump');
export const isName = ofKind('name');
export const isMember = ofKind('member');
export const isSubscript = ofKind('subscript');
export const isSequence = ofKind('sequence');
export const isMapping = ofKind('mapping');
const isAssignment = ofKind('assignment');
export const isDeclaration = ofKind('declaration');
const isImportStatement = ofKind('import');

/** A loop, or the `for` part of a comprehension or of a loop in Go. */
export const isLoopHeader = (node: Node): boolean => isLoop(node) || /^for_(in_)?clause$/.test(node.type);
export const isLoopExit = (node: Node): boolean => isJump(node) && !node.type.startsWith('continue');
export const isCatch = (node: Node): boolean => /^(except|catch)_clause$/.test(node.type);

export function isStatement(node: Node): boolean {
  const { parent } = node;
  if (!parent || isBlock(node)) return false;
  if (isBlock(parent)) return true;
  if (parent.type === 'else_clause') return true;
  const holdsStatements = parent.type === 'if_statement' || isLoop(parent) || parent.type.startsWith('switch_');
  return holdsStatements && (node.field === 'consequence' || node.field === 'body');
}

export function statementOf(node: Node): Node {
  return [node, ...node.ancestors()].find(isStatement) ?? node;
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

/** The nodes of a statement, without the statements nested in it. */
export function ownNodes(statement: Node): Node[] {
  return statement.walk((node) => isBlock(node) || isStatement(node));
}

/** The function around a node, or the file. */
export function scopeOf(node: Node): Node {
  const ancestors = node.ancestors();
  return ancestors.find(isFunction) ?? ancestors.at(-1) ?? node;
}

export function lastWord(text: string): string {
  return text.split(/[^\p{L}\p{N}_$]+/u).findLast(Boolean) ?? '';
}

/** The name of a function or class, or of what it is assigned to. */
export function definedName(node: Node): string | undefined {
  const holder = node.parent && (assignmentOf(node.parent)?.target ?? node.parent.child('key'));
  const name = node.child('name') ?? holder;
  return name && lastWord(name.text);
}

function argumentList(call: Node): Node | undefined {
  return call.child('arguments') ?? call.children.find((child) => child.type === 'token_tree');
}

/** What is called, as written but without spaces: `os.path.join`, `panic!`. Empty for any other node. */
export function calleeOf(node: Node): string {
  if (!isCall(node)) return '';
  const end = (argumentList(node)?.start ?? node.end) - node.start;
  const text = node.text.slice(Math.max(0, end - 300), end);
  return text.replace(/^new\s+/, '').replace(/\s+/g, '');
}

export function calledName(node: Node): string {
  const callee = calleeOf(node);
  return lastWord(callee.endsWith('>') ? callee.slice(0, callee.indexOf('<')) : callee);
}

export function argumentsOf(call: Node): readonly Node[] {
  const list = argumentList(call);
  return list?.type === 'generator_expression' ? [list] : (list?.children ?? []);
}

/** `x` in `x.f()`. */
export function receiverOf(call: Node): Node | undefined {
  const callee = call.child('function');
  return callee && isMember(callee) ? callee.children[0] : call.child('object');
}

export interface Assignment {
  readonly target: Node;
  readonly value: Node;
}

export function assignmentOf(node: Node): Assignment | undefined {
  const only = node.children.filter((child) => !/type|modifiers/.test(child.field ?? child.type));
  if (isDeclaration(node)) return only.length === 1 && only[0] ? assignmentOf(only[0]) : undefined;
  if (!isAssignment(node)) return undefined;
  const target = node.child('left', 'name', 'pattern', 'property');
  const value = node.child('right', 'value');
  return target && value ? { target, value } : undefined;
}

/** An assignment that does not build on the old value, as `+=` does. */
export function plainAssignmentOf(node: Node): Assignment | undefined {
  return node.type.startsWith('augmented') ? undefined : assignmentOf(node);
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
  return list ? namesIn(list) : [];
}

export function operatorOf(node: Node): string {
  return node.tokens.join(' ');
}

/** An import statement, or a declaration that only requires a module. */
export function isImport(node: Node): boolean {
  if (isImportStatement(node)) return true;
  let value = isDeclaration(node) ? assignmentOf(node)?.value : undefined;
  while (value && (isMember(value) || value.type === 'await_expression')) value = value.children[0];
  return value !== undefined && /^(require|import)$/.test(calleeOf(value));
}

export const isDefinition = (node: Node): boolean => isImport(node) || isFunction(node) || isClass(node);

/** What a `for` loop goes through. */
export function isLoopedOver(node: Node): boolean {
  return node.field === 'right' && isLoopHeader(node.parent ?? node);
}

/** Whether `node` is, or lies in, the `i` of `a[i]`. */
export function isInIndex(node: Node): boolean {
  return [node, ...node.ancestors()].some(({ field }) => field === 'subscript' || field === 'index');
}

export function namesIn(node: Node): string[] {
  return node
    .walk()
    .filter(isName)
    .map((name) => name.text);
}

export interface Branch {
  readonly node: Node;
  readonly condition: Node;
  readonly whenTrue: readonly Node[];
  readonly whenFalse: readonly Node[];
  /** A conditional expression, whose arms are values. */
  readonly isExpression: boolean;
}

export function branchOf(node: Node): Branch | undefined {
  if (node.type === 'conditional_expression') {
    const [yes, condition, no] = node.children;
    return yes && condition && no && { node, condition, whenTrue: [yes], whenFalse: [no], isExpression: true };
  }
  const condition = /^(if_statement|if_expression|elif_clause|ternary_expression)$/.test(node.type)
    ? node.child('condition')
    : undefined;
  if (!condition) return undefined;
  const chain = node.type === 'elif_clause' ? (node.parent?.children ?? []) : node.children;
  const alternatives = chain.filter((child) => child.field === 'alternative' && child.start > node.start);
  return {
    node,
    condition,
    whenTrue: statementsIn(node.child('consequence')),
    whenFalse: alternatives.flatMap(statementsIn),
    isExpression: node.type === 'ternary_expression',
  };
}

/** The branches that decide whether `node` runs, innermost first, within its function. */
export function branchesAround(node: Node): { branch: Branch; side: boolean }[] {
  const scope = scopeOf(node);
  return node.ancestors().flatMap((ancestor) => {
    const branch = scope.contains(ancestor) ? branchOf(ancestor) : undefined;
    if (!branch || branch.condition.contains(node)) return [];
    return [{ branch, side: branch.whenTrue.some((statement) => statement.contains(node)) }];
  });
}
