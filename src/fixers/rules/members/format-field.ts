import { callsOnStack } from '../calls/failed-call';
import { codeOf, editAt } from '../code/trees';
import { ofKind } from '../flow/values';
import { readMessage, type Rule } from '../rule';
import { describeMatch, isPlainSlip, meantName } from '../spelling/weigh';

/** A field of a Python format string that is a slip for one of the keywords given to `format`. */
export const formatField: Rule = async (input) => {
  const { name } = input.failure.type === 'KeyError' ? readMessage(input.failure, [/^'(?<name>\w+)'$/]) : {};
  const call = name === undefined ? undefined : (await callsOnStack(input)).find((other) => other.name === 'format');
  if (name === undefined || !call || call.isSpread) return undefined;
  const [template, another] = ofKind(await input.flow.valuesOf(call.callee.firstNamedChild ?? undefined), 'text');
  const node = another ? undefined : template?.node;
  if (!node) return undefined;
  const keywords = [...call.keywords.keys()].map((keyword) => ({ name: keyword }));
  const match = meantName({ name, role: 'value', source: codeOf(node).file.text }, keywords);
  if (!match || !isPlainSlip(match)) return undefined;
  const edits = [...node.text.matchAll(new RegExp(`(?<=(?<!\\{)\\{)${name}(?=[}!:.[])`, 'g'))].map(({ index }) =>
    editAt(node, node.startIndex + index, node.startIndex + index + name.length, match.candidate.name),
  );
  return { rootCause: `\`format\` is given no \`${name}\`: ${describeMatch(match, edits.length)}`, edits };
};
