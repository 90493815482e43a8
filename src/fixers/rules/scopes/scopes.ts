import { isKind } from '../../../languages';
import { childrenOf, field } from '../../../languages/nodes';
import { forgetChildren, type SyntaxNode } from '../../../languages/syntax';
import { remember } from '../../../system/remember';
import type { NameRole } from '../spelling/closest';

export interface Scope {
  /** A `block` is a JavaScript block or a Python comprehension. */
  readonly kind: 'module' | 'function' | 'class' | 'block';
  readonly parent?: Scope;
  /** A function's own name. */
  readonly name?: string;
  readonly start: number;
  readonly bindings: Map<string, Binding[]>;
}

export interface Binding {
  readonly kind: 'variable' | 'loop' | 'parameter' | 'function' | 'class' | 'import' | 'type';
  /** The offset from which it has a value. */
  readonly readyAt: number;
  readonly callable?: boolean;
}

/** One appearance of a variable's name. Attributes, keys and keywords are not among them. */
export interface Occurrence {
  readonly name: string;
  readonly start: number;
  readonly end: number;
  readonly line: number;
  readonly scope: Scope;
  readonly role: NameRole;
  readonly binding?: Binding;
  /** As in `{ total }`, where it is also a key. */
  readonly shorthand: boolean;
}

/** A node still to be read. With a `binding`, the names in it are being defined. */
export interface Visit {
  readonly node: SyntaxNode | undefined;
  readonly scope: Scope;
  readonly role?: NameRole;
  readonly binding?: Binding;
  /** The scope that gets the binding, when that is not `scope`. */
  readonly home?: Scope;
}

/** Gives the visits that a node leads to, or `name` when the node is a variable's name. */
export type Reader = (node: SyntaxNode, visit: Visit) => readonly Visit[] | 'name';

export function newScope(kind: Scope['kind'], parent: Scope | undefined, node: SyntaxNode, name?: string): Scope {
  return { kind, parent, name, start: node.startIndex, bindings: new Map() };
}

/** In order of position. It keeps its own stack, since generated code can nest deeper than the call stack. */
export function readOccurrences(root: SyntaxNode, read: Reader): Occurrence[] {
  const occurrences: Occurrence[] = [];
  const pending: Visit[] = [{ node: root, scope: newScope('module', undefined, root) }];
  for (let visit = pending.pop(); visit; visit = pending.pop()) {
    const { node, scope, binding, role = 'value', home = scope } = visit;
    const next = node ? read(node, visit) : [];
    if (node) forgetChildren(node);
    if (next !== 'name') for (const item of next.toReversed()) pending.push(item);
    else if (node) {
      const { text: name, startIndex: start, endIndex: end } = node;
      const shorthand = node.type.startsWith('shorthand');
      occurrences.push({ name, start, end, line: node.startPosition.row + 1, scope, role, binding, shorthand });
      if (binding) remember(home.bindings, name, (): Binding[] => []).push(binding);
    }
  }
  return occurrences.sort((a, b) => a.start - b.start);
}

/** The scopes whose names code in `scope` sees, nearest first. A Python method does not see its class's. */
export function visibleScopes(scope: Scope): Scope[] {
  const scopes = [scope];
  for (let outer = scope.parent; outer; outer = outer.parent) if (outer.kind !== 'class') scopes.push(outer);
  return scopes;
}

/** The scope whose binding `name` would mean here. Undefined for a built-in or undefined name. */
export function scopeOf(name: string, from: Scope): Scope | undefined {
  return visibleScopes(from).find(({ bindings }) => bindings.has(name));
}

/** The same, passing over `from` itself. */
export function outerScopeOf(name: string, from: Scope): Scope | undefined {
  return visibleScopes(from).find((scope) => scope !== from && scope.bindings.has(name));
}

/** Whether a name is read with no binding behind it: it is built in, or undefined. */
export const isUnbound = ({ name, scope, binding }: Occurrence): boolean => !binding && !scopeOf(name, scope);

/** The function, class body or module that runs a scope's code. */
export function runnerOf(scope: Scope): Scope {
  let runner = scope;
  while (runner.kind === 'block' && runner.parent) runner = runner.parent;
  return runner;
}

interface Visits {
  /** To one field. */
  readonly use: (name: string, role?: NameRole) => Visit;
  /** To one field, whose names it defines in `inner`. */
  readonly bind: (name: string, inner: Scope, kind: Binding['kind'], readyAt?: number, callable?: boolean) => Visit;
  /** To all children besides some fields. */
  readonly rest: (inner: Scope, ...besides: string[]) => Visit[];
}

/** Makes the visits to the parts of a node. */
export function visitsIn(node: SyntaxNode, scope: Scope): Visits {
  return {
    use: (name, role) => ({ node: field(node, name), scope, role }),
    bind: (name, inner, kind, readyAt = 0, callable) => ({
      node: field(node, name),
      scope: inner,
      binding: { kind, readyAt, callable },
    }),
    rest(inner, ...besides) {
      const taken = besides.map((name) => field(node, name)?.id);
      return childrenOf(node).flatMap((child) => (taken.includes(child.id) ? [] : { node: child, scope: inner }));
    },
  };
}

/** Whether a value's syntax shows that it is data, which cannot be called. */
export const isData = (value: SyntaxNode | undefined): boolean =>
  isKind(value, 'string', 'number', 'sequence', 'mapping', 'comprehension') ||
  /^(?:true|false|regex)$/.test(value?.type ?? '');
