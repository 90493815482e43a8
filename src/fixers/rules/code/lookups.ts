import { isKind, nodeTypes } from '../../../languages';
import { childrenOf, descendantsOf, field } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { oncePer } from '../../../system/remember';
import type { FileEdit } from '../places';
import { callOf, readCall, type CallSite } from './calls';
import { editAt, replaceNode } from './node-edits';
import { identifierPattern, isAssigned, lettersOf, plainText, readAssignment } from './syntax';
import { codeOf, type Code } from './trees';

/** A `key` is one of a Python mapping or a JavaScript `Map`. A JavaScript object's keys are its attributes. */
export type Space = 'attribute' | 'key';

/** The function of Python's `operator` module that looks a name up in each space. */
export const getterOf = (space: Space): string => (space === 'key' ? 'itemgetter' : 'attrgetter');

/** One use of a name on a value: `a.b`, `a[b]`, `a.get(b)`, `b in a`, `getattr(a, b)` or `{ b } = a`. */
export interface NameUse {
  readonly node: SyntaxNode;
  /** The identifier, or the expression that gives the name. */
  readonly nameNode: SyntaxNode;
  /** An expression, or the pattern that takes the value apart. */
  readonly receiver: SyntaxNode;
  readonly space: Space;
  readonly form: 'dot' | 'index' | 'call' | 'test' | 'pattern';
  /** It gives the name a value that does not depend on the old one. */
  readonly isWrite: boolean;
  /** What stands in for an absent value. */
  readonly fallback?: SyntaxNode;
}

/** An access whose name is known. */
export interface Lookup extends NameUse {
  readonly name: string;
  /** The call of the value that it finds. */
  readonly call?: CallSite;
}

export const lookupTypes = [
  ...nodeTypes('member', 'subscript', 'call').filter((type) => type !== 'new_expression'),
  'dotted_name',
  'comparison_operator',
  'binary_expression',
  'pair_pattern',
  'shorthand_property_identifier_pattern',
];

export function readLookup(node: SyntaxNode): Lookup | undefined {
  const access = readAccess(node);
  if (!access) return undefined;
  const { form, nameNode } = access;
  const isBare = (form === 'dot' || form === 'pattern') && nameNode.type.includes('identifier');
  const name = isBare ? nameNode.text : plainText(nameNode);
  return name ? { ...access, name, call: callOf(node) } : undefined;
}

export function readAccess(node: SyntaxNode): NameUse | undefined {
  const { form, receiver, nameNode, ...rest } = partsOf(node);
  if (!form || !receiver || !nameNode) return undefined;
  return { node, form, receiver, nameNode, space: 'attribute', isWrite: isOverwritten(node), ...rest };
}

/** Those of the nodes that ask a value for a name which the code computes. */
export function computedAccesses(nodes: readonly SyntaxNode[]): NameUse[] {
  return nodes
    .flatMap((node) => readAccess(node) ?? [])
    .filter(({ form, isWrite }) => form === 'index' || form === 'test' || (form === 'call' && !isWrite))
    .filter(
      ({ nameNode }) => plainText(nameNode) === undefined && !isKind(nameNode, 'number') && nameNode.type !== 'slice',
    );
}

function partsOf(node: SyntaxNode): Partial<NameUse> {
  if (!lookupTypes.includes(node.type)) return {};
  if (isKind(node, 'call')) return partsOfCall(readCall(node));
  if (isKind(node, 'member'))
    return {
      form: 'dot',
      receiver: field(node, 'object'),
      nameNode: field(node, 'attribute') ?? field(node, 'property'),
    };
  if (node.type.endsWith('_pattern')) return partsOfPattern(node);

  const [first, second, third] = childrenOf(node).filter(({ type }) => type !== 'optional_chain');
  const space = codeOf(node).isPython ? 'key' : 'attribute';
  if (isKind(node, 'subscript')) return { form: 'index', space, receiver: first, nameNode: second };
  if (/\bin$/.test(node.child(1)?.type ?? '')) return { form: 'test', space, receiver: second, nameNode: first };
  // Python's `case Stage.DONE`.
  const isCase = node.type === 'dotted_name' && node.parent?.type.endsWith('_pattern') && !third;
  return isCase ? { form: 'dot', receiver: first, nameNode: second } : {};
}

