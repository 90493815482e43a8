import { isKind, nodeTypes } from '../../../languages';
import { childrenOf, field } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import type { Lookup } from '../code/lookups';
import { decoratorsOf, isGenerator, ownNodes } from '../code/syntax';
import { codeOf, identityOf } from '../code/trees';
import type { KnownName } from '../spelling/closest';
import { lineageOf, ownMembers, type Member } from './classes';
import { valuesOfExport } from './modules';
import { gather, listOf, unknown, type MappingEntry, type Flow, type Mapping, type Value } from './values';

/** What a lookup finds on each of its holders. */
export function lookUp(flow: Flow, holders: readonly Value[], lookup: Lookup): Promise<Value[]> {
  return gather(holders, async (holder) => {
    const found = await findOn(flow, holder, lookup);
    if (found) return found;
    return lookup.fallback ? flow.valuesOf(lookup.fallback) : [{ kind: 'missing', lookup, holder }];
  });
}

/** Undefined when the holder shows no such name. */
async function findOn(flow: Flow, holder: Value, lookup: Lookup): Promise<Value[] | undefined> {
  const { space } = lookup;
  const name = flow.corrected?.get(identityOf(lookup.nameNode)) ?? lookup.name;
  const { isPython, language } = codeOf(lookup.node);
  switch (holder.kind) {
    case 'mapping':
      return findInMapping(holder, name, lookup);
    case 'module':
      return valuesOfExport(flow, holder.code, name);
    case 'library':
      if (space !== 'key') return [{ kind: 'library', name: `${holder.name}.${name}` }];
      return holder.name.endsWith('ConfigParser()') ? [{ kind: 'library', name: `${holder.name}[${name}]` }] : unknown;
    case 'class':
    case 'instance':
      return space === 'key' ? unknown : findInClass(flow, holder, name);
    case 'file':
      return [holder];
    default:
      return isPython || space === 'key' ? unknown : findInPrototype(language.membersOfKind(holder.kind), name);
  }
}

function findInPrototype(members: readonly KnownName[] | undefined, name: string): Value[] | undefined {
  if (!members) return unknown;
  if (!members.some((member) => member.name === name)) return undefined;
  return name === 'length' || name === 'size' ? [{ kind: 'number' }] : unknown;
}

function findInMapping(holder: Mapping, name: string, { node, space }: Lookup): Promise<Value[]> | Value[] | undefined {
  if (space !== (codeOf(node).isPython && !holder.isRecord ? 'key' : 'attribute')) return unknown;
  return holder.entries.get(name)?.values() ?? (holder.complete && !(name in {}) ? undefined : unknown);
}

async function findInClass(
  flow: Flow,
  holder: Extract<Value, { kind: 'class' | 'instance' }>,
  name: string,
): Promise<Value[] | undefined> {
  const { classes, foreign } = await lineageOf(flow, holder.node);
  const members = classes.flatMap(ownMembers).filter((member) => member.name === name);
  if (members.length === 0) return foreign.length === 0 && !(name in Function) ? undefined : unknown;
  // The object remembers the call that made it.
  const made = holder.kind === 'instance' ? (holder.calls ?? []) : [];
  const inner = { ...flow, calls: new Map([...flow.calls, ...made]) };
  const meant = members[0]?.kind === 'method' ? members.slice(0, 1) : members;
  return gather(meant, (member) => valuesOfMember(inner, member, holder));
}

async function valuesOfMember(flow: Flow, member: Member, holder: Value): Promise<Value[]> {
  const { kind, value, nameNode } = member;
  if (value && kind === 'property') return returnedBy(flow, value);
  if (!value) return valuesOfAnnotation(flow, field(nameNode.parent, 'type'));
  if (kind !== 'method') return flow.valuesOf(value);
  const decorators = decoratorsOf(value);
  const takesHolder =
    decorators.includes('classmethod') || (holder.kind === 'instance' && !decorators.includes('staticmethod'));
  return [{ kind: 'function', node: value, isBound: codeOf(value).isPython && takesHolder, calls: flow.calls }];
}

export async function returnedBy(flow: Flow, definition: SyntaxNode): Promise<Value[]> {
  const body = field(definition, 'body');
  if (body && !isKind(body, 'block')) return flow.valuesOf(body);
  const given = (...types: string[]): Promise<Value[]> =>
    gather(
      ownNodes(definition, ...types).flatMap((node) => childrenOf(node).slice(0, 1)),
      (node) => flow.valuesOf(node),
    );
  if (isGenerator(definition)) return listOf(() => given(...nodeTypes('yield')));
  return ownNodes(definition, 'return_statement').length > 0 ? given('return_statement') : [{ kind: 'none' }];
}

export async function valuesOfAnnotation(flow: Flow, type: SyntaxNode | undefined): Promise<Value[]> {
  const text = type?.text.replace(/^:\s*/, '') ?? '';
  if (/^(?:str|string)$/.test(text)) return [{ kind: 'text' }];
  if (/^(?:int|float|number)$/.test(text)) return [{ kind: 'number' }];
  const [literal] = childrenOf(type).filter((child) => child.type === 'object_type');
  // A value may have more keys than its type says.
  if (literal) {
    const entries = declaredEntries(flow, literal);
    return [{ kind: 'mapping', identity: identityOf(literal), entries, complete: false }];
  }
  const inner = type?.descendantsOfType(['identifier', 'type_identifier']).at(-1) ?? undefined;
  const instances = async (): Promise<Value[]> =>
    gather(await flow.valuesOf(inner), (value) =>
      value.kind === 'class' ? [{ kind: 'instance', node: value.node }] : unknown,
    );
  if (/^(?:list|List)\b|\[\]$/.test(text)) return listOf(instances);
  return inner?.text === text ? instances() : unknown;
}

/** The properties in the braces of a TypeScript type. */
export function declaredEntries(flow: Flow, body: SyntaxNode | undefined): Map<string, MappingEntry> {
  return new Map(
    childrenOf(body)
      .filter(({ type }) => type === 'property_signature')
      .map((node) => [
        field(node, 'name')?.text ?? '',
        { values: () => valuesOfAnnotation(flow, field(node, 'type')) },
      ]),
  );
}
