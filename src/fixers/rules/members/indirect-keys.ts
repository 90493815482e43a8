import { ancestorOf, descendantsOf, field, isField } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { computedAccesses, lookupByText, lookupTypes, type Access, type Lookup } from '../code/lookups';
import { codeOf, identityOf } from '../code/trees';
import { codesAround } from '../codes-around';
import { ofKind, originOf, type Flow, type Value } from '../flow/values';
import type { RuleInput } from '../rule';
import { hasName } from './members';
import { shapesOf } from './shapes';

const mostLookups = 100;

/**
 * The texts among `texts` that reach the same value as the failed lookup by another way: through a variable, as in
 * `row.get(column)`, or as a key of a `case` pattern.
 */
export async function indirectKeys(
  input: RuleInput,
  failed: Lookup,
  holders: readonly Value[],
  texts: readonly SyntaxNode[],
): Promise<SyntaxNode[]> {
  if (texts.length === 0) return [];
  const { flow } = input;
  const origins = new Set(holders.flatMap((holder) => originOf(holder) ?? []));
  const isSameValue = async (receiver: SyntaxNode | undefined): Promise<boolean> => {
    const values = await flow.valuesOf(receiver);
    const shapes = await shapesOf(flow, values, failed);
    return values.some((value) => origins.has(originOf(value) ?? '')) && !hasName(shapes, failed.name);
  };
  const found = new Set<string>();
  for (const text of texts.filter((node) => node.parent?.type === 'dict_pattern' && isField(node, 'key'))) {
    const isOutermost = text.parent?.parent?.parent?.type === 'case_clause';
    if (isOutermost && (await isSameValue(field(ancestorOf(text, ['match_statement']), 'subject'))))
      found.add(identityOf(text));
  }
  const codes = [...new Set([...texts.map(codeOf), ...(await codesAround(input))])];
  const accesses = computedAccesses(codes.flatMap(({ root }) => descendantsOf(root, ...lookupTypes)));
  for (const access of accesses.filter(({ space }) => space === failed.space).slice(0, mostLookups)) {
    const given = (await lookupsThrough(flow, access)).filter(({ name }) => name === failed.name);
    if (given.length > 0 && (await isSameValue(access.receiver)))
      for (const { nameNode } of given) found.add(identityOf(nameNode));
  }
  return texts.filter((node) => found.has(identityOf(node)));
}

/** The lookups that an access makes, one for each literal text that reaches it as its name. */
export async function lookupsThrough(flow: Flow, access: Access): Promise<Lookup[]> {
  const { node, receiver, space } = access;
  return ofKind(await flow.valuesOf(access.nameNode), 'text').flatMap(({ text: name, node: nameNode }) =>
    name !== undefined && nameNode ? lookupByText({ node, name, nameNode, receiver, space }) : [],
  );
}