function partsOfCall({ callee, name, positional: [first, second, third] }: CallSite): Partial<NameUse> {
  const [form, isWrite] = [name.startsWith('has') ? 'test' : 'call', name.startsWith('set')] as const;
  if (/^(?:[gs]etattr|hasattr|Object\.hasOwn)$/.test(callee.text))
    return { form, isWrite, receiver: first, nameNode: second, fallback: third };
  const parts = { form, isWrite, receiver: field(callee, 'object'), nameNode: first };
  if (name === 'hasOwnProperty') return parts;
  return /^(?:get|pop|has|set|setdefault)$/.test(name) ? { ...parts, space: 'key', fallback: second } : {};
}

function partsOfPattern(node: SyntaxNode): Partial<NameUse> {
  const entry = node.parent?.type === 'object_assignment_pattern' ? node.parent : node;
  const fallback = field(field(entry, 'value') ?? entry, 'right');
  return { form: 'pattern', receiver: entry.parent ?? undefined, nameNode: field(node, 'key') ?? node, fallback };
}

function isOverwritten(node: SyntaxNode): boolean {
  const target = node.parent?.type === 'pattern_list' ? node.parent : node;
  if (!isAssigned(target)) return false;
  return !descendantsOf(readAssignment(target.parent).value, node.type).some(({ text }) => text === node.text);
}

/** A lookup of a name that reaches it as a text, such as a variable's value. */
export function lookupByText(parts: Pick<Lookup, 'node' | 'name' | 'nameNode' | 'receiver' | 'space'>): Lookup {
  return { ...parts, form: 'call', isWrite: false };
}

/** The expression on which a lookup is made. A pattern that is given none stands for itself. */
export function subjectOf({ receiver, form }: Lookup): SyntaxNode {
  const isDeclared = form === 'pattern' && receiver.parent?.type === 'variable_declarator';
  return (isDeclared ? field(receiver.parent, 'value') : undefined) ?? receiver;
}

export const lookupsIn = oncePer(({ root }: Code): Lookup[] =>
  descendantsOf(root, ...lookupTypes).flatMap((node) => readLookup(node) ?? []),
);

/** Every lookup of `name` in a file, in order. It reads only the places that hold the name. */
export function lookupsNamed(code: Code, name: string): Lookup[] {
  const lookups = new Map<number, Lookup>();
  const { text } = code.file;
  for (let at = text.indexOf(name); at >= 0 && name !== ''; at = text.indexOf(name, at + name.length)) {
    let node = code.root.descendantForIndex(at, at + name.length);
    if (node?.text !== name) continue;
    // The name is at most a string's content, in a string, in the arguments of a call.
    for (let steps = 0; node && steps < 4; steps++, node = node.parent) {
      const lookup = readLookup(node);
      if (lookup && lettersOf(lookup.nameNode).startIndex === at) lookups.set(at, lookup);
    }
  }
  return [...lookups.values()];
}

/** Makes a lookup use another name. A destructured variable keeps its own. */
export function renameLookup({ node, nameNode, form, name }: Lookup, meant: string): FileEdit {
  if (!nameNode.type.includes('identifier')) return replaceNode(lettersOf(nameNode), meant);
  const isPlain = identifierPattern.test(meant.replace(/^#/, ''));
  const key = isPlain ? meant : `'${meant}'`;
  if (form === 'pattern') return replaceNode(nameNode, nameNode.type.startsWith('shorthand') ? `${key}: ${name}` : key);
  if (isPlain) return replaceNode(nameNode, meant);
  const isOptional = field(node, 'optional_chain') !== undefined;
  return editAt(node, nameNode.startIndex - (isOptional ? 0 : 1), nameNode.endIndex, `[${key}]`);
}
