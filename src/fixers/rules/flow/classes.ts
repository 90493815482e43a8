import { classTypes, functionTypes, languageOf, nodeTypes } from '../../../languages';
import { ancestorOf, childrenOf, descendantsOf, field } from '../../../languages/nodes';
import { remember } from '../../../system/remember';
import type { SyntaxNode } from '../../../languages/syntax';
import { readSignature, type Parameter, type Signature } from '../code/calls';
import { readLookup } from '../code/lookups';
import { classOfMethod, decoratorsOf, functionAround, hasKeyword, plainText } from '../code/syntax';
import { codeOf, identityOf } from '../code/trees';
import { gather, unknown, type Flow, type Value } from './values';

/** One place where a class defines or assigns a name. */
export interface Member {
  readonly name: string;
  readonly nameNode: SyntaxNode;
  readonly value?: SyntaxNode;
  readonly kind: 'method' | 'property' | 'field' | 'assigned';
  readonly isStatic?: boolean;
}

/** A class and its bases, nearest first, and the bases that are not the project's. */
export interface Lineage {
  readonly classes: readonly SyntaxNode[];
  readonly foreign: readonly Value[];
}

const mostAncestors = 20;
const assigningTypes = [...nodeTypes('variable'), 'required_parameter', 'optional_parameter'];

export async function lineageOf(flow: Flow, start: SyntaxNode): Promise<Lineage> {
  const classes = new Map([[identityOf(start), start]]);
  const foreign: Value[] = [];
  for (const node of classes.values()) {
    const bases = languageOf(codeOf(node).file.path)?.basesOf(node) ?? [];
    for (const base of await gather(bases, (expression) => flow.valuesOf(expression))) {
      if (base.kind === 'class' && classes.size < mostAncestors) classes.set(identityOf(base.node), base.node);
      else foreign.push(base);
    }
  }
  return { classes: [...classes.values()], foreign };
}

const membersByClass = new WeakMap<object, Map<number, Member[]>>();

export function ownMembers(node: SyntaxNode): Member[] {
  const known = remember(membersByClass, node.tree, () => new Map<number, Member[]>());
  return remember(known, node.id, () => [...childrenOf(field(node, 'body')).flatMap(declared), ...assigned(node)]);
}

function declared(statement: SyntaxNode): Member[] {
  const isWrapped = statement.type === 'expression_statement';
  const node = field(statement, 'definition') ?? (isWrapped ? childrenOf(statement)[0] : statement) ?? statement;
  const nameNode = field(node, 'name') ?? field(node, 'property') ?? (isWrapped ? field(node, 'left') : undefined);
  // A member of a TypeScript enumeration that is given no value.
  if (node.type === 'property_identifier') return [{ name: node.text, nameNode: node, kind: 'field' }];
  if (!nameNode) return [];
  const member = { name: nameNode.text, nameNode, isStatic: hasKeyword(node, 'static') };
  if (functionTypes.includes(node.type)) {
    const isProperty =
      hasKeyword(node, 'get') ||
      hasKeyword(node, 'set') ||
      decoratorsOf(node).some((name) => /property|setter/.test(name));
    return [{ ...member, value: node, kind: isProperty ? 'property' : 'method' }];
  }
  const value = classTypes.includes(node.type) ? node : (field(node, 'right') ?? field(node, 'value'));
  const names = nameNode.text === '__slots__' ? descendantsOf(value, 'string') : [];
  const slots = names.map((slot): Member => ({ name: plainText(slot) ?? '', nameNode: slot, kind: 'assigned' }));
  const unpacked = nameNode.type === 'pattern_list' ? childrenOf(nameNode) : [];
  return [
    { ...member, value, kind: 'field' },
    ...slots,
    ...unpacked.map((name): Member => ({ name: name.text, nameNode: name, kind: 'field' })),
  ];
}

function assigned(node: SyntaxNode): Member[] {
  return descendantsOf(node, ...assigningTypes).flatMap((item): Member[] => {
    if (ancestorOf(item, classTypes)?.id !== node.id) return [];
    const pattern = field(item, 'pattern');
    if (pattern) {
      const isField = /^(?:public|private|protected|readonly)\s/.test(item.text);
      return isField ? [{ name: pattern.text, nameNode: pattern, value: pattern, kind: 'field' }] : [];
    }
    const left = field(item, 'left');
    const isUnpacked = left?.type.includes('pattern') ?? false;
    return (isUnpacked ? childrenOf(left) : [left]).flatMap((target) => {
      const lookup = target && readLookup(target);
      if (!lookup?.isWrite || lookup.space !== 'attribute' || !/^(?:self|cls|this)$/.test(lookup.receiver.text))
        return [];
      const value = isUnpacked ? undefined : field(item, 'right');
      return [{ name: lookup.name, nameNode: lookup.nameNode, value, kind: 'assigned' }];
    });
  });
}

/** What `this` or `super` is. */
export async function valuesOfSelf(flow: Flow, node: SyntaxNode): Promise<Value[]> {
  let method = functionAround(node);
  while (method?.type === 'arrow_function' && !classOfMethod(method)) method = functionAround(method);
  const literal = method?.parent?.type === 'pair' ? method.parent.parent : method?.parent;
  if (literal?.type === 'object') return { ...flow, active: [] }.valuesOf(literal);
  const holder = method ? classOfMethod(method) : ancestorOf(node, classTypes);
  if (!holder) return unknown;
  const isStatic = method && hasKeyword(method, 'static');
  return [isStatic ? { kind: 'class', node: holder } : { kind: 'instance', node: holder, calls: flow.calls }];
}

/** The members of a class, then those of its bases. */
export async function membersOfClass(flow: Flow, node: SyntaxNode): Promise<Member[]> {
  return (await lineageOf(flow, node)).classes.flatMap(ownMembers);
}

/** What calling a value runs: the function itself, or a class's constructor. */
export async function functionRunBy(flow: Flow, value: Value): Promise<SyntaxNode | undefined> {
  if (value.kind !== 'class') return value.kind === 'function' ? value.node : undefined;
  return (await membersOfClass(flow, value.node)).find(({ name }) => name === '__init__' || name === 'constructor')
    ?.value;
}

/** How a function or class is called. Undefined where a decorator or a foreign base may change that. */
export async function signatureOf(flow: Flow, value: Value): Promise<Signature | undefined> {
  if (value.kind === 'function') return readSignature(value.node, Number(value.isBound ?? false));
  if (value.kind !== 'class') return undefined;
  const initializer = await functionRunBy(flow, value);
  if (initializer) return readSignature(initializer, Number(initializer.type === 'function_definition'));
  const lineage = await lineageOf(flow, value.node);
  const parameters = lineage.classes.toReversed().flatMap(annotatedFields);
  const isPlain = lineage.foreign.length === 0 || parameters.length > 0;
  return isPlain ? { parameters, takesMore: false, takesAnyKeyword: false } : undefined;
}

/** The parameters that a dataclass, or its like, makes of its fields. */
function annotatedFields(node: SyntaxNode): Parameter[] {
  const decorator = node.previousNamedSibling;
  const isKeywordOnly = decorator?.type === 'decorator' && /kw_only\s*=\s*True/.test(decorator.text);
  return ownMembers(node)
    .filter(
      ({ kind, nameNode: { parent } }) =>
        kind === 'field' && field(parent, 'type') && !parent?.text.includes('ClassVar'),
    )
    .map(({ name, nameNode, value }) => ({ name, node: nameNode, fallback: value, isRequired: !value, isKeywordOnly }));
}
