import { childrenOf, field } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import type { Lookup } from '../code/lookups';
import { decoratorsOf, isGenerator, isKind, ownNodes } from '../code/syntax';
import { codeOf, identityOf } from '../code/trees';
import type { Candidate } from '../spelling/closest';
import { lineageOf, ownMembers, type Member } from './classes';
import { valuesOfExport } from './modules';
import type { Tracer } from './tracer';
import { gather, listOf, unknown, type Entry, type Mapping, type Trail, type Value } from './values';

/** What a lookup finds on each of its holders. */
export function lookUp(flow: Tracer, holders: readonly Value[], lookup: Lookup, trail: Trail): Promise<Value[]> {
  return gather(holders, async (holder) => {
    const found = await findOn(flow, holder, lookup, trail);
    if (found) return found;
    return lookup.fallback ? flow.valuesOf(lookup.fallback, trail) : [{ kind: 'missing', lookup, holder }];
  });
}

/** Undefined when the holder shows no such name. */
async function findOn(flow: Tracer, holder: Value, lookup: Lookup, trail: Trail): Promise<Value[] | undefined> {
  const { space } = lookup;
  const name = trail.corrected?.get(identityOf(lookup.nameNode)) ?? lookup.name;
  const { isPython, language } = codeOf(lookup.node);
  switch (holder.kind) {
    case 'mapping':
      return findInMapping(holder, name, lookup);
    case 'module':
      return valuesOfExport(flow, holder.code, name, trail);
    case 'library':
      if (space !== 'key') return [{ kind: 'library', name: `${holder.name}.${name}` }];
      return holder.name.endsWith('ConfigParser()') ? [{ kind: 'library', name: `${holder.name}[${name}]` }] : unknown;
    case 'class':
    case 'instance':
      return space === 'key' ? unknown : findInClass(flow, holder, name, trail);
    case 'file':
      return [holder];
    default:
      return isPython || space === 'key' ? unknown : findInPrototype(language.membersOfKind(holder.kind), name);
  }
}

function findInPrototype(members: readonly Candidate[] | undefined, name: string): Value[] | undefined {
  if (!members) return unknown;
  if (!members.some((member) => member.name === name)) return undefined;
  return name === 'length' || name === 'size' ? [{ kind: 'number' }] : unknown;
}

function findInMapping(holder: Mapping, name: string, { node, space }: Lookup): Promise<Value[]> | Value[] | undefined {
  if (space !== (codeOf(node).isPython && !holder.isRecord ? 'key' : 'attribute')) return unknown;
  return holder.entries.get(name)?.values() ?? (holder.complete && !(name in {}) ? undefined : unknown);
}

async function findInClass(
  flow: Tracer,
  holder: Extract<Value, { kind: 'class' | 'instance' }>,
  name: string,
  trail: Trail,
): Promise<Value[] | undefined> {
  const { classes, foreign } = await lineageOf(flow, holder.node);
  const members = classes.flatMap(ownMembers).filter((member) => member.name === name);
  if (members.length === 0) return foreign.length === 0 && !(name in Function) ? undefined : unknown;
  // The object remembers the call that made it.
  const made = holder.kind === 'instance' ? (holder.trail?.calls ?? []) : [];
  const inner = { ...trail, calls: new Map([...trail.calls, ...made]) };
  const meant = members[0]?.kind === 'method' ? members.slice(0, 1) : members;
  return gather(meant, (member) => valuesOfMember(flow, member, holder, inner));
}

async function valuesOfMember(flow: Tracer, member: Member, holder: Value, trail: Trail): Promise<Value[]> {
  const { kind, value, nameNode } = member;
  if (value && kind === 'property') return returnedBy(flow, value, trail);
  if (!value) return valuesOfAnnotation(flow, field(nameNode.parent, 'type'), trail);
  if (kind !== 'method') return flow.valuesOf(value, trail);
  const decorators = decoratorsOf(value);
  const takesHolder =
    decorators.includes('classmethod') || (holder.kind === 'instance' && !decorators.includes('staticmethod'));
  return [{ kind: 'function', node: value, isBound: codeOf(value).isPython && takesHolder, trail }];
}

export async function returnedBy(flow: Tracer, definition: SyntaxNode, trail: Trail): Promise<Value[]> {
  const body = field(definition, 'body');
  if (body && !isKind(body, 'block')) return flow.valuesOf(body, trail);
  const given = (...types: string[]): Promise<Value[]> =>
    gather(
      ownNodes(definition, ...types).flatMap((node) => childrenOf(node).slice(0, 1)),
      (node) => flow.valuesOf(node, trail),
    );
  if (isGenerator(definition)) return listOf(() => given('yield', 'yield_expression'));
  return ownNodes(definition, 'return_statement').length > 0 ? given('return_statement') : [{ kind: 'none' }];
}

export async function valuesOfAnnotation(flow: Tracer, type: SyntaxNode | undefined, trail: Trail): Promise<Value[]> {
  const text = type?.text.replace(/^:\s*/, '') ?? '';
  if (/^(?:str|string)$/.test(text)) return [{ kind: 'text' }];
  if (/^(?:int|float|number)$/.test(text)) return [{ kind: 'number' }];
  const [literal] = childrenOf(type).filter((child) => child.type === 'object_type');
  // A value may have more keys than its type says.
  if (literal)
    return [
      {
        kind: 'mapping',
        identity: identityOf(literal),
        entries: declaredEntries(flow, literal, trail),
        complete: false,
      },
    ];
  const inner = type?.descendantsOfType(['identifier', 'type_identifier']).at(-1) ?? undefined;
  const instances = async (): Promise<Value[]> =>
    gather(await flow.valuesOf(inner, trail), (value) =>
      value.kind === 'class' ? [{ kind: 'instance', node: value.node }] : unknown,
    );
  if (/^(?:list|List)\b|\[\]$/.test(text)) return listOf(instances);
  return inner?.text === text ? instances() : unknown;
}

/** The properties in the braces of a TypeScript type. */
export function declaredEntries(flow: Tracer, body: SyntaxNode | undefined, trail: Trail): Map<string, Entry> {
  return new Map(
    childrenOf(body)
      .filter(({ type }) => type === 'property_signature')
      .map((node) => [
        field(node, 'name')?.text ?? '',
        { values: () => valuesOfAnnotation(flow, field(node, 'type'), trail) },
      ]),
  );
}
