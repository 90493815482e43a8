import { lookupsNamed, type Lookup } from '../code/lookups';
import { replaceNode } from '../code/node-edits';
import { definedName } from '../code/syntax';
import { codeOf } from '../code/trees';
import { membersOfClass } from '../flow/classes';
import type { Flow } from '../flow/values';
import { readMessage, type FileEdit, type Rule } from '../rule';
import { inPlaces } from '../wording';

const messages = [
  /^Property '(?<name>[\w$]+)' does not exist .* Did you mean to access the static member/,
  /\bthis\.(?<name>[\w$]+) is not (?:a function|iterable)/,
  /^Cannot read properties of undefined/,
];

/** In JavaScript an object does not see the static members of its class: `this.parse()` for `Money.parse()`. */
export const staticMember: Rule = async ({ failure, flow, file, line }) => {
  const isPossible = messages.some((message) => message.test(failure.message));
  const code = isPossible && /\bstatic\s/.test(file.text) ? await flow.trees.of(file) : undefined;
  if (!code) return undefined;
  const { name: stated } = readMessage(failure, messages);
  const names = stated === undefined ? (file.lines[line - 1]?.match(/(?<=\bthis\.)[\w$]+/g) ?? []) : [stated];
  for (const name of names) {
    const edits: FileEdit[] = [];
    for (const lookup of lookupsNamed(code, name)) {
      const owner = await staticOwner(flow, lookup);
      if (owner !== undefined) edits.push(replaceNode(lookup.receiver, owner));
    }
    const rootCause = `\`${name}\` is static, so it is reached through its class, not \`this\`${inPlaces(edits.length)}.`;
    if (edits.length > 0) return { rootCause, edits };
  }
  return undefined;
};

async function staticOwner(flow: Flow, lookup: Lookup): Promise<string | undefined> {
  const [holder] = lookup.receiver.type === 'this' ? await flow.holdersOf(lookup) : [];
  if (holder?.kind !== 'instance' || codeOf(holder.node) !== codeOf(lookup.node)) return undefined;
  const members = (await membersOfClass(flow, holder.node)).filter(({ name }) => name === lookup.name);
  return members.length > 0 && members.every(({ isStatic }) => isStatic) ? definedName(holder.node) : undefined;
}
