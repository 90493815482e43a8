import { callsOnStack } from '../calls/failed-call';
import type { CallSite } from '../code/calls';
import { editAt } from '../code/node-edits';
import { holds } from '../code/syntax';
import { codeOf } from '../code/trees';
import { mergedMappings } from '../flow/collections';
import { ofKind } from '../flow/values';
import { readMessage, type Rule, type RuleInput } from '../rule';
import { isPlainMisspelling, meantName } from '../spelling/meant-name';
import { describeMatch } from '../wording';

/** A field of a Python format string that is a misspelling of one of the names given to `format` or `format_map`. */
export const formatField: Rule = async (input) => {
  const { name } = input.failure.type === 'KeyError' ? readMessage(input.failure, [/^'(?<name>\w+)'$/]) : {};
  if (name === undefined) return undefined;
  const call = (await callsOnStack(input)).find((other) => /^format(?:_map)?$/.test(other.name));
  const given = call && (await namesGiven(input, call));
  if (!call || !given) return undefined;
  const [template, another] = ofKind(await input.flow.valuesOf(call.callee.firstNamedChild ?? undefined), 'text');
  const node = another ? undefined : template?.node;
  if (!node) return undefined;
  const candidates = given.map((other) => ({ name: other }));
  const match = meantName({ name, role: 'value', source: codeOf(node).file }, candidates);
  if (!match || !isPlainMisspelling(match)) return undefined;
  const edits = [...node.text.matchAll(new RegExp(`(?<=(?<!\\{)\\{)${name}(?=[}!:.[])`, 'g'))].map(({ index }) =>
    editAt(node, node.startIndex + index, node.startIndex + index + name.length, match.candidate.name),
  );
  const [lack, meant] = [`\`${call.name}\` is given no \`${name}\``, match.candidate.name];
  // Another call may give the same template that very name.
  const isGiven = new RegExp(`(?<![\\w{])${name}\\s*=(?!=)|["']${name}["']`);
  const others = holds(call.node, node) ? [] : await input.codebase.mentioning(name, input.file.path, isGiven);
  return others.length > 0
    ? { rootCause: `${lack}, which other code does give.`, choices: [{ label: `Use \`${meant}\``, edits }] }
    : { rootCause: `${lack}: ${describeMatch(match, edits.length)}`, edits };
};

/** The keywords, and the keys of the mappings. Undefined when the code does not show them all. */
async function namesGiven({ flow }: RuleInput, call: CallSite): Promise<string[] | undefined> {
  const sources = call.name === 'format_map' ? call.positional : call.spreadMappings;
  const { entries, complete } = await mergedMappings(flow, sources);
  return complete ? [...new Set([...call.keywords.keys(), ...entries.keys()])] : undefined;
}
