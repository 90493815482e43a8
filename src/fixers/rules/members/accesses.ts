import { descendantsOf, field, isField, spanOf } from '../../../context/code/nodes';
import type { SyntaxNode } from '../../../system/syntax';
import type { Role } from '../spelling/closest';

/** One `receiver.name` in the code, or one key of an object literal. */
export interface Access {
  readonly name: SyntaxNode;
  readonly receiver: SyntaxNode | undefined;
  readonly role: Role;
  readonly isAssigned: boolean;
  /** The member that is read from it in turn. */
  readonly next: string | undefined;
  readonly line: number;
}

export function memberName(node: SyntaxNode | null | undefined): SyntaxNode | undefined {
  if (node?.type === 'attribute') return field(node, 'attribute');
  return node?.type === 'member_expression' ? field(node, 'property') : undefined;
}

export function readAccesses(root: SyntaxNode, wanted: (name: string, line: number) => boolean): Access[] {
  return descendantsOf(root, 'attribute', 'member_expression').flatMap((node) => {
    const name = memberName(node);
    if (!name || !wanted(name.text, spanOf(name).start)) return [];
    const isCalled = isField(node, 'function') || isField(node, 'constructor');
    const isAssigned = isField(node, 'left') && /^assignment(?:_expression)?$/.test(node.parent?.type ?? '');
    const next = isField(node, 'object') ? memberName(node.parent)?.text : undefined;
    const role = isCalled ? 'call' : 'value';
    return [{ name, receiver: field(node, 'object'), role, isAssigned, next, line: spanOf(name).start } as const];
  });
}

/** The keys named `name` that the object literals on a line have. */
export function readKeys(root: SyntaxNode, name: string, line: number): Access[] {
  return descendantsOf(root, 'pair')
    .flatMap((pair) => field(pair, 'key') ?? [])
    .filter((key) => key.text === name && spanOf(key).start === line)
    .map((key) => ({ name: key, receiver: undefined, role: 'value', isAssigned: false, next: undefined, line }));
}
