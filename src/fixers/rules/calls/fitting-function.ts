import { descendantsOf, field, holdsLine, spanOf } from '../../../languages/nodes';
import { splitWords } from '../../../context/code/words';
import type { SyntaxNode } from '../../../languages/syntax';
import { fits, readSignature } from '../code/calls';
import { insertAfter, replaceNode } from '../code/node-edits';
import { classOfMethod, definedName, functionAround, lastName } from '../code/syntax';
import { codeOf } from '../code/trees';
import { itemsOf } from '../flow/values';
import { readMessage, type FileEdit, type Rule } from '../rule';
import { addedWords } from '../spelling/renaming';
import { findMisspelling } from '../spelling/misspelling';
import { inPlaces } from '../wording';
import { callsOfSame, failedCalls, type ResolvedCall } from './failed-call';

const message = /^(?<callee>[\w.<>]+)\(\) (?:takes .* given|missing \d+ required|got an unexpected keyword)/;

/** The arguments do not fit the function that is called, and do fit its neighbour of a near name. */
export const fittingFunction: Rule = async (input) => {
  const { callee } = readMessage(input.failure, [message]);
  const failed = (await failedCalls(input, callee)).find(({ signature, call }) => !fits(signature, call));
  if (!failed || failed.call.name !== definedName(failed.definition)) return undefined;
  const { call, definition, signature } = failed;
  const skipped = readSignature(definition).parameters.length - signature.parameters.length;
  const holderOf = (node: SyntaxNode): number | undefined => (classOfMethod(node) ?? functionAround(node))?.id;
  const near = descendantsOf(codeOf(definition).root, 'function_definition')
    .filter((node) => holderOf(node) === holderOf(definition) && node.id !== functionAround(call.node)?.id)
    .map((node) => ({ name: definedName(node) ?? '', signature: readSignature(node, skipped) }))
    .filter(
      ({ name }) => addedWords(call.name, name) ?? addedWords(name, call.name) ?? findMisspelling(call.name, name),
    )
    .filter((other) => fits(other.signature, call));
  const [first, another] = near;
  if (!first) return undefined;
  const same = (await callsOfSame(input.flow, failed)).filter((other) => !fits(other.signature, other.call));
  const switchTo = ({ name, signature: wanted }: typeof first): FileEdit[] =>
    same.filter((other) => fits(wanted, other.call)).flatMap((other) => callInstead(other, name));

  // Too few arguments more often means that one was forgotten, so only what is passed in excess counts as evidence.
  const own = signature.parameters.map(({ name }) => name);
  const theirs = first.signature.parameters.map(({ name }) => name);
  const isExcess =
    call.positional.length > own.length || [...call.keywords.keys()].some((keyword) => !own.includes(keyword));
  const goesOn = own.every((name, index) => name === theirs[index]);
  const isNamed = call.keywords.size > 0 || call.positional.every((node, index) => lastName(node) === theirs[index]);
  const isSaid = theirs.flatMap(splitWords).some((word) => addedWords(call.name, first.name)?.includes(word));
  const isPlural = findMisspelling(call.name, first.name)?.kind === 'plural';
  const cause = `The arguments do not fit \`${call.name}\``;
  // A list of whole records, where the parts of one belong, is evidence too.
  const given =
    isPlural && first.name.length > call.name.length && !own[0]?.endsWith('s')
      ? await input.flow.valuesOf(call.positional[0])
      : [];
  const items = await itemsOf(given);
  const isBatch = items.length > 0 && items.every(({ kind }) => kind === 'list' || kind === 'mapping');
  if (!another && (isBatch || (isExcess && (goesOn || isNamed || isSaid || isPlural)))) {
    const count = same.filter((other) => fits(first.signature, other.call)).length;
    return { rootCause: `${cause}; they are those of \`${first.name}\`${inPlaces(count)}.`, edits: switchTo(first) };
  }
  const choices = near.map((other) => ({ label: `Call \`${other.name}\``, edits: switchTo(other) }));
  return {
    rootCause: `${cause}: either they are wrong, or ${near.map(({ name }) => `\`${name}\``).join(' or ')} is meant.`,
    choices,
  };
};

function callInstead({ call }: ResolvedCall, name: string): FileEdit[] {
  const attribute = field(call.callee, 'attribute');
  if (attribute) return [replaceNode(attribute, name)];
  const { root, file } = codeOf(call.node);
  const item = file.imports.some(({ local }) => local === name)
    ? undefined
    : file.imports.find(({ local }) => local === call.name);
  const imported =
    item &&
    descendantsOf(root, 'dotted_name').findLast(
      (node) => node.text === call.name && holdsLine(item, spanOf(node).start),
    );
  return [replaceNode(call.callee, name), ...(imported ? [insertAfter(imported, `, ${name}`)] : [])];
}
