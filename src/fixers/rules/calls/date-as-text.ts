import type { SyntaxNode } from '../../../languages/syntax';
import { distinctBy } from '../../../system/lists';
import { callsInProject } from '../code/calls';
import { insertBefore } from '../code/node-edits';
import { lastName } from '../code/syntax';
import { codeOf, identityOf } from '../code/trees';
import { ofKind } from '../flow/values';
import { missesOf } from '../members/find-miss';
import { readMessage, type Rule } from '../rule';
import { inPlaces } from '../wording';

const isDateMethod = (name: string): boolean => name in Date.prototype && !(name in String.prototype);

/** Without `new`, `Date()` gives the present time as a text, whatever its arguments. */
export const dateAsText: Rule = async (input) => {
  const { method } = readMessage(input.failure, [/\.(?<method>\w+) is not a function/]);
  if (method === undefined || !isDateMethod(method)) return undefined;
  const holders = (await missesOf(input)).flatMap((miss) => miss.holders);
  const failing = ofKind(holders, 'text').flatMap(({ node }) => (node?.type === 'call_expression' ? [node] : []));
  if (!failing[0]) return undefined;
  const others = (await callsInProject(input.flow.trees, codeOf(failing[0]), 'Date'))
    .filter(({ node, callee }) => node.type === 'call_expression' && callee.text === 'Date')
    .filter(({ node, positional }) => positional.length > 0 || isUsedAsDate(node))
    .map(({ node }) => node);
  const calls = distinctBy([...failing, ...others], identityOf);
  return {
    rootCause: `\`Date()\` returns a string, so a date needs \`new Date()\`${inPlaces(calls.length)}.`,
    edits: calls.map((node) => insertBefore(node, 'new ')),
  };
};

const isUsedAsDate = ({ parent }: SyntaxNode): boolean =>
  parent?.type === 'member_expression' && isDateMethod(lastName(parent));
