import { nodeTypes } from '../../../languages';
import { ancestorOf, childrenOf, descendantsOf, field, isField } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { readCall } from '../code/calls';
import type { Lookup, Space } from '../code/lookups';
import { plainText } from '../code/syntax';
import { codeOf, identityOf, type Code } from '../code/trees';
import { codesAround } from '../codes-around';
import { ofKind, originOf, type Value } from '../flow/values';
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
  const codes = new Set([...texts.map(codeOf), ...(await codesAround(input))]);
  for (const [receiver, key] of [...codes]
    .flatMap((code) => computedLookups(code, failed.space))
    .slice(0, mostLookups)) {
    const given = ofKind(await flow.valuesOf(key), 'text').flatMap(({ text, node }) =>
      text === failed.name && node ? [node] : [],
    );
    if (given.length > 0 && (await isSameValue(receiver))) for (const node of given) found.add(identityOf(node));
  }
  return texts.filter((node) => found.has(identityOf(node)));
}

/** The receiver and the key of each lookup whose key is no literal. */
function computedLookups({ root, isPython }: Code, space: Space): (readonly (SyntaxNode | undefined)[])[] {
  const isIndexed = space === (isPython ? 'key' : 'attribute');
  return descendantsOf(
    root,
    ...nodeTypes('subscript'),
    'call',
    'call_expression',
    'comparison_operator',
    'binary_expression',
  )
    .map((node) => {
      const parts = childrenOf(node).filter(({ type }) => type !== 'optional_chain');
      if (node.type.startsWith('subscript')) return isIndexed ? parts : [];
      if (!node.type.startsWith('call'))
        return isIndexed && /\bin$/.test(node.child(1)?.type ?? '') ? parts.toReversed() : [];
      const { callee, name, positional } = readCall(node);
      if (space === 'attribute') return /^(?:get|has)attr$/.test(name) ? positional : [];
      return /^(?:get|pop|has)$/.test(name) ? [field(callee, 'object'), ...positional] : [];
    })
    .filter(
      ([receiver, key]) =>
        receiver && key && plainText(key) === undefined && !/^(?:integer|number|slice)$/.test(key.type),
    );
}
