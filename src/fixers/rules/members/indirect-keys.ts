import { callTypes, nodeTypes } from '../../../languages';
import { ancestorOf, descendantsOf, field, isField } from '../../../languages/nodes';
import type { SyntaxNode } from '../../../languages/syntax';
import { distinctBy, filterAsync } from '../../../system/lists';
import { escapeRegExp } from '../../../system/text';
import { callsNamed, callTaking, readCall } from '../code/calls';
import { computedAccesses, getterOf, lookupByText, lookupTypes, type Lookup } from '../code/lookups';
import { plainText } from '../code/syntax';
import { codeOf, identityOf } from '../code/trees';
import { codesAround } from '../codes-around';
import { originOf } from '../flow/values';
import type { RuleInput } from '../rule';
import { lookupsThrough, type Miss } from './find-miss';
import { isDefined } from './defined-names';
import { hasName, joinMembers } from './members';
import { shapesOf } from './shapes';

const mostLookups = 100;

/**
 * The texts in the project, besides the lookups already `found`, that stand for the same name as the failed one:
 * they are given to `itemgetter` or to the same function as its own text, or they reach the same value.
 */
export async function indirectKeys(input: RuleInput, miss: Miss, found: readonly Lookup[]): Promise<Lookup[]> {
  const { lookup: failed, isIndirect } = miss;
  const { name } = failed;
  const quoted = new RegExp(`["'\`]${escapeRegExp(name)}["'\`]`);
  const codes = (await input.flow.trees.mentioning(codeOf(failed.node), name)).filter(({ file }) =>
    quoted.test(file.text),
  );
  const texts = codes
    .flatMap(({ root }) => descendantsOf(root, ...nodeTypes('string')))
    .filter((node) => plainText(node) === name && !found.some(({ nameNode }) => nameNode.equals(node)));
  if (texts.length === 0) return [];
  const givenTo = (callee: string): SyntaxNode[] => {
    const calls = new Set(codes.flatMap((code) => callsNamed(code, callee)).map(({ node }) => identityOf(node)));
    return texts.filter((text) => calls.has(identityOf(callTaking(text)?.node ?? text)));
  };
  const sorted = givenTo(getterOf(failed.space));
  const user = isIndirect ? ancestorOf(failed.nameNode, callTypes) : undefined;
  const same = [
    ...(sorted.length > 0 && (await isDefined(input, codeOf(failed.node), name)) ? [] : sorted),
    ...(user ? givenTo(readCall(user).name) : []),
    ...(await reachingSameValue(input, miss, texts)),
  ];
  return distinctBy(same, identityOf).map((node) => lookupByText({ ...failed, node, nameNode: node }));
}

/** The texts that reach the failed lookup's value through a variable, as in `row.get(column)`, or in a `case` pattern. */
async function reachingSameValue(
  input: RuleInput,
  { lookup: failed, holders }: Miss,
  texts: readonly SyntaxNode[],
): Promise<SyntaxNode[]> {
  const { flow } = input;
  const origins = new Set(holders.flatMap((holder) => originOf(holder) ?? []));
  const isSameValue = async (receiver: SyntaxNode | undefined): Promise<boolean> => {
    const values = await flow.valuesOf(receiver);
    const shapes = await shapesOf(flow, values, failed);
    return values.some((value) => origins.has(originOf(value) ?? '')) && !hasName(joinMembers(shapes), failed.name);
  };
  const caseKeys = texts.filter(
    (text) =>
      text.parent?.type === 'dict_pattern' &&
      isField(text, 'key') &&
      text.parent.parent?.parent?.type === 'case_clause',
  );
  const found = await filterAsync(caseKeys, (key) =>
    isSameValue(field(ancestorOf(key, ['match_statement']), 'subject')),
  );
  const codes = [...new Set([...texts.map(codeOf), ...(await codesAround(input))])];
  const accesses = computedAccesses(codes.flatMap(({ root }) => descendantsOf(root, ...lookupTypes)));
  for (const access of accesses.filter(({ space }) => space === failed.space).slice(0, mostLookups)) {
    const lookups = await lookupsThrough(flow, access);
    const given = texts.filter((text) => lookups.some(({ nameNode }) => nameNode.equals(text)));
    if (given.length > 0 && (await isSameValue(access.receiver))) found.push(...given);
  }
  return found;
}
