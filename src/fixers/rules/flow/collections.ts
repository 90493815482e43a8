import { isKind } from '../../../languages';
import { childrenOf, field } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { callOf } from '../code/calls';
import { readLookup, type Lookup } from '../code/lookups';
import { readAssignment, readEntry } from '../code/syntax';
import { codeOf, identityOf, mentionsOf } from '../code/trees';
import { findMisspelling } from '../spelling/misspelling';
import { gather, itemsOf, ofKind, type MappingEntry, type Flow, type Lazy, type Mapping, type Value } from './values';

export async function valuesOfMapping(flow: Flow, node: SyntaxNode): Promise<Value[]> {
  const entries = new Map<string, MappingEntry>();
  const others: Lazy[] = [];
  let complete = !isKind(node, 'comprehension');
  for (const item of childrenOf(node).filter(({ type }) => !type.endsWith('_clause'))) {
    if (isKind(item, 'spread')) {
      const spread = await mergedMappings(flow, childrenOf(item));
      for (const [name, entry] of spread.entries) entries.set(name, entry);
      complete &&= spread.complete;
      continue;
    }
    const { key, name, value } = readEntry(item);
    const values: Lazy = () => flow.valuesOf(value);
    if (name === undefined) others.push(values);
    else entries.set(name, { key, values });
  }
  for (const use of usesOfHolder(node)) {
    const { lookup, value, isComputed, isOpened } = readUse(use);
    const values: Lazy = () => flow.valuesOf(value);
    if (lookup?.isWrite && isTypoAmong(lookup.name, entries.keys())) continue;
    if (lookup?.isWrite && !entries.has(lookup.name)) entries.set(lookup.name, { values });
    else if (isComputed) others.push(values);
    else if (isOpened) complete = false;
  }
  complete &&= others.length === 0 && entries.size > 0;
  const identity = identityOf(node);
  return [{ kind: 'mapping', identity, entries, complete, others: () => gather(others, (read) => read()) }];
}

/** The entries that spreading these expressions gives. */
export async function mergedMappings(
  flow: Flow,
  nodes: readonly SyntaxNode[],
): Promise<Pick<Mapping, 'entries' | 'complete'>> {
  const parts = await gather(nodes, (node) => flow.valuesOf(node));
  const entries = new Map(ofKind(parts, 'mapping').flatMap((part) => [...part.entries]));
  const isKnown = parts.length >= nodes.length;
  return { entries, complete: isKnown && parts.every((part) => part.kind === 'mapping' && part.complete) };
}

/** What a later line does to a mapping. `isComputed`: it sets a key that it computes. `isOpened`: it may add any keys. */
function readUse(use: SyntaxNode): { lookup?: Lookup; value?: SyntaxNode; isComputed: boolean; isOpened: boolean } {
  const { parent, startIndex } = use;
  const lookup = parent ? readLookup(parent) : undefined;
  const value = field(parent?.parent, 'left')?.id === parent?.id ? field(parent?.parent, 'right') : undefined;
  const isComputed = Boolean(!lookup && value && isKind(parent, 'subscript'));
  const isAssignedTo = codeOf(use).file.text.endsWith('Object.assign(', startIndex);
  return { lookup, value, isComputed, isOpened: isAssignedTo || /^(?:update|setdefault)$/.test(lookup?.name ?? '') };
}

/** A misspelt key that is also set somewhere is still no key of the mapping. */
function isTypoAmong(name: string, keys: Iterable<string>): boolean {
  return [...keys].some((key) => findMisspelling(name, key)?.kind === 'typo');
}

export function valuesOfList(flow: Flow, node: SyntaxNode): Value[] {
  const positions = childrenOf(node).map((item): Lazy => async () => {
    const isSpread = isKind(item, 'spread');
    return isSpread ? itemsOf(await flow.valuesOf(childrenOf(item)[0])) : flow.valuesOf(item);
  });
  const items: Lazy = async () => {
    const added = usesOfHolder(node).flatMap(({ parent }) => {
      const call = parent ? callOf(parent) : undefined;
      return call && /^(?:append|push|unshift)$/.test(call.name) ? call.positional : [];
    });
    return [...(await gather(positions, (read) => read())), ...(await gather(added, (item) => flow.valuesOf(item)))];
  };
  return [{ kind: 'list', items, positions }];
}

/** The other appearances, in its file, of the variable or attribute to which a value is assigned. */
function usesOfHolder(value: SyntaxNode): SyntaxNode[] {
  const { target } = readAssignment(value.parent);
  return target ? mentionsOf(target) : [];
}
